"""Measures every point against every magnet. It needs no index, and takes no shortcut."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.table import Table
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array, fill_tile, fixed_width, tile_separations
from engine.backends.fast.vectors import LANES, bits, load, repeat, store, where
from engine.backends.protocol import Worth
from engine.metrics import Objective
from engine.rows import LARGEST_VALUE

CHUNK_WORK = 1 << 21


def labels(table: Table, objective: Objective, magnets: Array) -> Array:
    """Check and label the rows in one pass."""
    label = _label_kernel(objective.metric.term, fixed_width(table.width))
    result = np.empty(table.count + LANES, np.int32)

    def task(start: int, stop: int) -> None:
        tile = np.empty((table.width, LANES))
        if not label(table.part(slice(start, stop)), magnets, tile, result[start:]):
            table.reject()

    in_chunks(task, table.count, _chunk_rows(table, magnets))
    return result[: table.count]


def farthest(table: Table, objective: Objective, magnets: Array) -> tuple[int, float]:
    surveys = _surveys(table, objective, magnets)
    row, separation, _ = max(surveys, key=lambda survey: survey[1])
    return row, separation


def worth(table: Table, objective: Objective, magnets: Array) -> Worth:
    shares: Any = sum(survey[2] for survey in _surveys(table, objective, magnets))
    return Worth(*shares.tolist())


def _surveys(table: Table, objective: Objective, magnets: Array) -> list[tuple[int, float, Array]]:
    survey = _survey_kernel(objective.metric.term, objective.cost, fixed_width(table.width))

    def task(start: int, stop: int) -> tuple[int, float, Array]:
        tile, shares = np.empty((max(table.width, 3), LANES)), np.zeros((2, len(magnets)))
        row, separation = survey(table.part(slice(start, stop)), magnets, tile, shares)
        return start + row, separation, shares

    return in_chunks(task, table.count, _chunk_rows(table, magnets))


def _chunk_rows(table: Table, magnets: Array) -> int:
    return min(table.chunk_rows, math.ceil(CHUNK_WORK / magnets.size / 256) * 256)


@cache
def _label_kernel(term: Any, fixed: int) -> Callable[..., bool]:
    @lean_kernel
    def label(rows: Array, magnets: Array, tile: Array, labels: Array) -> bool:
        width = fixed or rows.shape[1]
        fits = repeat(0.0, LANES) == 0
        for first in range(0, len(rows), LANES):
            fill_tile(rows, first, tile, width)
            for column in range(width):
                fits &= abs(load(tile, column * LANES, LANES)) <= LARGEST_VALUE
            best, nearest = repeat(math.inf, LANES), repeat(0, LANES)
            for magnet in range(len(magnets)):
                separation = tile_separations(term, tile, magnets, magnet, width)
                nearest = where(separation < best, magnet, nearest)
                best = min(separation, best)
            store(labels, first, nearest)
        return bool(bits(fits) == (1 << LANES) - 1)

    return label


@cache
def _survey_kernel(term: Any, cost: Any, fixed: int) -> Callable[..., tuple[int, float]]:
    @lean_kernel
    def survey(rows: Array, magnets: Array, tile: Array, shares: Array) -> tuple[int, float]:
        """Add up each magnet's cost and loss. Returns the farthest row and its separation."""
        width = fixed or rows.shape[1]
        farthest_row, largest = 0, 0.0
        for first in range(0, len(rows), LANES):
            fill_tile(rows, first, tile, width)
            best = second = nearest = repeat(math.inf, LANES)
            for magnet in range(len(magnets)):
                separation = tile_separations(term, tile, magnets, magnet, width)
                nearest = where(separation < best, magnet, nearest)
                second = min(second, max(separation, best))
                best = min(separation, best)
            store(tile, 0, nearest)
            store(tile, LANES, best)
            store(tile, 2 * LANES, cost(second) - cost(best))
            for lane in range(min(LANES, len(rows) - first)):
                shares[0, int(tile[0, lane])] += cost(tile[1, lane])
                shares[1, int(tile[0, lane])] += tile[2, lane]
                if tile[1, lane] > largest:
                    farthest_row, largest = first + lane, tile[1, lane]
        return farthest_row, largest

    return survey
