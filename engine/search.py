"""Looks for a better resting place than the one that Lloyd's algorithm found.

Breathing (Fritzke 2020) adds magnets where the cost is highest, lets all settle, and takes away
the least useful. Once that fails, the new magnets go to random points, as in random swap
(Fränti 2018), which tries what the costs do not suggest.
"""

import math
from collections.abc import Generator, Sequence
from random import Random
from typing import TypeVar

from engine import lloyd
from engine.backends.protocol import Points
from engine.magnets import Magnets, Point
from engine.metrics import unit
from engine.starts import any_point
from engine.step import Step

Result = TypeVar("Result")
# Work that yields None now and then, so that its caller can give up, and returns its result.
Slow = Generator[None, None, Result]

DEEPEST_BREATH = 5
DEEPEST_SWAP = 3
# With many magnets one failure proves little, so a breath is tried again on other clusters.
MAGNETS_FOR_A_RETRY = 25
MOST_RETRIES = 3
# Small data has many resting places of nearly equal cost, and a try on it is cheap.
SWAPS_TIMES_ROWS = 24_000
SWAPS_FOR_A_MAGNET = 40
# Swaps go on from a result that is worse by up to this share of one cluster's cost.
LEEWAY = 0.04
# Shares of the cost. A trial ends when an iteration gains less, and is kept if it gains more.
ROUGHLY = 1e-2
CLOSELY = 1e-4
TRIAL_ITERATIONS = 50
NUDGE = 0.01


class Search:
    def __init__(self, points: Points, last: Step[Magnets], random: Random) -> None:
        self._points, self._random = points, random
        self._assignment = points.assignment()
        self._best = last
        self._base = last.centroids  # where the next trial starts
        self._leeway = -CLOSELY
        self._k = len(last.centroids)
        spare = points.distinct(at_most=self._k + DEEPEST_BREATH) - self._k
        self._deepest = min(spare, self._k)

    def run(self) -> Slow[Step[Magnets]]:
        """The cheapest assignment found, which may be the one that the search began with."""
        if self._deepest:
            yield from self._split_costly_clusters()
            yield from self._swap_at_random()
        return self._best

    def _split_costly_clusters(self) -> Slow[None]:
        costliest = self._costliest()
        for depth in range(self._deepest, 0, -1):
            failures = 0
            while failures <= min(self._k // MAGNETS_FOR_A_RETRY, MOST_RETRIES):
                chosen = costliest[failures * depth :][:depth]
                if (yield from self._breathe([self._beside(magnet) for magnet in chosen])):
                    costliest = self._costliest()
                else:
                    failures += 1

    def _swap_at_random(self) -> Slow[None]:
        """By turns, the magnets that give way are the least useful, or one picked at random."""
        self._leeway = LEEWAY / self._k
        swaps = min(SWAPS_TIMES_ROWS // self._points.count, SWAPS_FOR_A_MAGNET * self._k)
        for turn in range(swaps // 2):
            depth = 1 + turn % min(self._deepest, DEEPEST_SWAP)
            yield from self._breathe([self._any_point() for _ in range(depth)])
            magnet = int(self._random.random() * self._k)
            yield from self._try(self._base.moved(magnet, self._any_point()))

    def _any_point(self) -> Point:
        return any_point(self._points, self._random)

    def _breathe(self, extras: list[Point]) -> Slow[bool]:
        magnets = self._base
        for extra in extras:
            magnets = magnets.added(extra)
        try:
            crowded = yield from self._settle(magnets, ROUGHLY)
        except lloyd.TooCloseError:
            return False
        return (yield from self._try(self._thinned(crowded.centroids)))

    def _try(self, magnets: Magnets) -> Slow[bool]:
        trial = yield from self._settle(magnets, CLOSELY)
        is_better = cost_of(trial) < cost_of(self._best) * (1 - CLOSELY)
        if cost_of(trial) < cost_of(self._best) * (1 + self._leeway):
            self._base = trial.centroids
        if is_better:
            self._best = trial
        return is_better

    def _settle(self, magnets: Magnets, least_gain: float) -> Slow[Step[Magnets]]:
        before = math.inf
        for step in lloyd.iterate(self._points, self._assignment, magnets, TRIAL_ITERATIONS):
            yield None
            if step.kind == "assign":
                if abs(before - cost_of(step)) < least_gain * cost_of(step):
                    break
                before = cost_of(step)
        return step

    def _costliest(self) -> list[Point]:
        magnets = self._base
        self._assignment.assign(magnets)
        costs = self._assignment.worth().costs
        return [magnets[index] for index in ranked([-cost for cost in costs])]

    def _beside(self, magnet: Point) -> Point:
        """A little way towards some point, so that the two magnets split the cluster."""
        towards = self._any_point()
        point = [a + NUDGE * (b - a) for a, b in zip(magnet, towards, strict=True)]
        return unit(point) if self._points.objective.metric.on_sphere else point

    def _thinned(self, magnets: Magnets) -> Magnets:
        """The k most useful. Two close magnets both seem useless, so one that goes spares one."""
        positions = list(magnets)
        going: set[int] = set()
        spared: set[int] = set()
        for index in ranked(self._assignment.worth().losses):
            if index not in spared and len(positions) - len(going) > self._k:
                going.add(index)
                gaps = [math.dist(positions[index], position) for position in positions]
                spared.add(next(other for other in ranked(gaps) if other not in going))
        return Magnets.of(point for index, point in enumerate(positions) if index not in going)


def ranked(values: Sequence[float]) -> list[int]:
    """Indices from the lowest value up. Values equal but for rounding keep their order."""
    parts = map(math.frexp, values)
    coarse = [math.ldexp(round(fraction * 2**28), exponent - 28) for fraction, exponent in parts]
    return sorted(range(len(coarse)), key=coarse.__getitem__)


def cost_of(step: Step[Magnets]) -> float:
    assert step.cost is not None, "only placing has no cost"
    return step.cost
