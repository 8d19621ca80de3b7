"""Each point's cost under the magnets placed so far, for the starts."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.threads import Pace
from engine.backends.fast.tiles import (
    Array,
    fill_tile,
    fixed_width,
    new_tile,
    tile_separations,
)
from engine.backends.fast.vectors import LANES, load, repeat, store, total
from engine.magnets import Point
from engine.metrics import Objective

# Costs are totalled by stretches of rows, so that a draw need read only one stretch.
STRETCH = 256
CHUNK_WORK = 1 << 19


class Coverage:
    def __init__(self, rows: Array, objective: Objective) -> None:
        self._rows = rows
        term, fixed = objective.metric.term, fixed_width(rows.shape[1])
        self._cover = _cover_kernel(term, objective.cost, fixed)
        self._draw, self._costs = _cost_kernels(objective.cost)
        stretches = -(-len(rows) // STRETCH)
        self._separations = np.full(stretches * STRETCH, np.inf)
        self._separations[len(rows) :] = 0  # spare lanes cost nothing
        self._totals = np.zeros(stretches)
        work = rows.size + 8 * len(rows)
        chunks = min(2 * round(work / CHUNK_WORK / 2), 32) or 1
        self._chunks = list(pairwise(stretches * n // chunks for n in range(chunks + 1)))
        self._trying, self._adding = Pace(), Pace()

    def add(self, magnet: Point) -> None:
        self._totals = self._totals_with([magnet], keep=True)[0]

    def farthest(self) -> tuple[int, float]:
        row = int(self._separations.argmax())
        return row, float(self._separations[row])

    def draw(self, fractions: Sequence[float]) -> list[int]:
        running = self._totals.cumsum()
        return [self._draw(self._separations, running, fraction) for fraction in fractions]

    def costs(self) -> Array:
        costs = np.empty(len(self._rows))
        self._costs(self._separations, costs)
        return costs

    def shortlist(self, candidates: Sequence[Point]) -> list[Point]:
        return list(candidates)

    def costs_with(self, candidates: Sequence[Point]) -> list[float]:
        costs: list[float] = self._totals_with(candidates, keep=False).sum(axis=1).tolist()
        return costs

    def _totals_with(self, candidates: Sequence[Point], keep: bool) -> Array:
        rows, magnets = self._rows, np.array(candidates, dtype=np.float64)
        totals = np.empty((len(magnets), len(self._totals)))

        def cover(chunk: int) -> None:
            start, stop = self._chunks[chunk]
            tile, sums = new_tile(len(magnets)), new_tile(len(magnets))
            self._cover(rows, magnets, start, stop, keep, self._separations, totals, tile, sums)

        (self._adding if keep else self._trying).each(cover, len(self._chunks))
        return totals


@cache
def _cover_kernel(term: Any, cost: Any, fixed: int) -> Callable[..., None]:
    @lean_kernel
    def cover(
        rows: Array,
        magnets: Array,
        start: int,
        stop: int,
        keep: bool,
        separations: Array,
        totals: Array,
        tile: Array,
        sums: Array,
    ) -> None:
        """Each stretch's cost if each magnet alone were added; with `keep`, it is added."""
        for stretch in range(start, stop):
            for magnet in range(len(magnets)):
                store(sums, magnet * LANES, repeat(0.0, LANES))
            for first in range(stretch * STRETCH, (stretch + 1) * STRETCH, LANES):
                fill_tile(term, rows, first, magnets, tile, fixed)
                so_far = load(separations, first, LANES)
                for magnet in range(len(magnets)):
                    new = min(so_far, tile_separations(term, tile, magnets, magnet, fixed))
                    store(sums, magnet * LANES, load(sums, magnet * LANES, LANES) + cost(new))
                    if keep:
                        store(separations, first, new)
            for magnet in range(len(magnets)):
                totals[magnet, stretch] = total(load(sums, magnet * LANES, LANES))

    return cover


@cache
def _cost_kernels(cost: Any) -> tuple[Callable[..., Any], ...]:
    @lean_kernel
    def draw(separations: Array, running: Array, fraction: float) -> int:
        """The row at which the running cost passes its share; never a free one, if any costs."""
        target = fraction * running[-1]
        stretch = 0
        while running[stretch] <= target and running[stretch] < running[-1]:
            stretch += 1
        so_far = running[stretch - 1] if stretch else 0.0
        drawn = 0
        for row in range(stretch * STRETCH, (stretch + 1) * STRETCH):
            if so_far <= target and cost(separations[row]) > 0:
                drawn = row
                so_far += cost(separations[row])
        return drawn

    @lean_kernel
    def write_costs(separations: Array, costs: Array) -> None:
        for row in range(len(costs)):
            costs[row] = cost(separations[row])

    return draw, write_costs
