"""The driver's side: each question becomes one job, and the blocks' answers become one."""

import math
import operator
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np

from engine.backends.fast.tiles import Array
from engine.backends.protocol import Tally, Worth
from engine.backends.spark import answers
from engine.backends.spark.answers import Found, Totals
from engine.backends.spark.blocks import BLOCK_VALUES
from engine.backends.spark.cache import Cache
from engine.backends.spark.medians import Counts, Trial, medians
from engine.backends.spark.shards import Shards
from engine.magnets import Magnets, Point
from engine.metrics import Objective, unit

T = TypeVar("T")
FEW_ROWS = 100_000


class Points:
    """Blocks depend on the metric alone, so objectives with the same metric can share them."""

    def __init__(self, cache: Shards, objective: Objective) -> None:
        self.cache, self.objective = cache, objective
        self.count, self.width = cache.firsts[-1], cache.blocks[0].width
        self._distinct = max(block.distinct for block in cache.blocks)  # at least
        self._at_hand: dict[int, Point] = {}

    def rows(self, indices: Sequence[int]) -> list[Point]:
        at_hand, firsts = self._at_hand, self.cache.firsts
        if all(index in at_hand for index in indices):
            return [at_hand[index] for index in indices]
        blocks = [bisect_right(firsts, index) - 1 for index in indices]
        wanted = [(at, index - firsts[at]) for at, index in zip(blocks, indices, strict=True)]
        return self.cache.some(answers.rows, wanted)

    def distinct(self, at_most: int) -> int:
        if self._distinct < min(at_most, self.count):
            ask = partial(answers.digests, min(at_most, self.count))
            self._distinct = len(self.cache.total(ask, operator.or_))
        return min(self._distinct, at_most)

    def labels(self, magnets: Magnets) -> Array:
        return np.concatenate(self.cache.each(partial(answers.labels, self.objective, magnets)))

    def assignment(self) -> "Assignment":
        return Assignment(self)

    def coverage(self) -> "Coverage":
        return Coverage(self)

    def numbered(self, found: Sequence[tuple[int, Found]]) -> list[int]:
        """The row numbers of what these blocks found. Their points are kept at hand."""
        rows = [self.cache.firsts[block] + each.row for block, each in found]
        self._at_hand = {row: each.point for row, (_, each) in zip(rows, found, strict=True)}
        return rows

    def farthest(self, ask: Callable[..., Found]) -> tuple[int, float]:
        block, found = max(enumerate(self.cache.each(ask)), key=lambda each: each[1].separation)
        return self.numbered([(block, found)])[0], found.separation


class CachedPoints(Points):
    cache: Cache

    def release(self) -> None:
        self.cache.release()

    def nearby(self, work: Callable[[Points], T]) -> T | None:
        """If the points are few, one executor can do the work in one job, to the same bits."""
        if self.count > FEW_ROWS or self.count * self.width > BLOCK_VALUES:
            return None
        objective = self.objective
        return self.cache.in_one_task(lambda copies: work(Points(copies, objective)))


class Assignment:
    def __init__(self, points: Points) -> None:
        self._points, self._cache = points, points.cache
        self._before: Magnets | None = None

    def assign(self, magnets: Magnets) -> Tally:
        ask = partial(answers.totals, self._points.objective, self._before, magnets)
        self._totals = totals = self._cache.total(ask, Totals.plus)
        self._before = self._magnets = magnets
        return Tally(tuple(totals.sizes.tolist()), totals.cost, totals.changed)

    def centres(self) -> Magnets:
        objective, (sums, sizes, _, _) = self._points.objective, self._totals
        if objective.update == "median":
            cells = sizes.repeat(self._points.width).tolist()
            centres = medians(cells, self._counts).reshape(sums.shape)
        else:
            centres = sums / np.maximum(sizes, 1)[:, None]
        stays = sizes == 0
        if objective.metric.on_sphere:
            stays |= ~centres.any(axis=1)
            for magnet in np.flatnonzero(~stays):
                centres[magnet] = unit(centres[magnet].tolist())
        centres[stays] = np.asarray(self._magnets)[stays]
        return Magnets(centres.tobytes(), self._points.width)

    def farthest(self) -> tuple[int, float]:
        return self._points.farthest(self._about(answers.farthest))

    def worth(self) -> Worth:
        return Worth(*self._cache.total(self._about(answers.worth), operator.add).tolist())

    def labels(self) -> Array:
        return self._points.labels(self._magnets)

    def write_labels(self, out: Array) -> None:
        out[:] = self.labels()

    def clusters(self) -> list[Array]:
        return np.split(self.labels().argsort(kind="stable"), self._totals.sizes.cumsum()[:-1])

    def _counts(self, trial: Trial) -> Counts:
        return self._cache.total(self._about(answers.counts, trial), Counts.plus)

    def _about(self, answer: Callable[..., T], *more: object) -> Callable[..., T]:
        return partial(answer, self._points.objective, self._magnets, *more)


class Coverage:
    """Adding a magnet takes no job: the blocks catch up with the next question."""

    def __init__(self, points: Points) -> None:
        self._points, self._cache = points, points.cache
        self._placed: tuple[Point, ...] = ()
        self._block_costs: Sequence[float] | None = None
        self._block_costs_with: dict[Point, Sequence[float]] = {}

    def add(self, magnet: Point) -> None:
        self._placed += (tuple(magnet),)
        self._block_costs, self._block_costs_with = self._block_costs_with.get(tuple(magnet)), {}

    def farthest(self) -> tuple[int, float]:
        return self._points.farthest(self._about(answers.least_covered))

    def draw(self, fractions: Sequence[float]) -> list[int]:
        costs = self._block_costs or self._cache.each(self._about(answers.cost))
        running = list(accumulate(costs, initial=0.0))
        if not running[-1]:
            return [0] * len(fractions)
        last = running.index(running[-1])  # no block from here on has any cost
        targets = [fraction * running[-1] for fraction in fractions]
        blocks = [bisect_right(running, target, hi=last) - 1 for target in targets]
        wanted = [
            (at, (target - running[at]) / costs[at])
            for at, target in zip(blocks, targets, strict=True)
        ]
        found = self._cache.some(self._about(answers.drawn), wanted)
        return self._points.numbered(list(zip(blocks, found, strict=True)))

    def costs(self) -> Array:
        return np.concatenate(self._cache.each(self._about(answers.costs)))

    def shortlist(self, candidates: Sequence[Point]) -> list[Point]:
        return list(candidates)

    def costs_with(self, candidates: Sequence[Point]) -> list[float]:
        by_block = self._cache.each(self._about(answers.costs_with, candidates))
        by_candidate = list(zip(*by_block, strict=True))
        self._block_costs_with = dict(zip(map(tuple, candidates), by_candidate, strict=True))
        return list(map(math.fsum, by_candidate))

    def _about(self, answer: Callable[..., T], *more: object) -> Callable[..., T]:
        return partial(answer, self._points.objective, self._placed, *more)
