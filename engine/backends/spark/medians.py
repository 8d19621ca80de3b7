"""Exact medians of data that stays where it is, after Floyd and Rivest (1975).

A sample suggests two values that bracket the median. One job counts the values below, at and
between them, and samples those between. Once those are few, the sample holds them all.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.table import read_only
from engine.backends.fast.tiles import Array

SAMPLED_VALUES = 1 << 19  # for all the medians of a job, however many rows there are
SMALLEST_SAMPLE = 64
MARGIN = 2  # times the root of a sample's size: four deviations of its median's rank
BELOW, AT_LOW, BETWEEN, AT_HIGH = range(4)


class Trial(NamedTuple):
    """For each cell, which is a column of a cluster: a bracket, and the share of it to sample."""

    lows: Array
    highs: Array
    rates: Array
    turn: int


class Counts(NamedTuple):
    counts: Array  # [cell, zone]
    samples: list[tuple[Array, Array]]  # cells and their values

    def plus(self, other: "Counts") -> "Counts":
        return Counts(self.counts + other.counts, self.samples + other.samples)


def medians(sizes: Sequence[int], count: Callable[[Trial], Counts]) -> Array:
    """The median of each cell, given its number of values. That of an empty cell is NaN."""
    room = max(SMALLEST_SAMPLE, SAMPLED_VALUES // len(sizes))
    searches = [_Search(size, room) for size in sizes]
    turn = 0
    while any(search.ranks for search in searches):
        lows, highs, rates = np.array([search.bracket() for search in searches]).T.copy()
        found = count(Trial(lows, highs, rates, turn := turn + 1))
        cells, values = map(np.concatenate, zip(*found.samples, strict=True))
        ends = np.bincount(cells, minlength=len(sizes)).cumsum()
        samples = np.split(values[cells.argsort(kind="stable")], ends[:-1])
        for search, counts, sample in zip(searches, found.counts.tolist(), samples, strict=True):
            search.narrow(counts, np.sort(sample))
    return np.array([search.median() for search in searches])


class _Search:
    """The ranks still sought lie strictly between `low` and `high`."""

    def __init__(self, size: int, room: int) -> None:
        self.ranks = sorted({(size - 1) // 2, size // 2}) if size else []
        self._found: list[float] = []
        self._room = room
        self._low, self._high = -math.inf, math.inf
        self._before, self._between = 0, size
        self._sample: Array = np.empty(0)

    def median(self) -> float:
        return sum(self._found) / len(self._found) if self._found else math.nan

    def bracket(self) -> tuple[float, float, float]:
        if not self.ranks:
            return math.nan, math.nan, 0.0
        low, high, expected, sample = self._low, self._high, float(self._between), self._sample
        if expected > self._room and len(sample):
            middle = (self.ranks[0] - self._before) / self._between * len(sample)
            margin = MARGIN * math.sqrt(len(sample))
            low = sample[int(middle - margin)] if middle >= margin else low
            high = sample[int(middle + margin)] if middle + margin < len(sample) else high
            inside = np.count_nonzero((sample > low) & (sample < high))
            expected *= (inside + 2) / len(sample)
        self._tried = low, high
        return low, high, min(1.0, self._room / expected)

    def narrow(self, counts: list[int], sample: Array) -> None:
        """Two middle ranks are neighbours, so those that stay unknown share a zone."""
        if not self.ranks:
            return
        low, high = self._tried
        below, to_low, to_high, through = np.cumsum(counts).tolist()
        unknown = []
        for rank in self.ranks:
            if below <= rank < to_low:
                self._found.append(low)
            elif to_high <= rank < through:
                self._found.append(high)
            elif to_low <= rank < to_high and len(sample) == counts[BETWEEN]:
                self._found.append(sample[rank - to_low])
            else:
                unknown.append(rank)
        self.ranks, self._sample = unknown, sample[:0]
        if unknown and unknown[0] < below:
            self._high, self._between = low, below - self._before
        elif unknown and unknown[0] >= through:
            end = self._before + self._between
            self._low, self._before, self._between = high, through, end - through
        else:
            self._low, self._high, self._sample = low, high, sample
            self._before, self._between = to_low, counts[BETWEEN]


def sifted(rows: Array, labels: Array, trial: Trial, seed: int) -> Counts:
    """One block's counts and sample. A NaN is in no zone."""
    credits = np.random.default_rng([seed, trial.turn]).random(len(trial.rates))
    counts = np.zeros((len(credits), 4), np.int64)
    cells, values = np.empty(rows.size, np.int32), np.empty(rows.size)
    taken = _sift(read_only(rows), labels, *trial[:3], credits, counts, cells, values)
    return Counts(counts, [(cells[:taken].copy(), values[:taken].copy())])


@lean_kernel
def _sift(
    rows: Array,
    labels: Array,
    lows: Array,
    highs: Array,
    rates: Array,
    credits: Array,
    counts: Array,
    cells: Array,
    values: Array,
) -> int:
    width, taken = rows.shape[1], 0
    for row in range(len(rows)):
        for column in range(width):
            cell, value = np.uint64(labels[row] * width + column), rows[row, column]
            low, high = lows[cell], highs[cell]
            counts[cell, BELOW] += value < low
            if (value >= low) & (value <= high):
                zone = AT_LOW if value == low else AT_HIGH if value == high else BETWEEN
                counts[cell, zone] += 1
                credits[cell] += rates[cell] if zone == BETWEEN else 0.0
                if zone == BETWEEN and credits[cell] >= 1:
                    credits[cell] -= 1
                    cells[taken], values[taken] = cell, value
                    taken += 1
    return taken
