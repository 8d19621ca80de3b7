"""Exact medians. The middle key is found by counting, and only values that share it are read."""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.keys import LEAST_KEY, NO_KEY, STRIP, Keys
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

CHUNK_VALUES = 1 << 19
RUN = 32_000  # vectors that a 16-bit lane can count
ROOM = 4096  # for values that share a middle key; more is made if it is needed
FEW = 4  # values that are quicker to read than to tell apart by counting
FIRST_STEP = 64  # in keys, either way from the magnet
LOW, HIGH, NEXT, BELOW, WANTED, FILLED = range(6)
NOTE = 2 * STRIP


class Groups(NamedTuple):
    """The units that hold each magnet's points, one magnet after another."""

    units: Array
    ends: Array  # of each magnet's units
    # Where a unit is a block: the one magnet of all its lanes, if it has one, and each lane's.
    owners: Array
    labels: Array


def write_medians(keys: Keys, groups: Groups, sizes: Array, medians: Array) -> None:
    """`medians` holds the magnets at first: the search begins there, and an empty one stays."""
    find = _median_kernel(keys.lanes, keys.period, max(keys.lanes, STRIP))
    tasks = len(sizes) * keys.strips
    longest = max(b - a for a, b in pairwise([0, *groups.ends.tolist()]))
    data = keys.values, keys.keys, keys.origin, keys.steps

    def task(start: int, stop: int) -> None:
        stack = aligned((longest * keys.lanes + 2 * STRIP,), np.int16)
        notes, room = np.zeros((6, NOTE), np.int32), ROOM
        while room:
            scratch = stack, notes, np.empty(NOTE), np.empty(room)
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
        ends: Array,
        owners: Array,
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

        Keys never contradict the order of the values. So the value of a rank is among those in
        the bracket of keys that holds the rank, and the next value is there too or is the least
        with the next key.
        """
        k, width = medians.shape
        for task in range(start, stop):
            strip, magnet = divmod(task, k)
            own, size = units[ends[magnet - 1] if magnet else 0 : ends[magnet]], sizes[magnet]
            if not size:
                continue
            first_key = strip * keys.shape[1] * lanes
            for place in range(len(own)):
                prefetch(keys, first_key + item(own, min(place + 32, len(own) - 1)) * lanes)
                strip_keys = load(keys, first_key + item(own, place) * lanes, lanes)
                if period == 1 and item(owners, item(own, place)) != magnet:
                    is_own = load(labels, item(own, place) * lanes, lanes) == magnet
                    strip_keys = where(is_own, strip_keys, NO_KEY)
                store(stack, place * lanes, strip_keys)
            end, rank = len(own) * lanes, (size - 1) // 2
            store(stack, end, repeat(np.int16(NO_KEY), span))

            columns = min(period, width - strip * period)
            for lane in range(span):
                whole = strip * period + min(lane % period, columns - 1)
                rungs = (medians[magnet, whole] - origin[whole]) / steps[whole]
                notes[LOW, lane] = max(LEAST_KEY, min(2 * rungs, NO_KEY))
            is_real = (lane_numbers(span) & period - 1) < columns
            guess = load(notes, LOW * NOTE, span)
            low, high, below, through = _bracket(
                stack, end, span, repeat(0, period), guess, is_real, size
            )
            following = repeat(np.int16(NO_KEY), span)
            is_split = is_real & (through <= size // 2)
            for at in range(0, end if bits(is_split) else 0, span):
                some = load(stack, at, span)
                following = min(following, where(some >= high, some, NO_KEY))
            following = where(is_split, least_every(following, period), LEAST_KEY - 1)
            is_read = is_real & ((low + 1 < high) | ((low & 1) == 1))  # an even key tells its value
            store(notes, LOW * NOTE, low)
            store(notes, HIGH * NOTE, high)
            store(notes, NEXT * NOTE, following)
            store(notes, BELOW * NOTE, below)
            store(notes, WANTED * NOTE, where(is_read, through - below, 0))

            room = 0
            for column in range(columns):
                notes[FILLED, column], next_values[column] = room, math.inf
                room += notes[WANTED, column]
            if room > len(pool):
                return task, 2 * room
            low, following = (
                where(is_read, low, high),
                where((following & 1) == 1, following, LEAST_KEY - 1),
            )
            for at in range(0, end, span):
                some = load(stack, at, span)
                hits = bits((some >= low) & (some < high) | (some == following))
                while hits:
                    place, hits = at + lowest_bit(hits), hits & hits - 1
                    first = item(own, place // lanes) * values.shape[1] + strip * lanes
                    value, column = item(values, first + place % lanes), place % period
                    if item(stack, place) < notes[HIGH, column]:
                        pool[notes[FILLED, column]] = value
                        notes[FILLED, column] += 1
                    else:
                        next_values[column] = min(next_values[column], value)

            for column in range(columns):
                whole, next_key = strip * period + column, notes[NEXT, column]
                lower = upper = origin[whole] + (notes[LOW, column] >> 1) * steps[whole]
                if notes[WANTED, column]:
                    filled = notes[FILLED, column]
                    read = pool[filled - notes[WANTED, column] : filled]
                    lower, upper = _select(read, rank - notes[BELOW, column])
                if next_key & 1:
                    upper = next_values[column]
                elif next_key >= LEAST_KEY:
                    upper = origin[whole] + (next_key >> 1) * steps[whole]
                medians[magnet, whole] = lower if size % 2 else (lower + upper) / 2
        return stop, 0

    return find_medians


@inline
def _bracket(
    stack: Array, end: int, span: int, period: Any, guess: Any, is_real: Any, size: int
) -> tuple[Any, Any, Any, Any]:
    """Two keys in each lane and how many lie below each, so that the middle rank lies between.

    Three counts at a time gallop away from the guess, then cut the bracket in quarters, until
    it holds one key or few values. The period comes as a vector's length, to be a constant.
    """
    guess = convert(guess, np.float32)
    low, high = guess * 0 + LEAST_KEY, guess * 0 + NO_KEY
    below = convert(guess * 0, np.int32)
    through, longest_step = below + size, float(FIRST_STEP)
    while bits(is_real & (low + 1 < high) & (through - below > FEW)):
        step = min(max(round((high - low) * 0.25), 1), longest_step)
        middle = min(max(guess, low + 2 * step), high - 2 * step)
        cuts = middle - step, middle, middle + step
        counts = _count_below(stack, end, span, _key(cuts[0]), _key(cuts[1]), _key(cuts[2]))
        for each in range(3):
            cut, count = cuts[each], total_every(counts[each], period)
            is_inside = (cut > low) & (cut < high)
            rises, falls = (
                is_inside & (count <= (size - 1) // 2),
                is_inside & (count > (size - 1) // 2),
            )
            low, below = where(rises, cut, low), where(rises, count, below)
            high, through = where(falls, cut, high), where(falls, count, through)
        longest_step *= 8
    return _key(low), _key(high), below, through


@inline
def _key(number: Any) -> Any:
    return convert(convert(number, np.int32), np.int16)


@inline
def _count_below(stack: Array, end: int, span: int, a: Any, b: Any, c: Any) -> tuple[Any, Any, Any]:
    """How many keys in each lane lie below each of three."""
    one = np.int16(len(stack) > 0)  # a plain 1 makes the compiler spend a third instruction
    all_a = all_b = all_c = convert(a * 0, np.int32)
    for run in range(0, end, RUN * span):
        below_a = below_b = below_c = a * 0
        for at in range(run, min(run + RUN * span, end), span):
            some = load(stack, at, a)
            below_a = where(some < a, below_a + one, below_a)
            below_b = where(some < b, below_b + one, below_b)
            below_c = where(some < c, below_c + one, below_c)
        all_a += convert(below_a, np.int32)
        all_b += convert(below_b, np.int32)
        all_c += convert(below_c, np.int32)
    return all_a, all_b, all_c


@inline
def _select(values: Array, rank: int) -> tuple[float, float]:
    """The value of a rank and the next, by Hoare's quickselect. Past the end is infinity."""
    first, last, draw = 0, len(values) - 1, 1
    while first < last:
        draw = (draw * 1103515245 + 12345) & 0x7FFFFFFF  # or some orders take quadratic time
        pivot, left, right = values[first + (draw * (last - first + 1) >> 31)], first, last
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
