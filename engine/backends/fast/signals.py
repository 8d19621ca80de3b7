"""Lets one thread watch for another for a moment, without the GIL and without sleeping.

Waking a sleeping thread can take longer than a whole iteration. The signals are only hints: the
threads' locks and queue decide everything, so a missed one costs a little time and no more.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.tiles import Array
from engine.backends.fast.vectors import Code, primitive

# Counters, on separate cache lines.
OFFERS, RESTS = 0, 16
# In ticks of about five nanoseconds.
PATIENCE = 40_000
GRACE = 600


def new_signals() -> Array:
    return np.zeros(2 * RESTS, np.int64)


@primitive(lambda signals, at: types.int64)
def _read_afresh(code: Code) -> Any:
    return code.builder.load_atomic(code.address(0, code.integer(1), ir.IntType(64)), "acquire", 8)


class Watcher:
    """Watches less and less often while it is in vain, as when two threads share one core."""

    def __init__(self, signals: Array, counter: int) -> None:
        self._signals, self._counter = signals, counter
        self._misses = self._skips = 0

    def watch(self, seen: int) -> None:
        if self._skips > 0:
            self._skips -= 1
            _watch(self._signals, self._counter, seen, 0)
        elif _watch(self._signals, self._counter, seen, PATIENCE):
            self._misses = 0
        else:
            self._skips = 4**self._misses - 1
            self._misses = min(self._misses + 1, 2)


@lean_kernel
def _watch(signals: Array, counter: int, seen: int, patience: int) -> bool:
    """Whether a counter soon leaves the value seen. A helper first says that it rests."""
    is_helper = counter == OFFERS
    if is_helper:
        signals[RESTS] += 1
    idling = 2.0  # a chain of roots passes time and leaves the core's other units free
    for _ in range(patience):
        if _read_afresh(signals, counter) != seen:
            for _ in range(GRACE * is_helper):  # the caller is about to let go of the GIL
                idling = math.sqrt(idling + 1)
            return idling > 0  # using the roots keeps them from being optimised away
        idling = math.sqrt(idling + 1)
    return idling < 0
