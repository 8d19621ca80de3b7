"""The index for many columns: the points rounded to 16-bit integers, in blocks of lanes.

A quarter of the bytes and twice the products of an instruction make it far quicker to screen
magnets with these than to measure them. A point's *score* for a magnet is

    offset of the magnet - (overlap of their codes + error) * scale of point * scale of magnet

Euclidean: each row is scaled to length LONGEST, the overlap is the dot product, and the offset is
half the magnet's squared length. Manhattan: each column has a step of its own, the overlap is the
sum of the lesser values, and the offset is half the magnet's sum, as |a - b| = a + b - 2 min(a, b).
Either way the score is half the separation less what is the same for every magnet, too low by
at most twice the error term. A row that codes cannot hold has an infinite scale.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.table import Table
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array, aligned, fill_tile, new_tile, prefetch_ahead
from engine.backends.fast.vectors import (
    LANES,
    REGISTER_BYTES,
    bits,
    convert,
    greatest,
    item,
    load,
    multiply_add,
    pair_dot,
    pair_min,
    prefetch,
    repeat,
    store,
    where,
)
from engine.metrics import absolute, square
from engine.rows import LARGEST_VALUE

BLOCK = REGISTER_BYTES // 2  # two registers of 32-bit lanes
GROUP = 4  # magnets whose overlaps are kept in registers
LONGEST = 32_000
# Lengths, relative to the data's spread, whose products float32 holds with room to spare.
SHORTEST_ROW, LONGEST_ROW = 1e-12, 1e15
LARGEST_OFFSET = 1e37


class Coded(NamedTuple):
    codes: Array  # [block, pair of columns, lane], two int16 in each int32
    scales: Array
    offsets: Array


class Codes(NamedTuple):
    rows: Array
    frame: "Frame"
    coded: Coded
    moved: float  # the most that rounding moved a row


class Frame:
    """How values become codes. It is fitted to a sample: a poor fit costs only time."""

    def __init__(self, table: Table, term: Any) -> None:
        width = table.width
        self._table, self.pairs = table, (width + 1) // 2
        self.is_dot = term is not absolute
        self.overlap = _dot if self.is_dot else _weighted_least
        self._encode = _encode_kernel(self.is_dot)
        self.origin, spreads = table.middles_and_spreads()
        spread = max(float(spreads.sum()) / width, 1e-150)
        # `unit` is the separation that a score of 1 stands for.
        weights = np.zeros(2 * self.pairs, np.int16)
        if self.is_dot:
            self._gains = np.full(width, 1 / spread)
            self.unit, underflow = 2 * spread * spread, 1e-300 / spread / spread
        else:
            weight = max(1, 8192 // width)  # their sum times LONGEST must fit an int32
            weights[:width] = np.ceil(np.maximum(spreads / spread, 1) * weight)
            self._gains = LONGEST * weight / (3 * spread) / weights[:width]
            self.unit, underflow = 2 * (3 * spread) / (LONGEST * weight), 0.0
        self.weights = weights.view(np.int32)
        self._most_moved = math.sqrt(width) if self.is_dot else int(weights.sum())
        # The textbook's own rounding grows with a point's squared length.
        rounding = LONGEST**2 * (width + 4) * 2.0**-50 if self.is_dot else 0.0
        can_screen = term in (square, absolute) and width <= 30_000
        self.slack = np.array([rounding, underflow if can_screen else math.inf])

    def empty(self, count: int, lanes: int) -> Coded:
        blocks = math.ceil(count / lanes)
        return Coded(
            aligned((blocks, self.pairs, lanes), np.int32),
            np.empty(blocks * lanes, np.float32),
            np.empty(blocks * lanes, np.float32),
        )

    def encode(self, rows: Array, coded: Coded, tile: Array, are_magnets: bool = True) -> float:
        """Write the rows' codes. Returns the most that rounding moved a row, in the metric.

        It is infinite if any value is unusable.
        """
        return self._encode(rows, self.origin, self._gains, self.weights, tile, *coded, are_magnets)

    def encode_points(self, rows: Array, coded: Coded) -> float:
        moved = self.encode(rows, coded, new_tile(rows.shape[1]), are_magnets=False)
        if moved == math.inf:
            self._table.reject()
        return moved

    def error(self, points_moved: float, magnets_moved: float) -> int:
        """The most that an overlap can be off by, with room for float32's own rounding."""
        moved = points_moved + min(magnets_moved, self._most_moved)
        if self.is_dot:
            return math.ceil(LONGEST * moved + moved * moved / 4) + 1024
        return math.ceil(moved / 2 + self._most_moved / 64) + 2

    def encode_all(self, rows: Array) -> Codes:
        """The one pass over the data checks it too."""
        coded = self.empty(len(rows), BLOCK)

        def encode(start: int, stop: int) -> float:
            codes = coded.codes[start // BLOCK : math.ceil(stop / BLOCK)]
            own = Coded(codes, coded.scales[start:], coded.offsets[start:])
            return self.encode_points(rows[start:stop], own)

        return Codes(rows, self, coded, max(in_chunks(encode, len(rows), self._table.chunk_rows)))


@cache
def _encode_kernel(is_dot: bool) -> Callable[..., float]:
    @lean_kernel
    def encode(
        rows: Array,
        origin: Array,
        gains: Array,
        weights: Array,
        tile: Array,
        codes: Array,
        scales: Array,
        offsets: Array,
        are_magnets: bool,
    ) -> float:
        blocks, pairs, lanes = codes.shape
        width, is_usable, most_moved = rows.shape[1], True, repeat(0.0, LANES)
        for block in range(blocks):
            for lane in range(0, lanes, LANES):
                first = block * lanes + lane
                fill_tile(rows, first, tile, width)
                size = repeat(0.0, LANES)
                fits = size == 0
                for column in range(width):
                    prefetch_ahead(rows, first, column, width)
                    values = load(tile, column * LANES, LANES)
                    fits &= abs(values) <= LARGEST_VALUE
                    values = (values - origin[column]) * gains[column]
                    store(tile, column * LANES, values)
                    size = multiply_add(values, values, size) if is_dot else max(size, abs(values))
                is_usable &= bits(fits) == (1 << LANES) - 1

                if is_dot:
                    length = max(math.sqrt(size), SHORTEST_ROW)
                    is_held = fits & (length < LONGEST_ROW)
                    scale, offset = length * (1 / LONGEST), size * 0.5
                    stretch = where(is_held, LONGEST / length, 0)
                else:  # a magnet past the range is as much farther from every point within it
                    is_held = size <= (math.inf if are_magnets else LONGEST)
                    scale, offset = repeat(1.0, LANES), repeat(0.0, LANES)
                    stretch = scale
                    for column in range(width):
                        values = load(tile, column * LANES, LANES)
                        clipped = _clipped(values)
                        weight = weights[column // 2] >> 16 * (column % 2) & 0xFFFF
                        offset += (round(clipped) + abs(values - clipped)) * (0.5 * weight)
                store(scales, first, where(is_held, scale, math.inf))
                store(offsets, first, min(offset, LARGEST_OFFSET))

                moved = repeat(0.0, LANES)
                for pair in range(pairs):
                    low = _clipped(load(tile, 2 * pair * LANES, LANES) * stretch)
                    high = _clipped(load(tile, (2 * pair + 1) * LANES, LANES) * stretch)
                    low_code, high_code = round(low), round(high)
                    low, high = low - low_code, high - high_code
                    if is_dot:
                        moved += multiply_add(low, low, high * high)
                    else:
                        both = weights[pair]
                        moved += abs(low) * (both & 0xFFFF) + abs(high) * (both >> 16)
                    packed = convert(low_code, np.int32) & 0xFFFF
                    packed |= convert(high_code, np.int32) * 0x10000
                    store(codes, (block * pairs + pair) * lanes + lane, packed)
                most_moved = max(most_moved, moved)
        if not is_usable:
            return math.inf
        return float(greatest(math.sqrt(most_moved) if is_dot else most_moved))

    return encode


@inline
def _clipped(values: Any) -> Any:
    return min(max(values, -LONGEST), LONGEST)


@inline
def overlaps(
    overlap: Any, codes: Array, first: int, magnets: Array, magnet: int, weights: Array, error: int
) -> tuple[Any, Any, Any, Any]:
    """Of the block of points from `first` with GROUP magnets, each plus the error."""
    pairs = codes.shape[1]
    a = b = c = d = repeat(np.int32(error), BLOCK)
    at = magnet // LANES * pairs * LANES + magnet % LANES
    for pair in range(pairs):
        prefetch(codes, (first * pairs + pair * BLOCK) + 1024)
        points, weight = load(codes, first * pairs + pair * BLOCK, BLOCK), item(weights, pair)
        a += overlap(points, item(magnets, at), weight)
        b += overlap(points, item(magnets, at + 1), weight)
        c += overlap(points, item(magnets, at + 2), weight)
        d += overlap(points, item(magnets, at + 3), weight)
        at += LANES
    return a, b, c, d


@inline
def _dot(points: Any, magnet: int, weight: int) -> Any:
    return pair_dot(points, magnet)


@inline
def _weighted_least(points: Any, magnet: int, weight: int) -> Any:
    return pair_dot(pair_min(points, magnet), weight)


@inline
def score(overlap: Any, scale: Any, magnet_scale: float, magnet_offset: float) -> Any:
    return multiply_add(convert(overlap, np.float32) * -magnet_scale, scale, magnet_offset)


@inline
def shortfall(size: Any, scale: Any, magnet_scale: Any, error: int, slack: Array) -> Any:
    """How far below the truth a score of this size can be, the textbook's rounding included."""
    return size * 2.0**-20 + slack[1] + scale * (scale * slack[0] + magnet_scale * (2 * error))
