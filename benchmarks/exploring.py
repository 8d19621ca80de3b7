"""Times the analyses beside scikit-learn, on the same data in the same run.

python -m benchmarks.exploring [silhouette] [choose-k] [pca]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from benchmarks.timing import best_ms
from engine.metrics import METRICS
from engine.settings import Settings
from kmeans_gui.analysis.silhouette import measured_rows, silhouette_values
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.data.dataset import Dataset, Preparation, prepare
from kmeans_gui.data.pca import principal_plane
from kmeans_gui.data.table import Floats, Table
from kmeans_gui.progress import silent

Result = TypeVar("Result")
Line = tuple[str, float, float, str]  # the work, our time, the peer's, and how the results compare


def blobs(rows: int, width: int, k: int, spread: float) -> tuple[Floats, np.ndarray]:
    random = np.random.default_rng(0)
    labels = random.integers(k, size=rows)
    centres = spread * random.normal(size=(k, width))
    return centres[labels] + random.normal(size=(rows, width)), labels


def silhouettes() -> Iterator[Line]:
    points, labels = blobs(20_000, 8, 6, 2)
    for name, metric in METRICS.items():
        ours = partial(silhouette_values, points, labels, metric, silent)
        ours()
        tracemalloc.start()
        value, peak = ours().mean(), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        peer = partial(silhouette_score, points, labels, metric=name)
        (expected, first), ms = once(peer), best_ms(ours)
        check = f"differs by {abs(value - expected):.0e}; {peak / 1e6:.1f} MB"
        yield f"Silhouette, 20,000 x 8, {name}", ms, min(first, once(peer)[1]), check


def sweeps() -> Iterator[Line]:
    for title, spread in (("8 blobs", 3), ("8 overlapping", 1)):
        points, _ = blobs(100_000, 10, 8, spread)
        dataset = prepare(Table.of_numbers("blobs", points), Preparation(scale="none"))
        ours = partial(our_costs, dataset)
        costs, (expected, peer_ms) = ours(), once(partial(peer_costs, points))
        excess = np.divide(costs, expected) - 1
        check = f"cost {excess.min():+.3%} to {excess.max():+.3%}, mean {excess.mean():+.3%}"
        yield f"Choose k 2 to 12, 100,000 x 10, {title}", best_ms(ours), peer_ms, check


def our_costs(dataset: Dataset) -> list[float]:
    *_, result = sweep(dataset, Settings(), 12, silent)
    return [score.cost for score in result.scores]


def peer_costs(points: Floats) -> list[float]:
    rows, costs = measured_rows(*points.shape), []
    for k in range(2, 13):
        model = KMeans(k, n_init=10, random_state=0).fit(points)
        silhouette_score(points[rows], model.labels_[rows])
        costs.append(model.inertia_)
    return costs


def planes() -> Iterator[Line]:
    for rows, width in ((1_000_000, 20), (2_000, 5_000)):
        for title, spread, offset in (("blobs", 1, 0), ("noise", 0, 0), ("far from 0", 1, 1e3)):
            points = blobs(rows, width, 8, spread)[0] + offset
            ours, model = partial(principal_plane, points, silent), PCA(2, random_state=0)
            times = best_ms(ours), best_ms(partial(model.fit_transform, points))
            gain = ours()[3].sum() / model.explained_variance_ratio_.sum() - 1
            yield f"PCA, {rows:,} x {width:,}, {title}", *times, f"variance kept {gain:+z.3%}"


def once(work: Callable[[], Result]) -> tuple[Result, float]:
    began = time.perf_counter()
    return work(), 1000 * (time.perf_counter() - began)


PARTS = {"silhouette": silhouettes, "choose-k": sweeps, "pca": planes}

if __name__ == "__main__":
    print("| Work | Ours, ms | scikit-learn, ms | Ratio | Result |\n|---|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        for work, ours_ms, peer_ms, check in PARTS[part]():
            figures = f"{ours_ms:,.0f} | {peer_ms:,.0f} | {peer_ms / ours_ms:.1f}x"
            print(f"| {work} | {figures} | {check} |", flush=True)
