"""Exact medians. The middle key is found by counting, and only values that share it are read."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.keys import NO_KEY, STRIP, Keys
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array, aligned
from engine.backends.fast.vectors import (
    bits,
    convert,
    item,
    lane_numbers,
    least_every,
    load,
    lowest_bit,
    prefetch,
    repeat,
    store,
    total_every,
    where,
)

CHUNK_VALUES = 1 << 17
RUN = 32_000  # vectors that a 16-bit lane can count
ROOM = 4096  # for values that share a middle key; more is made if it is needed
LOWER, UPPER, BELOW, SHARING, FILLED = range(5)


class Groups(NamedTuple):
    """The units that hold each magnet's points: `units[starts[magnet] : starts[magnet + 1]]`."""

    units: Array
    starts: Array
    labels: Array  # of a unit's lanes, where a unit is a block


def write_medians(keys: Keys, groups: Groups, sizes: Array, medians: Array) -> None:
    find = _median_kernel(keys.lanes, keys.period, max(keys.lanes, STRIP))
    tasks = len(sizes) * keys.strips
    longest = int(np.diff(groups.starts).max())
    data = keys.values, keys.keys, keys.origin, keys.steps

    def task(start: int, stop: int) -> None:
        stack = aligned((longest * keys.lanes + 2 * STRIP,), np.int16)
        notes, room = np.empty((5, 2 * STRIP), np.int32), ROOM
        while room:
            scratch = stack, notes, np.empty(2 * STRIP), np.empty(room)
            start, room = find(*data, *groups, sizes, medians, start, stop, *scratch)

    in_chunks(task, tasks, math.ceil(tasks / min(16, 2 + keys.keys.size // CHUNK_VALUES // 2 * 2)))


@cache
def _median_kernel(lanes: int, period: int, span: int) -> Callable[..., tuple[int, int]]:
    @lean_kernel
    def find_medians(
        values: Array,
        keys: Array,
        origin: Array,
        steps: Array,
        units: Array,
        starts: Array,
        labels: Array,
        sizes: Array,
        medians: Array,
        start: int,
        stop: int,
        stack: Array,
        notes: Array,
        next_values: Array,
        pool: Array,
    ) -> tuple[int, int]:
        """Each task is one strip of one cluster. Returns where it stopped and any room it lacks.

        Keys never contradict the order of the values. So the value of a rank is among those with
        that rank's key, and the next value is there too or is the least with the next key.
        """
        width, length = medians.shape[1], keys.shape[1]
        for task in range(start, stop):
            magnet, strip = divmod(task, length // lanes)
            own, size = units[starts[magnet] : starts[magnet + 1]], sizes[magnet]
            if not size:
                continue
            for place in range(len(own)):
                prefetch(keys, item(own, min(place + 16, len(own) - 1)) * length + strip * lanes)
                unit = item(own, place)
                strip_keys = load(keys, unit * length + strip * lanes, lanes)
                if period == 1:
                    is_own = load(labels, unit * lanes, lanes) == magnet
                    strip_keys = where(is_own, strip_keys, NO_KEY)
                store(stack, place * lanes, strip_keys)
            end, rank = len(own) * lanes, (size - 1) // 2
            store(stack, end, repeat(np.int16(NO_KEY), span))

            # The largest key with at most `rank` keys below it, two bits at a time.
            lower = repeat(np.int16(-32768), span)
            for shift in range(14, -1, -2):
                step = 1 << shift
                a, b, c = _count_below(
                    stack, end, span, lower + step, lower + 2 * step, lower + 3 * step
                )
                rise = where(total_every(a, period) <= rank, step, lower * 0)
                rise = where(total_every(b, period) <= rank, 2 * step, rise)
                lower += where(total_every(c, period) <= rank, 3 * step, rise)
            below, through, _ = _count_below(stack, end, span, lower, lower + 1, lower)
            below, through = total_every(below, period), total_every(through, period)
            upper = repeat(np.int16(NO_KEY), span)
            for at in range(0, end if size % 2 == 0 else 0, span):
                some = load(stack, at, span)
                upper = min(upper, where(some > lower, some, NO_KEY))
            upper = where(through > size // 2, lower, least_every(upper, period))
            store(notes, LOWER * 2 * STRIP, lower)
            store(notes, UPPER * 2 * STRIP, upper)
            store(notes, BELOW * 2 * STRIP, below)
            store(notes, SHARING * 2 * STRIP, through - below)

            columns, room = min(period, width - strip * period), 0
            for column in range(columns):
                notes[FILLED, column], next_values[column] = room, math.inf
                room += notes[SHARING, column] * (notes[LOWER, column] & 1)
            if room > len(pool):
                return task, 2 * room
            is_real = (lane_numbers(span) & period - 1) < columns
            odd_lower = where(is_real & ((lower & 1) == 1), lower, -32768)
            odd_upper = where(is_real & ((upper & 1) == 1), upper, -32768)
            for at in range(0, end, span):
                some = load(stack, at, span)
                hits = bits((some == odd_lower) | (some == odd_upper))
                while hits:
                    place, hits = at + lowest_bit(hits), hits & hits - 1
                    first = item(own, place // lanes) * values.shape[1] + strip * lanes
                    value, column = item(values, first + place % lanes), place % period
                    if item(stack, place) == notes[LOWER, column]:
                        pool[notes[FILLED, column]] = value
                        notes[FILLED, column] += 1
                    else:
                        next_values[column] = min(next_values[column], value)

            for column in range(columns):
                whole = strip * period + column
                key, next_key = notes[LOWER, column], notes[UPPER, column]
                low = high = origin[whole] + (key >> 1) * steps[whole]
                if key & 1:
                    filled = notes[FILLED, column]
                    shared = pool[filled - notes[SHARING, column] : filled]
                    low, high = _select(shared, rank - notes[BELOW, column])
                if next_key & 1 and next_key != key:
                    high = next_values[column]
                elif next_key != key:
                    high = origin[whole] + (next_key >> 1) * steps[whole]
                medians[magnet, whole] = low if size % 2 else (low + high) / 2
        return stop, 0

    return find_medians


@inline
def _count_below(stack: Array, end: int, span: int, a: Any, b: Any, c: Any) -> tuple[Any, Any, Any]:
    """How many keys in each lane lie below each of three."""
    all_a = all_b = all_c = convert(a * 0, np.int32)
    for run in range(0, end, RUN * span):
        below_a = below_b = below_c = a * 0
        for at in range(run, min(run + RUN * span, end), span):
            some = load(stack, at, a)
            below_a = where(some < a, below_a + 1, below_a)
            below_b = where(some < b, below_b + 1, below_b)
            below_c = where(some < c, below_c + 1, below_c)
        all_a += convert(below_a, np.int32)
        all_b += convert(below_b, np.int32)
        all_c += convert(below_c, np.int32)
    return all_a, all_b, all_c


@inline
def _select(values: Array, rank: int) -> tuple[float, float]:
    """The value of a rank and the next, by Hoare's quickselect. Past the end is infinity."""
    first, last = 0, len(values) - 1
    while first < last:
        pivot, left, right = values[(first + last) // 2], first, last
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        if rank > right:
            first = left
        if rank < left:
            last = right
    following = math.inf
    for place in range(rank + 1, len(values)):
        following = min(following, values[place])
    return values[rank], following
