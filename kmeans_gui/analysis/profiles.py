"""Each column's mean and distribution in each cluster, in the file's own units."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.portraits import Portrait, portraits
from kmeans_gui.analysis.runner import reporting
from kmeans_gui.data.means import cluster_means
from kmeans_gui.data.pca import BLOCK_CELLS
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.data.threads import in_order
from kmeans_gui.document.numbers import aligned
from kmeans_gui.progress import Progress

DOING = "Describing the clusters"
MOST_COLUMNS = 200
BINS = 32
GLANCE = 256
TAIL = 0.01  # of each cluster, which may lie off a distribution's axis
FULLEST = 2.0  # the deviations from the overall mean at which a cell's colour is strongest
LOW, HIGH = "#2F6FE4", "#E8590C"


@dataclass(frozen=True, eq=False)
class Profile:
    """One column. Each array has a row for each cluster, which is NaN for an empty one."""

    name: str
    explained: float  # the share of its variance that lies between the clusters
    overall: float  # the mean of all the points
    means: Floats = field(repr=False)
    heat: Floats = field(repr=False)  # from -1 for far below the overall mean to 1 for far above
    quartiles: Floats = field(repr=False)
    edges: Floats = field(repr=False)
    histograms: Floats = field(repr=False)  # between the edges, each with its tallest bar at 1

    @property
    def texts(self) -> list[str]:
        """Each cluster's mean, and then the overall one."""
        return _written(np.append(self.means, self.overall))

    @property
    def medians(self) -> list[str]:
        return _written(self.quartiles[:, 1])


@dataclass(frozen=True, eq=False)
class Profiles:
    columns: tuple[Profile, ...]  # those that part the clusters most come first
    portraits: tuple[Portrait, ...]
    note: str


def profiles(clustering: Clustering, progress: Progress) -> Profiles:
    dataset, progress = clustering.dataset, reporting(progress, DOING)
    points, width = dataset.points, len(dataset.columns)
    sizes, means = cluster_means(points, clustering.labels, progress, clustering.k)
    centre = points[0] + sizes @ np.nan_to_num(means - points[0]) / len(points)
    deviations = _deviations(points, centre, progress)
    standing = (means - centre) / deviations
    explained = (sizes @ np.nan_to_num(standing) ** 2 / len(points)).clip(0, 1)
    members = np.split(np.argsort(clustering.labels, kind="stable"), np.cumsum(sizes)[:-1])
    means, centre = dataset.to_file_units(means), dataset.to_file_units(centre)

    def profile(at: int) -> Profile:
        values = points[:, at] * dataset.scaling.unit[at] + dataset.scaling.origin[at]
        heat = (standing[:, at] / FULLEST).clip(-1, 1)
        summary = dataset.columns[at], float(explained[at]), float(centre[at]), means[:, at], heat
        return Profile(*summary, *_distributions(values, members))

    shown = np.argsort(-explained.round(12), kind="stable")[:MOST_COLUMNS].tolist()
    columns = tuple(in_order(profile, shown, DOING, progress))
    described = portraits(clustering, members, standing, deviations, progress)
    return Profiles(columns, described, columns_note(len(columns), width))


def columns_note(shown: int, width: int) -> str:
    """Empty if all the columns are shown."""
    return f"The {shown} of {width:,} columns that part the clusters most." * (shown < width)


def _written(values: Floats) -> list[str]:
    known = iter(aligned(values[~np.isnan(values)].tolist()))
    return ["–" if np.isnan(value) else next(known) for value in values]


def _deviations(points: Floats, centre: Floats, progress: Progress) -> Floats:
    """A constant column's is infinite, so that nothing stands out in it."""
    squares, height = np.zeros(len(centre)), 1 + BLOCK_CELLS // len(centre)
    for start in range(0, len(points), height):
        progress(DOING, None)
        offsets = points[start : start + height] - centre
        squares += np.einsum("ij,ij->j", offsets, offsets)
    return np.where(squares > 0, np.sqrt(squares / len(points)), np.inf)


def _distributions(values: Floats, members: list[Rows]) -> tuple[Floats, Floats, Floats]:
    sizes = np.array([len(rows) for rows in members])
    ordered = np.concatenate([np.sort(values[rows]) for rows in members])
    firsts, filled = np.cumsum(sizes) - sizes, sizes > 0
    ranks = firsts[:, None] + (sizes[:, None] - 1) * np.array([TAIL, 0.25, 0.5, 0.75, 1 - TAIL])
    below, above = (side(ranks[filled]).astype(np.intp) for side in (np.floor, np.ceil))
    quantiles = np.full(ranks.shape, np.nan)
    quantiles[filled] = ordered[below] + (ordered[above] - ordered[below]) * (ranks[filled] % 1)
    edges = _edges(float(ordered[below].min()), float(ordered[above].max()), ordered)
    cuts = np.append(edges[:-1], np.nextafter(edges[-1], np.inf))  # the last bar has both its ends
    counts = np.diff([own.searchsorted(cuts) for own in np.split(ordered, firsts[1:])])
    return quantiles[:, 1:4], edges, counts / counts.max(axis=1, keepdims=True).clip(1)


def _are_whole(values: Floats) -> bool:
    return bool(np.abs(values - values.round()).max() < 1e-6)


def _edges(low: float, high: float, values: Floats) -> Floats:
    """Whole numbers get bars of a whole width, or some would hold more values than others."""
    if low == high:
        return low + np.linspace(-1, 1, BINS) * (abs(low) or 1)
    if high - low > 0.5 and high < 1e12 and _are_whole(values[:GLANCE]) and _are_whole(values):
        width = np.ceil(round(high - low + 1) / BINS)
        return np.arange(round(low) - 0.5, round(high) + width, width, dtype=np.float64)
    return np.linspace(low, high, BINS + 1)
