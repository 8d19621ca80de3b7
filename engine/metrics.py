"""What "near" and "centre" mean: the tables of metrics and updates, and the cost they imply."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from engine.magnets import Point


def square(difference: float) -> float:
    return difference * difference


def absolute(difference: float) -> float:
    return abs(difference)


def unchanged(separation: float) -> float:
    return separation


def half(separation: float) -> float:
    return separation / 2


def root(separation: float) -> float:
    return math.sqrt(separation)


@dataclass(frozen=True)
class Metric:
    """A distance built from one term for each column.

    The terms, added in column order, give the *separation* of two points. It grows with their
    distance, so the nearest magnet is found without taking a root.

    The term is of a difference. It must be even, convex and 0 at 0, or the fast back end's
    shortcuts give wrong answers; and plain arithmetic, so that Numba and NumPy can use it too.
    """

    name: str
    title: str
    formula: str  # for a point p, a magnet m and each column i
    term: Callable[[float], float]
    distance: Callable[[float], float]  # of a separation
    squared_distance: Callable[[float], float]  # of a separation
    on_sphere: bool = False  # points and magnets are scaled to length 1

    def separation(self, point: Point, magnet: Point) -> float:
        term = self.term
        total = 0.0
        for a, b in zip(point, magnet):  # noqa: B905 (widths are checked once, not for each pair)
            total += term(a - b)
        return total


METRICS = {
    metric.name: metric
    for metric in (
        Metric("euclidean", "Euclidean", "√(Σᵢ (pᵢ − mᵢ)²)", square, root, unchanged),
        Metric("manhattan", "Manhattan", "Σᵢ |pᵢ − mᵢ|", absolute, unchanged, square),
        # Between unit vectors 1 - cos = |a - b|² / 2, which keeps its digits at small angles.
        # It is a square already, so it is the cost either way.
        Metric("cosine", "Cosine", "1 − p · m / (|p| |m|)", square, half, half, on_sphere=True),
    )
}

UPDATES = {"mean": "Mean", "median": "Median"}


@dataclass(frozen=True)
class Objective:
    """What a run tries to lower, and how its magnets move."""

    metric: Metric
    update: str
    squared: bool

    @property
    def cost(self) -> Callable[[float], float]:
        """A point's cost, as a function of its separation from its magnet."""
        return self.metric.squared_distance if self.squared else self.metric.distance


def unit(point: Point) -> Point:
    """The point scaled to length 1; it must not be all zeros.

    Dividing by the largest value first avoids overflow, and gives rows in exact proportion the
    very same result.
    """
    largest = max(abs(value) for value in point)
    shrunk = [value / largest for value in point]
    total = 0.0
    for value in shrunk:
        total += value * value
    length = math.sqrt(total)
    return tuple(value / length for value in shrunk)
