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
# Small data has many resting places of nearly equal cost, and a try on it is cheap.
SWAPS_TIMES_ROWS = 15_000
SWAPS_AT_MOST = 200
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
        self._k = len(last.centroids)
        self._spare = points.distinct(at_most=self._k + DEEPEST_BREATH) - self._k

    def run(self) -> Slow[Step[Magnets]]:
        """The cheapest assignment found, which may be the one that the search began with."""
        deepest = min(DEEPEST_BREATH, self._spare, self._k)
        costliest = self._costliest()
        depth = deepest
        while depth:
            if (yield from self._breathe([self._beside(magnet) for magnet in costliest[:depth]])):
                costliest = self._costliest()
            else:
                depth -= 1

        swaps = min(SWAPS_TIMES_ROWS // self._points.count, SWAPS_AT_MOST) if deepest else 0
        for swap in range(swaps):
            depth = 1 + swap % min(deepest, DEEPEST_SWAP)
            extras = [any_point(self._points, self._random) for _ in range(depth)]
            if swap % 2:
                magnet = int(self._random.random() * self._k)
                yield from self._try(self._best.centroids.moved(magnet, extras[0]))
            else:
                yield from self._breathe(extras)
        return self._best

    def _breathe(self, extras: list[Point]) -> Slow[bool]:
        magnets = self._best.centroids
        for extra in extras:
            magnets = magnets.added(extra)
        crowded = yield from self._settle(magnets, ROUGHLY)
        return (yield from self._try(self._thinned(crowded.centroids)))

    def _try(self, magnets: Magnets) -> Slow[bool]:
        trial = yield from self._settle(magnets, CLOSELY)
        is_better = cost_of(trial) < cost_of(self._best) * (1 - CLOSELY)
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
        magnets = self._best.centroids
        self._assignment.assign(magnets)
        costs = self._assignment.worth().costs
        return [magnets[index] for index in ranked([-cost for cost in costs])[:DEEPEST_BREATH]]

    def _beside(self, magnet: Point) -> Point:
        """A little way towards some point, so that the two magnets split the cluster."""
        towards = any_point(self._points, self._random)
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
