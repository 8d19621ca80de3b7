"""Where the magnets begin. Each start yields positions one at a time, as many as k."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from engine.backends.protocol import Coverage, Points
from engine.magnets import Point

# Totals this close differ only by the order of summation, which varies between back ends.
SAME_COST = 1e-11
REDRAWS = 100


def random_points(points: Points, k: int, random: Random) -> Iterator[Point]:
    """Forgy (1965): k data points of distinct value."""
    placed: dict[Point, None] = {}
    coverage, covered = None, 0
    for _ in range(k):
        draws = (any_point(points, random) for _ in range(REDRAWS))
        point = next((draw for draw in draws if draw not in placed), None)
        if point is None:  # nearly every row is a repeat, so draw among the others
            coverage = coverage or points.coverage()
            for magnet in list(placed)[covered:]:
                coverage.add(magnet)
            covered = len(placed)
            point = points.rows(coverage.draw([random.random()]))[0]
        placed[point] = None
        yield point


def farthest_first(points: Points, k: int, random: Random) -> Iterator[Point]:
    """Gonzalez (1985): each time, the point farthest from its nearest magnet."""
    coverage = points.coverage()
    point = any_point(points, random)
    yield point
    for _ in range(k - 1):
        coverage.add(point)
        row, _separation = coverage.farthest()
        point = points.rows([row])[0]
        yield point


def k_means_plus_plus(points: Points, k: int, random: Random) -> Iterator[Point]:
    """Arthur and Vassilvitskii (2007), greedy: the best of a few points drawn by their cost."""
    coverage = points.coverage()
    point = any_point(points, random)
    yield point
    for _ in range(k - 1):
        coverage.add(point)
        fractions = [random.random() for _ in range(candidate_count(k))]
        candidates = points.rows(coverage.draw(fractions))
        point = _cheapest(coverage, coverage.shortlist(candidates))
        yield point


def _cheapest(coverage: Coverage, candidates: list[Point]) -> Point:
    if len(candidates) == 1:
        return candidates[0]
    costs = coverage.costs_with(candidates)
    best = min(costs) * (1 + SAME_COST)
    return next(each for each, cost in zip(candidates, costs, strict=True) if cost <= best)


def candidate_count(k: int) -> int:
    return 2 + int(math.log(k))


def any_point(points: Points, random: Random) -> Point:
    # Only `random()` is promised to give the same numbers in every version of Python.
    return points.rows([int(random.random() * points.count)])[0]


@dataclass(frozen=True)
class Start:
    name: str
    title: str
    place: Callable[[Points, int, Random], Iterator[Point]]
    rule: str  # finishes "Place k magnets, ..."


STARTS = {
    start.name: start
    for start in (
        Start("random", "Random points", random_points, "on points picked at random"),
        Start("farthest", "Farthest first", farthest_first, "each farthest from those before"),
        Start("k-means++", "k-means++", k_means_plus_plus, "each drawn with odds by its cost"),
    )
}
