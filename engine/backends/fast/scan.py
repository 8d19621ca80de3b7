"""The questions that are asked seldom, answered in one pass over the rows with no index."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.table import Table
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import (
    Array,
    exact_separation,
    fill_tile,
    fixed_width,
    new_tile,
    or_rounding,
    row_separation,
    tile_separations,
)
from engine.backends.fast.vectors import LANES, bits, repeat, store, where
from engine.backends.protocol import Worth
from engine.metrics import Objective

CHUNK_WORK = 1 << 21


def labels(table: Table, objective: Objective, magnets: Array) -> Array:
    """Check and label the rows in one pass."""
    label = _label_kernel(objective.metric.term, fixed_width(table.width))
    result = np.empty(table.count + LANES, np.int32)

    def task(start: int, stop: int) -> None:
        tile = new_tile(len(magnets))
        if not label(table.part(slice(start, stop)), magnets, tile, result[start:]):
            table.reject()

    in_chunks(task, table.count, _chunk_rows(table, magnets))
    return result[: table.count]


def farthest(
    table: Table, objective: Objective, magnets: Array, labels: Array
) -> tuple[int, float]:
    find = _farthest_kernel(objective.metric.term)

    def task(start: int, stop: int) -> tuple[int, float]:
        row, separation = find(table.part(slice(start, stop)), magnets, labels[start:stop])
        return start + row, separation

    return max(in_chunks(task, table.count, table.chunk_rows), key=lambda found: found[1])


def worth(table: Table, objective: Objective, magnets: Array) -> Worth:
    survey = _survey_kernel(objective.metric.term, objective.cost, fixed_width(table.width))

    def task(start: int, stop: int) -> Array:
        shares = np.zeros((2, len(magnets)))
        survey(table.part(slice(start, stop)), magnets, new_tile(len(magnets)), shares)
        return shares

    # Each chunk's shares are kept to the end, so with many magnets there must be few chunks.
    size = max(_chunk_rows(table, magnets), min(table.chunk_rows, 16 * len(magnets)))
    return Worth(*np.sum(in_chunks(task, table.count, size), 0).tolist())


def _chunk_rows(table: Table, magnets: Array) -> int:
    return min(table.chunk_rows, math.ceil(CHUNK_WORK / magnets.size / 256) * 256)


@cache
def _label_kernel(term: Any, fixed: int) -> Callable[..., bool]:
    @lean_kernel
    def label(rows: Array, magnets: Array, tile: Array, labels: Array) -> bool:
        fits = repeat(0.0, LANES) == 0
        for first in range(0, len(rows), LANES):
            fits &= fill_tile(term, rows, first, magnets, tile, fixed)
            best, nearest = repeat(math.inf, LANES), repeat(0, LANES)
            for magnet in range(len(magnets)):
                separation = tile_separations(term, tile, magnets, magnet, fixed)
                nearest = where(separation < best, magnet, nearest)
                best = min(separation, best)
            store(labels, first, nearest)
        return bool(bits(fits) == (1 << LANES) - 1)

    return label


@cache
def _survey_kernel(term: Any, cost: Any, fixed: int) -> Callable[..., None]:
    @lean_kernel
    def survey(rows: Array, magnets: Array, tile: Array, shares: Array) -> None:
        """Add up each magnet's cost and loss."""
        for first in range(0, len(rows), LANES):
            fill_tile(term, rows, first, magnets, tile, fixed)
            best = second = nearest = repeat(math.inf, LANES)
            for magnet in range(len(magnets)):
                separation = tile_separations(term, tile, magnets, magnet, fixed)
                nearest = where(separation < best, magnet, nearest)
                second = min(second, max(separation, best))
                best = min(separation, best)
            store(tile, 0, nearest)
            store(tile, LANES, cost(best))
            store(tile, 2 * LANES, cost(second) - cost(best))
            for lane in range(min(LANES, len(rows) - first)):
                shares[0, int(tile[0, lane])] += tile[1, lane]
                shares[1, int(tile[0, lane])] += tile[2, lane]

    return survey


@cache
def _farthest_kernel(term: Any) -> Callable[..., tuple[int, float]]:
    @lean_kernel
    def find_farthest(rows: Array, magnets: Array, labels: Array) -> tuple[int, float]:
        """Only a row that may be the farthest so far is measured in the textbook's order."""
        farthest_row, largest = 0, 0.0
        for row in range(len(rows)):
            if or_rounding(row_separation(term, rows, row, magnets, labels[row]), rows) > largest:
                separation = exact_separation(term, rows, row, magnets, labels[row])
                if separation > largest:
                    farthest_row, largest = row, separation
        return farthest_row, largest

    return find_farthest
