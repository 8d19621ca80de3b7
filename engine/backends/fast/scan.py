"""Measures every point against every magnet. It needs no index, and takes no shortcut."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.tiles import Array, fill_tile, tile_separations
from engine.backends.fast.vectors import LANES, repeat, store, where


def scan(term: Any, rows: Array, magnets: Array) -> tuple[Array, Array, Array]:
    """Each row's nearest magnet, its separation from that, and from the next nearest."""
    count, width = rows.shape
    labels = np.empty(count + LANES, np.int32)
    nearest, second = np.empty((2, count + LANES))
    _scan_kernel(term)(rows, magnets, np.empty((width, LANES)), labels, nearest, second)
    return labels[:count], nearest[:count], second[:count]


@cache
def _scan_kernel(term: Any) -> Callable[..., None]:
    @lean_kernel
    def scan_rows(
        rows: Array, magnets: Array, tile: Array, labels: Array, nearest: Array, second: Array
    ) -> None:
        for first in range(0, len(rows), LANES):
            fill_tile(rows, first, tile)
            best = runner_up = repeat(math.inf, LANES)
            label = repeat(0, LANES)
            for magnet in range(len(magnets)):
                separation = tile_separations(term, tile, magnets, magnet, rows.shape[1])
                label = where(separation < best, magnet, label)
                runner_up = min(runner_up, max(separation, best))
                best = min(separation, best)
            store(labels, first, label)
            store(nearest, first, best)
            store(second, first, runner_up)

    return scan_rows
