"""One function for each kind of work. It measures one case and returns its row of the table."""

import json
import os
import statistics
import subprocess
import sys
import time
import tracemalloc
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from tempfile import TemporaryDirectory

import numpy as np
from bkmeans import BKMeans
from sklearn import cluster

from benchmarks.engine_speed import cases
from benchmarks.engine_speed.cases import DATA, Case
from benchmarks.engine_speed.peers import ITERATIONS, PEERS, numpy_and_scipy, scikit
from benchmarks.engine_speed.timing import best_ms, fastest
from engine import KMeans, backends
from engine.backends.fast.table import Table
from engine.run import Run

OTHER_OBJECTIVES = [
    ("manhattan", "mean"),
    ("cosine", "mean"),
    ("euclidean", "median"),
    ("manhattan", "median"),
]


def _fit(rows: np.ndarray, **settings) -> KMeans:
    model = KMeans(**{"max_iterations": ITERATIONS, "seed": 0, **settings})
    model.fit(rows)
    return model


def _rivalry(ours: partial, theirs: dict[str, partial]) -> dict:
    our_ms, (peer, peer_ms) = best_ms(ours), fastest(theirs)
    return {"Ours, ms": our_ms, "Fastest peer": peer, "Its ms": peer_ms, "Ratio": peer_ms / our_ms}


def _checked(rows: np.ndarray, start: np.ndarray) -> tuple[int, float]:
    """How many moves we make, and our cost's relative gap from scikit-learn's.

    It has another rule for empty clusters, so it joins us after our last jump.
    """
    steps = list(KMeans(init=start, max_iterations=ITERATIONS).steps(rows))
    joined = next((b for a, b in reversed(list(pairwise(steps))) if a.kind == "jump"), steps[0])
    theirs = scikit(cluster.KMeans, rows, joined.centroids, ITERATIONS - joined.iteration)
    return steps[-1].iteration, abs(steps[-1].cost / theirs.inertia_ - 1)


def fit(case: Case) -> dict:
    rows = case.rows()
    start = case.start(rows)
    moves, gap = _checked(rows, start)
    typed = {dtype: (rows.astype(dtype), start.astype(dtype)) for _, dtype in PEERS}
    theirs = {f"{name} {t}": partial(peer, *typed[t]) for (name, t), peer in PEERS.items()}
    rivalry = _rivalry(partial(_fit, rows, init=start), theirs)
    return {"Moves": moves, **rivalry, "Cost gap": f"{gap:.0e}"}


def predict(case: Case) -> dict:
    rows = case.rows()
    start, few = case.start(rows), rows[:: max(1, len(rows) // 5000)]
    typed = {dtype: rows.astype(dtype) for _, dtype in PEERS}
    theirs = {
        f"{name} {t}": partial(peer(few.astype(t), start.astype(t)), typed[t])
        for (name, t), peer in PEERS.items()
    }
    row = _rivalry(partial(_fit(few, init=start).predict, rows), theirs)
    return {**row, "Reading alone, ms": best_ms(Table(rows, on_sphere=False).check)}


def starts(case: Case) -> dict:
    rows = case.rows()

    def place(init: str) -> None:
        settings = KMeans(case.k, init=init, seed=0).settings()
        steps = iter(Run(backends.load(rows, settings.objective, "auto", case.k), settings))
        for _ in range(case.k):
            next(steps)

    theirs = {
        dtype: partial(cluster.kmeans_plusplus, rows.astype(dtype), case.k, random_state=0)
        for dtype in ("float32", "float64")
    }
    row = _rivalry(partial(place, "k-means++"), theirs)
    return {**row, "Farthest-first, ms": best_ms(partial(place, "farthest"))}


def metrics(case: Case) -> dict:
    rows = case.rows()
    rows = rows[rows.any(axis=1)]  # a black pixel has no direction
    start = case.start(rows)
    euclidean = best_ms(partial(_fit, rows, init=start))
    row: dict = {"Euclidean, ms": euclidean}
    for metric, update in OTHER_OBJECTIVES:
        ours = best_ms(partial(_fit, rows, init=start, metric=metric, update=update))
        plain = best_ms(partial(numpy_and_scipy, rows, start, metric, update), ours)
        row[f"{metric} {update}"] = f"{ours / euclidean:.1f} ({plain / ours:.0f})"
    return row


def memory(case: Case) -> dict:
    """Kernels make no arrays, so NumPy's, which tracemalloc sees, are all that there are."""
    rows = case.rows()
    row: dict = {"Allowed, MB": (1.5 * rows.nbytes + 16 * len(rows)) / 1e6}
    for metric, update in [("euclidean", "mean"), *OTHER_OBJECTIVES]:
        k = 2 if metric == "cosine" and case.width == 1 else case.k  # a line has two directions
        _fit(rows[:5000], k=k, metric=metric, update=update)
        tracemalloc.start()
        _fit(rows, k=k, metric=metric, update=update)
        row[f"{metric} {update}"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    return row


def scaling(case: Case) -> dict:
    times = []
    for count in (case.count // 10, case.count, case.count * 10):
        rows = replace(case, count=count).rows()
        times.append(best_ms(partial(_fit, rows, init=case.start(rows[: case.count // 10]))))
    tenth, whole, tenfold = times
    row = {"A tenth, ms": tenth, "Whole, ms": whole, "Tenfold, ms": tenfold}
    return {**row, "First step": whole / tenth, "Second step": tenfold / whole}


def first_fit(case: Case) -> dict:
    """A whole process: Python, the imports and one fit."""
    rows = f"numpy.random.default_rng(0).random(({case.count}, {case.width}))"
    code = f"import engine, numpy; engine.KMeans({case.k}, {ITERATIONS}).fit({rows})"
    row = {}
    with TemporaryDirectory() as cache:
        for name in ("Compiling, s", "Cached, s"):
            began = time.perf_counter()
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", code], env=environment, check=True)
            row[name] = time.perf_counter() - began
    return row


@dataclass(frozen=True)
class Optimum:
    file: str
    k: int
    cost: float
    kind: str
    is_at_hand = True

    def __str__(self) -> str:
        return f"{self.file.removesuffix('.txt')}, k {self.k}"


def refining(case: Optimum) -> dict:
    rows = np.loadtxt(DATA / "optima" / case.file)
    ours = partial(_fit, rows, k=case.k, max_iterations=300, refine=True, backend="fast")
    excess = statistics.median(ours(seed=seed).cost for seed in range(10)) / case.cost - 1
    row: dict = {"Rows": f"{len(rows):,}", "Above best known": f"{excess:+.3%}"}
    if len(rows) < 3000:
        return {**row, "Ours, ms": "", "bkmeans, ms": "", "Ratio": ""}

    def theirs(seed: int) -> None:
        BKMeans(n_clusters=case.k, random_state=seed).fit(rows)

    seeds = range(3)
    our_ms = best_ms(lambda: [ours(seed=seed) for seed in seeds]) / len(seeds)
    peer_ms = best_ms(lambda: [theirs(seed) for seed in seeds], our_ms) / len(seeds)
    return {**row, "Ours, ms": our_ms, "bkmeans, ms": peer_ms, "Ratio": peer_ms / our_ms}


def _optima() -> list[Optimum]:
    known = DATA / "optima" / "expected.json"
    return [Optimum(**entry) for entry in json.loads(known.read_text())] if known.exists() else []


TABLES = {
    "narrow": (fit, cases.NARROW),
    "wide": (fit, cases.WIDE),
    "drawn-narrow": (fit, cases.DRAWN_NARROW),
    "drawn-wide": (fit, cases.DRAWN_WIDE),
    "starts": (starts, cases.MIXED),
    "predict": (predict, cases.MIXED),
    "metrics": (metrics, cases.MIXED),
    "memory": (memory, cases.LARGE),
    "scaling": (scaling, cases.LARGE),
    "first-fit": (first_fit, [Case("uniform", 100_000, width, 10) for width in (2, 16)]),
    "refining": (refining, _optima()),
}
