"""Counts the groups that a clustering really finds: those parted by a valley in the density.

k-means cuts any data into k pieces, and its scores peak somewhere even on noise. But along any
line through one blob or an even spread, the density has a single hump. So two neighbouring
clusters count as apart only if points are scarcer between them than at both, beyond chance.
"""

import math
from collections.abc import Iterator

import numpy as np

from kmeans_gui.data.means import cluster_means
from kmeans_gui.data.table import Floats, Labels
from kmeans_gui.progress import Progress

SURE = 2.8  # in standard errors
SHALLOWEST = 0.75  # a valley's density, as a share of the lower peak's
TUBE = 0.85  # the share of each cluster that the tube round the line takes in
BY_CHANCE, SMALLEST_GROUP = 2, 5  # points
FEWEST_LEVELS = 5
DIFFUSE = 0.45  # the length of a mean of directions
# Where a valley is looked for, as shares of the way from one peak's edge to the other's.
_CUTS = np.linspace(0, 1, 9)
_FROM, _TO = (_CUTS[ends] for ends in np.triu_indices(len(_CUTS), 2))


def unrounded(points: Floats) -> Floats:
    """Shaken by up to half of each column's smallest step, since rounding makes false valleys."""
    steps = np.diff(np.sort(points, axis=0), axis=0)
    smallest = np.where(steps > 0, steps, np.inf).min(axis=0, initial=np.inf)
    smallest[np.count_nonzero(steps, axis=0) + 1 < FEWEST_LEVELS] = 0
    return np.asarray(points + smallest * np.random.default_rng(0).uniform(-0.5, 0.5, points.shape))


def count_groups(
    points: Floats, labels: Labels, on_sphere: bool, progress: Progress, is_rough: bool = False
) -> int:
    """How many groups are left once neighbours with no valley between them are joined.

    A rough run has clusters astride valleys, through which all would join. So only its nearest
    clusters are tried.
    """
    labels = np.unique_inverse(labels).inverse_indices
    lines = _Lines(points, labels, on_sphere, progress)
    groups = np.arange(len(lines.members))
    cuts = max(len(groups) - 1, 1)
    sure = math.sqrt(SURE**2 + 2 * math.log(cuts))  # more cuts, more chance valleys
    for a, b in (*(() if is_rough else lines.neighbours()), *lines.bridges()):
        progress("Looking for gaps", None)
        if groups[a] == groups[b]:
            continue
        if lines.is_within_noise(a, b) or _valley(*lines.between(a, b)) < sure:
            groups[groups == groups[b]] = groups[a]
    return max(1, int(np.count_nonzero(np.bincount(groups[labels]) >= SMALLEST_GROUP)))


class _Lines:
    """Places points along the line between two clusters' means, from their distances alone."""

    def __init__(self, points: Floats, labels: Labels, on_sphere: bool, progress: Progress) -> None:
        if not on_sphere:
            points = points - points.mean(axis=0)
            points /= np.abs(points).max() or 1
        sizes, self._means = cluster_means(points, labels, progress)
        self._labels, self._on_sphere = labels, on_sphere
        self.members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
        self._norms = np.square(self._means).sum(axis=1)
        squares = self._norms[:, None] - 2 * self._means @ points.T + np.square(points).sum(axis=1)
        self._scatters = np.bincount(labels, squares[labels, np.arange(len(labels))])
        # Each point is left out of its own mean. In many columns it would otherwise pull that
        # mean its way, and open a gap even in noise.
        self._stretches = (sizes / np.maximum(sizes - 1, 1)) ** 2
        squares[labels, np.arange(len(labels))] *= self._stretches[labels]
        self._squares = squares

    def neighbours(self) -> list[tuple[int, int]]:
        """The pairs that are first and second for some point, the most entangled first."""
        k, others = len(self.members), self._squares.copy()
        others[self._labels, np.arange(len(self._labels))] = np.inf
        pairs = np.sort([self._labels, others.argmin(axis=0)], axis=0)
        codes, counts = np.unique_counts(pairs[0] * k + pairs[1])
        return [divmod(code, k) for code in codes[np.argsort(-counts, kind="stable")].tolist()]

    def bridges(self) -> Iterator[tuple[int, int]]:
        """The shortest tree through the means, so that no group is apart for want of a test."""
        gaps = self._norms[:, None] - 2 * self._means @ self._means.T + self._norms
        nearest, outside = np.zeros(len(gaps), np.intp), np.arange(1, len(gaps))
        while len(outside):
            new = int(outside[gaps[outside, nearest[outside]].argmin()])
            yield int(nearest[new]), new
            outside = outside[outside != new]
            nearest[outside[gaps[outside, new] < gaps[outside, nearest[outside]]]] = new

    def is_within_noise(self, a: int, b: int) -> bool:
        """Whether noise alone spreads as widely in some direction (Marchenko and Pastur 1967)."""
        count, width = len(self.members[a]) + len(self.members[b]), self._means.shape[1]
        widest = self._variance(a, b) * (1 + math.sqrt(width / count)) ** 2
        return bool(np.square(self._means[a] - self._means[b]).sum() / 4 <= widest)

    def between(self, a: int, b: int) -> tuple[Floats, Floats, Floats]:
        """Places on the line: of all the points near it, of a's, and of b's."""
        along, aside = (self._on_arc if self._on_sphere else self._on_line)(a, b)
        first, second = self.members[a], self.members[b]
        radius = max(np.sort(aside[rows])[int(TUBE * len(rows))] for rows in (first, second))
        radius += self._variance(a, b) / 10  # or rounding would choose among points on the line
        return np.sort(along[aside <= radius + 1e-12]), along[first], along[second]

    def _variance(self, a: int, b: int) -> float:
        """Of a column within the two clusters, on average."""
        count = len(self.members[a]) + len(self.members[b])
        return float(self._scatters[a] + self._scatters[b]) / (count * len(self._means.T))

    def _on_line(self, a: int, b: int) -> tuple[Floats, Floats]:
        length = math.dist(self._means[a], self._means[b]) or 1.0
        along = (self._squares[a] - self._squares[b] + length**2) / (2 * length)
        return along, self._squares[a] - along**2

    def _on_arc(self, a: int, b: int) -> tuple[Floats, Floats]:
        """Directions are evenly spread along a great circle, but not along its chord."""
        norms = np.sqrt(self._norms[[a, b]]).clip(1e-12)
        # Opposite means barely fix the circle's plane, so that is found with no point left out.
        pair, left_out = np.array([[a], [b]]), self._squares[[a, b]]
        exact = left_out / np.where(self._labels == pair, self._stretches[pair], 1)
        dots = (1 + norms[:, None] ** 2 - np.array([exact, left_out])) / (2 * norms[:, None])
        cosine = np.clip(self._means[a] @ self._means[b] / norms.prod(), 1e-12 - 1, 1 - 1e-12)
        x = dots[0].sum(axis=0) / np.sqrt(2 + 2 * cosine)
        y, unbiased_y = (dots[:, 1] - dots[:, 0]) / np.sqrt(2 - 2 * cosine)
        if norms.max() < DIFFUSE:  # no point is near the circle, so its angle would be noise
            return unbiased_y, -x
        return np.arctan2(unbiased_y, x), 1 - x**2 - y**2


def _valley(places: Floats, first: Floats, second: Floats) -> float:
    """How surely some stretch between the two clusters is emptier than both, in standard errors."""
    middles = np.array([first.mean(), second.mean()])
    apart = middles[1] - middles[0]
    if apart <= 0:
        return 0.0
    reaches = np.clip([first.std(), second.std()], apart / 1e3, apart / 3)
    left, right = middles[0] + reaches[0], middles[1] - reaches[1]
    peaks = np.searchsorted(places, middles + reaches) - np.searchsorted(places, middles - reaches)
    starts, stops = left + _FROM * (right - left), left + _TO * (right - left)
    lows = np.searchsorted(places, stops) - np.searchsorted(places, starts)
    # A likelihood ratio for each peak and stretch. A few points lie close by chance.
    highs, widths = (peaks[:, None] - BY_CHANCE).clip(0), 2 * reaches[:, None]
    even = (highs + lows).clip(1) / (widths + stops - starts)
    high, low = highs / widths, lows / (stops - starts)
    ratio = highs * np.log(high.clip(1e-300) / even) + lows * np.log(low.clip(1e-300) / even)
    return math.sqrt(2 * np.where(low < SHALLOWEST * high, ratio, 0).min(axis=0).max().clip(0))
