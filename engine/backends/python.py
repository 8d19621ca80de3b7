"""The textbook back end: lists, loops and no shortcuts. The others must agree with it."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from statistics import fmean, median
from typing import Any

from engine.backends.protocol import Tally, Worth
from engine.magnets import Magnets, Point
from engine.metrics import Objective, unit
from engine.rows import read_rows

CENTRE_OF: dict[str, Callable[[Sequence[float]], float]] = {"mean": fmean, "median": median}


def load(table: Any, objective: Objective) -> "Points":
    on_sphere = objective.metric.on_sphere
    rows = read_rows(table, on_sphere=on_sphere)
    return Points([unit(row) for row in rows] if on_sphere else rows, objective)


def label(table: Any, objective: Objective, magnets: Magnets) -> list[int]:
    return load(table, objective).labels(magnets)


class Points:
    def __init__(self, points: list[Point], objective: Objective) -> None:
        self.points = points
        self.objective = objective
        self.count = len(points)
        self.width = len(points[0])

    def rows(self, indices: Sequence[int]) -> list[Point]:
        return [self.points[index] for index in indices]

    def distinct(self, at_most: int) -> int:
        return min(len(set(self.points)), at_most)

    def nearest(self, magnets: Magnets) -> tuple[list[int], list[float]]:
        """Each point's nearest magnet, and its separation from it."""
        separation = self.objective.metric.separation
        positions = list(magnets)
        labels, separations = [], []
        for point in self.points:
            to_each = [separation(point, position) for position in positions]
            least = min(to_each)
            labels.append(to_each.index(least))  # the first, so a tie goes to the lowest
            separations.append(least)
        return labels, separations

    def labels(self, magnets: Magnets) -> list[int]:
        return self.nearest(magnets)[0]

    def total_cost(self, separations: Sequence[float]) -> float:
        return math.fsum(map(self.objective.cost, separations))

    def assignment(self) -> "Assignment":
        return Assignment(self)

    def coverage(self) -> "Coverage":
        return Coverage(self)


class Assignment:
    def __init__(self, data: Points) -> None:
        self._data = data
        self._labels: list[int] = []

    def assign(self, magnets: Magnets) -> Tally:
        before = self._labels
        self._magnets = magnets
        self._labels, self._separations = self._data.nearest(magnets)
        return Tally(
            sizes=tuple(len(cluster) for cluster in self.clusters()),
            cost=self._data.total_cost(self._separations),
            changed=sum(old != new for old, new in zip(before, self._labels, strict=False)),
        )

    def centres(self) -> Magnets:
        return Magnets.of(map(self._centre, self.clusters(), self._magnets))

    def _centre(self, cluster: list[int], magnet: Point) -> Point:
        if not cluster:
            return magnet
        objective = self._data.objective
        columns = zip(*self._data.rows(cluster), strict=True)
        centre = [CENTRE_OF[objective.update](column) for column in columns]
        if objective.metric.on_sphere:
            return unit(centre) if any(centre) else magnet
        return centre

    def farthest(self) -> tuple[int, float]:
        return _largest(self._separations)

    def worth(self) -> Worth:
        objective, positions = self._data.objective, list(self._magnets)
        costs, losses = [0.0] * len(positions), [0.0] * len(positions)
        for point, label in zip(self._data.points, self._labels, strict=True):
            to_each = sorted(objective.metric.separation(point, each) for each in positions)
            costs[label] += objective.cost(to_each[0])
            losses[label] += objective.cost(to_each[1]) - objective.cost(to_each[0])
        return Worth(costs, losses)

    def labels(self) -> list[int]:
        return self._labels

    def write_labels(self, out: Any) -> None:
        out[:] = self._labels

    def clusters(self) -> list[list[int]]:
        clusters: list[list[int]] = [[] for _ in range(len(self._magnets))]
        for row, label in enumerate(self._labels):
            clusters[label].append(row)
        return clusters


class Coverage:
    def __init__(self, data: Points) -> None:
        self._data = data
        self._separations = [math.inf] * data.count

    def add(self, magnet: Point) -> None:
        self._separations = self._separations_with(magnet)

    def farthest(self) -> tuple[int, float]:
        return _largest(self._separations)

    def draw(self, fractions: Sequence[float]) -> list[int]:
        running = list(accumulate(self.costs()))
        last = running.index(running[-1])  # no row after this one has any cost
        return [bisect_right(running, fraction * running[-1], hi=last) for fraction in fractions]

    def costs(self) -> list[float]:
        return list(map(self._data.objective.cost, self._separations))

    def shortlist(self, candidates: Sequence[Point]) -> list[Point]:
        return list(candidates)

    def costs_with(self, candidates: Sequence[Point]) -> list[float]:
        return [self._data.total_cost(self._separations_with(each)) for each in candidates]

    def _separations_with(self, magnet: Point) -> list[float]:
        separation = self._data.objective.metric.separation
        return [
            min(so_far, separation(point, magnet))
            for point, so_far in zip(self._data.points, self._separations, strict=True)
        ]


def _largest(separations: list[float]) -> tuple[int, float]:
    largest = max(separations)
    return separations.index(largest), largest
