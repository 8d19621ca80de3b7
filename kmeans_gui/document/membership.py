"""Which point belongs to which magnet at a step. Steps hold no labels, so they are recomputed."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.backends.protocol import Points
from engine.magnets import Magnets, Point
from kmeans_gui.data.table import Bools, Floats
from kmeans_gui.document.recycling import differing, per_point
from kmeans_gui.document.sampled_points import SampledPoints
from kmeans_gui.document.timeline import Entry

Inks = NDArray[np.uint16]
MOST_REMEMBERED = 1024
SLICE = 1 << 18  # rows whose working arrays stay in the cache
MANY_POINTS = 2_000_000


@dataclass(frozen=True, eq=False)
class Membership:
    labels: Inks
    before: Inks | None = None  # the labels that this step replaced, if it did
    is_sample: bool = False

    @cached_property
    def switched(self) -> Bools:
        """Whether this step gave each point to another magnet; empty if it could not have."""
        return np.zeros(0, bool) if self.before is None else differing(self.labels, self.before)

    @cached_property
    def switches(self) -> int:
        return int(np.count_nonzero(self.switched))

    def busiest_route(self, k: int) -> tuple[int, int, int]:
        """The magnets that most points left and joined, and how many did."""
        assert self.before is not None
        routes = np.zeros(k * k, np.intp)
        for start in range(0, len(self.labels), SLICE):
            rows = start + np.flatnonzero(self.switched[start : start + SLICE])
            counts = np.bincount(self.before[rows].astype(np.intp) * k + self.labels[rows])
            routes[: len(counts)] += counts
        return (*divmod(int(routes.argmax()), k), int(routes.max()))


class Labeller:
    def __init__(self, points: Points) -> None:
        self.points = points
        self._drawn = points = points.drawn if isinstance(points, SampledPoints) else points
        assignment = points.assignment()

        @lru_cache(maxsize=5 if points.count <= MANY_POINTS else 3)
        def labels(magnets: Magnets) -> Inks:
            assignment.assign(magnets)
            assignment.write_labels(inks := per_point(points.count, np.uint16))
            return inks

        @lru_cache(maxsize=MOST_REMEMBERED)
        def nearest_point(magnet: Point) -> int:
            coverage = points.coverage()
            coverage.add(magnet)
            return int(np.argmin(coverage.costs()))

        self._labels, self.nearest_point = labels, nearest_point

    def membership(self, entries: list[Entry]) -> Membership:
        """As the last of the entries shows it. A move leaves the points as they were."""
        last = entries[-1]
        assigned = [each.step for each in entries[-4:] if each.step.kind in ("assign", "jump")]
        labels = self._labels(assigned[-1].centroids)
        is_renumbered = len(assigned) > 1 and len(assigned[-2].sizes) > len(last.step.sizes)
        if last.step.kind == "move" or len(assigned) == 1 or is_renumbered:
            return Membership(labels)
        before = self._labels(assigned[-2].centroids)
        return Membership(labels, before, self._drawn.count < self.points.count)

    def odds(self, magnets: Magnets) -> Floats:
        """Each point's cost under these magnets, which k-means++ draws in proportion to."""
        coverage = self._drawn.coverage()
        for magnet in magnets:
            coverage.add(magnet)
        return np.asarray(coverage.costs(), np.float64)
