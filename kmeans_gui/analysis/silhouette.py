"""Rousseeuw's silhouette (1987): how much nearer a point is to its own cluster than to the next."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.metrics import Metric
from kmeans_gui.analysis.sampling import as_clustered, sample_of
from kmeans_gui.data.table import Floats, Labels, Rows
from kmeans_gui.document.compiling import Kernels, ensure_compiled
from kmeans_gui.document.distances import on_arrays
from kmeans_gui.document.numbers import fixed
from kmeans_gui.progress import Progress

KERNELS = Kernels(module="kmeans_gui.analysis.silhouette_kernel")
MOST_EXACT, SAMPLE, SMALLEST_SAMPLE = 20_000, 10_000, 1_000
# Work is pairs times columns. NumPy does a little of it before Numba would have loaded.
MOST_WORK, SMALL_WORK = 8e9, 4e7
BLOCK_CELLS = 1 << 16
DRAWN_POINTS = 400
GRADES = ((0.7, "Strong"), (0.5, "Fair"), (0.25, "Weak"), (-math.inf, "Very weak"))


@dataclass(frozen=True, eq=False)
class Blade:
    """One cluster's part of the plot."""

    values: Floats = field(repr=False)  # falling; evenly spaced ranks if there are many
    count: int  # of the points measured
    mean: float | None  # None if the cluster is empty, or all but missed by the sample


@dataclass(frozen=True, eq=False)
class Silhouette:
    mean: float
    blades: tuple[Blade, ...]
    misplaced: float  # the share of points that are nearer to another cluster
    measured: int
    count: int
    metric: str

    @property
    def summary(self) -> str:
        grade = next(word for least, word in GRADES if self.mean > least)
        strays = round(self.misplaced * self.measured)
        noun = "point" if self.measured == self.count else "sampled point"
        who = f"{strays:,} {noun}s fit" if strays > 1 else f"{strays or 'No'} {noun} fits"
        return f"{grade} separation by {self.metric} distance. {who} another cluster better."

    @property
    def texts(self) -> list[str]:
        return ["–" if blade.mean is None else fixed(blade.mean, 2) for blade in self.blades]

    @property
    def axis_start(self) -> float:
        lowest = min(float(blade.values.min(initial=0)) for blade in self.blades)
        return math.floor(10 * lowest) / 10

    @property
    def note(self) -> str:
        return sample_note(self.measured, self.count)


def sample_note(measured: int, count: int) -> str:
    if measured == count:
        return ""
    return f"Silhouette estimated from a sample of {measured:,} of the {count:,} points."


def measured_rows(count: int, width: int) -> Rows:
    affordable = max(SMALLEST_SAMPLE, math.isqrt(int(MOST_WORK / width)) // 100 * 100)
    is_exact = count <= min(MOST_EXACT, affordable)
    return sample_of(count, count if is_exact else min(SAMPLE, affordable))


def silhouette(
    points: Floats, labels: Labels, k: int, metric: Metric, progress: Progress
) -> Silhouette | None:
    """None where there are not two clusters to compare."""
    rows = measured_rows(*points.shape)
    chosen = labels[rows]
    if (chosen == chosen[0]).all():
        return None
    values = silhouette_values(points[rows], chosen, metric, progress)
    counts, sizes = np.bincount(chosen, minlength=k), np.bincount(labels, minlength=k)
    parts = np.split(values[np.lexsort((-values, chosen))], np.cumsum(counts)[:-1])
    blades = tuple(map(_blade, parts, sizes))
    misplaced = float((values < 0).mean())
    return Silhouette(float(values.mean()), blades, misplaced, len(rows), len(points), metric.title)


def silhouette_values(points: Floats, labels: Labels, metric: Metric, progress: Progress) -> Floats:
    """Exactly, for every point. One that is alone in its cluster scores 0."""
    order = np.argsort(labels, kind="stable")
    sizes = np.unique_counts(labels[order]).counts
    measure = _mean_distances
    if len(points) * points.size > SMALL_WORK:
        ensure_compiled([KERNELS], progress)
        from kmeans_gui.analysis.silhouette_kernel import mean_distances as measure

    def tell(fraction: float) -> None:
        progress("Measuring the silhouette", fraction)

    own, other = measure(as_clustered(points[order], metric), np.cumsum(sizes), metric, tell)
    larger = np.maximum(own, other)
    values = np.empty(len(points))
    values[order] = np.repeat(sizes > 1, sizes) * (other - own) / np.where(larger, larger, 1)
    return values


def _mean_distances(
    points: Floats, ends: Rows, metric: Metric, tell: Callable[[float], None]
) -> tuple[Floats, Floats]:
    count, sizes = len(points), np.diff(ends, prepend=0)
    clusters = np.repeat(np.arange(len(sizes)), sizes)
    columns: Any = np.ascontiguousarray(points.T)
    own, other = np.empty(count), np.empty(count)
    distance = on_arrays(metric)
    height = 1 + BLOCK_CELLS // count
    for start in range(0, count, height):
        tell(start / count)
        span = slice(start, start + height)
        separations = sum(metric.term(column[span, None] - column) for column in columns)
        totals = np.add.reduceat(distance(separations), ends - sizes, axis=1)
        mine = np.arange(len(totals)), clusters[span]
        own[span] = totals[mine] / np.maximum(sizes[clusters[span]] - 1, 1)
        totals[mine] = np.inf
        other[span] = (totals / sizes).min(axis=1)
    return own, other


def _blade(values: Floats, size: int) -> Blade:
    count = len(values)
    ranks = np.linspace(0, count - 1, min(count, DRAWN_POINTS)).round().astype(np.intp)
    is_known = count > 1 or count == size == 1
    return Blade(values[ranks], count, float(values.mean()) if is_known else None)
