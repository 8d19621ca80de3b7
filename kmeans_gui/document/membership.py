"""Which point belongs to which magnet at a step. Steps hold no labels, so they are recomputed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.backends.protocol import Points
from engine.magnets import Magnets, Point
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.document.sampled_points import SampledPoints
from kmeans_gui.document.timeline import Entry

Inks = NDArray[np.uint16]
MOST_REMEMBERED = 1024


@dataclass(frozen=True, eq=False)
class Membership:
    labels: Inks
    switched: Rows  # the points that this step gave to another magnet
    left: Inks  # the magnet that each of those left
    is_sample: bool = False


class Labeller:
    def __init__(self, points: Points) -> None:
        self.points = points
        self._drawn = points = points.drawn if isinstance(points, SampledPoints) else points
        assignment = points.assignment()

        @lru_cache(maxsize=5)
        def labels(magnets: Magnets) -> Inks:
            assignment.assign(magnets)
            return np.asarray(assignment.labels()).astype(np.uint16)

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
            return Membership(labels, np.empty(0, np.intp), labels[:0])
        before = self._labels(assigned[-2].centroids)
        switched = np.flatnonzero(labels != before)
        return Membership(labels, switched, before[switched], self._drawn.count < self.points.count)

    def odds(self, magnets: Magnets) -> Floats:
        """Each point's cost under these magnets, which k-means++ draws in proportion to."""
        coverage = self._drawn.coverage()
        for magnet in magnets:
            coverage.add(magnet)
        return np.asarray(coverage.costs(), np.float64)
