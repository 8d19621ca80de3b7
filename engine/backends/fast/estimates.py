"""Coverage for many columns: the codes show which few points a new magnet could take."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from engine.backends.fast.codes import (
    BLOCK,
    GROUP,
    LARGEST_OFFSET,
    SHEET,
    Codes,
    overlaps,
    score,
    shortfall,
    stride_for,
)
from engine.backends.fast.coverage import STRETCH, Coverage
from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.table import read_only
from engine.backends.fast.tiles import Array, add_square, read_square
from engine.backends.fast.vectors import (
    LANES,
    as_mask,
    bits,
    convert,
    item,
    load,
    lowest_bit,
    prefetch,
    repeat,
    store,
    total,
    where,
)
from engine.magnets import Point
from engine.metrics import Objective

AHEAD = 3 * LANES  # rows asked for before they are measured
SPARE = AHEAD + LANES
SURELY_MORE = 1 + 1e-9  # beyond the rounding of a total, and what the starts count as equal


class ScreenedCoverage(Coverage):
    def __init__(self, codes: Codes, objective: Objective) -> None:
        super().__init__(codes.rows, objective)
        self._codes, self._sheet = codes, codes.frame.new_sheet()
        term, overlap = objective.metric.term, codes.frame.overlap
        self._estimate, self._measure = _kernels(term, objective.cost, overlap)
        self._magnets = codes.frame.empty(1, SHEET)
        # For each candidate, a bit for each point that it may take. More magnets only clear bits.
        self._reaches: dict[Point, Array] = {}

    def shortlist(self, candidates: Sequence[Point]) -> list[Point]:
        _, frame, coded, moved = self._codes
        positions = read_only(np.array(candidates, dtype=np.float64))
        if len(positions) > len(self._magnets.scales):
            self._magnets = frame.empty(len(positions), SHEET)
        magnets = self._magnets
        error = frame.error(moved, frame.encode_magnets(positions, magnets, self._sheet))
        reaches = np.zeros((len(positions), len(self._separations) // BLOCK), np.uint32)
        shared = *coded, *magnets, frame.weights, error, frame.slack, frame.unit, self._separations

        def estimate(chunk: int) -> Array:
            bounds, (start, stop) = np.zeros((2, len(positions))), self._chunks[chunk]
            self._estimate(*shared, reaches, bounds, start * STRETCH, stop * STRETCH)
            return bounds

        parts = self._trying.each(estimate, len(self._chunks))
        lows, highs = sum(parts[1:], parts[0]).tolist()
        self._reaches = dict(zip(map(tuple, candidates), reaches, strict=True))
        enough = min(highs) * SURELY_MORE
        return [each for each, low in zip(candidates, lows, strict=True) if low <= enough]

    def _totals_with(self, candidates: Sequence[Point], keep: bool) -> Array:
        return np.array([self._totals_with_one(tuple(each), keep) for each in candidates])

    def _totals_with_one(self, candidate: Point, keep: bool) -> Array:
        if (reach := self._reaches.get(candidate)) is None:
            self.shortlist([candidate])
            reach = self._reaches[candidate]
        rows, magnet = self._rows, np.array([candidate], dtype=np.float64)
        totals = np.empty(len(self._totals))

        def measure(chunk: int) -> None:
            start, stop = self._chunks[chunk]
            scratch = np.empty(LANES), np.empty((stop - start) * STRETCH + SPARE, np.int64)
            self._measure(
                rows, magnet, reach, start, stop, keep, self._separations, totals, *scratch
            )

        self._adding.each(measure, len(self._chunks))
        return totals


@cache
def _kernels(term: Any, cost: Any, overlap: Any) -> tuple[Callable[..., None], ...]:
    @lean_kernel
    def estimate(
        codes: Array,
        scales: Array,
        offsets: Array,
        magnet_codes: Array,
        magnet_scales: Array,
        magnet_offsets: Array,
        weights: Array,
        error: int,
        slack: Array,
        unit: float,
        separations: Array,
        reaches: Array,
        bounds: Array,
        start: int,
        stop: int,
    ) -> None:
        """Bound the total cost with each candidate, and mark the points that it may take.

        A score plus the point's offset is the separation in the codes' units, give or take the
        shortfall. Where the codes know nothing this is NaN, which gives the widest bounds.
        """
        stride = stride_for(len(reaches))
        for first in range(start, min(stop, len(scales)), BLOCK):
            scale, offset = load(scales, first, BLOCK), load(offsets, first, BLOCK)
            so_far = load(separations, first, BLOCK)
            for group in range(0, len(reaches), GROUP):
                four = overlaps(overlap, codes, first, magnet_codes, group, weights, error, stride)
                for magnet in range(group, min(group + GROUP, len(reaches))):
                    own_scale, own_offset = magnet_scales[magnet], magnet_offsets[magnet]
                    least = score(four[magnet - group], scale, own_scale, own_offset)
                    doubt = shortfall(abs(least) + abs(offset), scale, own_scale, error, slack)
                    low = convert(max(least + offset - doubt, 0), np.float64) * unit
                    high = convert(least + offset + doubt, np.float64) * unit
                    high = min(high, so_far) if own_offset < LARGEST_OFFSET / 2 else so_far
                    reaches[magnet, first // BLOCK] = bits(low < so_far)
                    bounds[0, magnet] += total(cost(min(low, so_far)))
                    bounds[1, magnet] += total(cost(high))

    @lean_kernel
    def measure(
        rows: Array,
        magnet: Array,
        reach: Array,
        start: int,
        stop: int,
        keep: bool,
        separations: Array,
        totals: Array,
        found: Array,
        wanted: Array,
    ) -> None:
        """Each stretch's cost with the magnet, measuring only the points within its reach."""
        count = 0
        for stretch in range(start, stop):
            totals[stretch] = _cost_outside(cost, separations, reach, stretch)
            for first in range(stretch * STRETCH, (stretch + 1) * STRETCH, BLOCK):
                lanes = np.int64(item(reach, first // BLOCK))
                while lanes:
                    wanted[np.uint64(count)] = first + lowest_bit(lanes)
                    count, lanes = count + 1, lanes & lanes - 1
        store(wanted, count, repeat(0, SPARE))
        for place in range(0, count, LANES):
            store(found, 0, _separations(term, rows, wanted, place, magnet))
            for lane in range(min(LANES, count - place)):
                row = np.uint64(item(wanted, place + lane))
                new = min(item(found, lane), separations[row])
                totals[row // np.uint64(STRETCH)] += cost(new)
                if keep:
                    separations[row] = new

    return estimate, measure


@inline
def _separations(term: Any, rows: Array, wanted: Array, place: int, magnet: Array) -> Any:
    """Of LANES wanted rows from the magnet, each in the textbook's order."""
    width, separations = rows.shape[1], repeat(0.0, LANES)
    for start in range(0, width, LANES):
        square = read_square(rows, load(wanted, place, LANES), start)
        for step in range(LANES):
            prefetch(rows, item(wanted, place + AHEAD + step) * width + start)
        separations = add_square(term, separations, square, magnet, 0, start)
    return separations


@inline
def _cost_outside(cost: Any, separations: Array, reach: Array, stretch: int) -> Any:
    costs = repeat(0.0, LANES)
    for first in range(stretch * STRETCH, (stretch + 1) * STRETCH, LANES):
        is_reached = as_mask(item(reach, first // BLOCK) >> first % BLOCK)
        costs += where(is_reached, 0, cost(load(separations, first, LANES)))
    return total(costs)
