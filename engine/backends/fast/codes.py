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
from engine.backends.fast.tiles import Array, aligned, prefetch_ahead, read_square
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
SHEET = max(LANES, BLOCK // 2)  # rows that are encoded together, and lanes in a block of magnets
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
        # Whether a row that the codes can hold is sure to be usable.
        reach = float(abs(self.origin).max()) + 2 * LONGEST_ROW / float(self._gains.min())
        self._holding_is_checking = reach <= LARGEST_VALUE
        self._most_moved = math.sqrt(width) if self.is_dot else int(weights.sum())
        self._blur = LONGEST * 2.0**-21 if self.is_dot else self._most_moved / 256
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

    def new_sheet(self) -> Array:
        """Room for one thread to encode in."""
        return aligned((2 * self.pairs, SHEET), np.float32, np.zeros)

    def encode_magnets(self, magnets: Array, coded: Coded, sheet: Array) -> float:
        """Write the codes. Returns the most that rounding moved a row, in the metric."""
        return self._encode(magnets, self.origin, self._gains, self.weights, sheet, *coded, True)[0]

    def encode_points(self, rows: Array, coded: Coded) -> float:
        """The same for points, which are checked too."""
        frame = self.origin, self._gains, self.weights, self.new_sheet()
        moved, are_held = self._encode(rows, *frame, *coded, False)
        if not (are_held and self._holding_is_checking):
            self._table.check_part(rows)
        return moved

    def error(self, points_moved: float, magnets_moved: float) -> int:
        """The most that an overlap can be off by, with room for float32's own rounding."""
        # The codes were worked out in float32, which moved each value a little more.
        moved = (points_moved + min(magnets_moved, self._most_moved)) * 1.002 + self._blur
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
def _encode_kernel(is_dot: bool) -> Callable[..., tuple[float, bool]]:
    @lean_kernel
    def encode(
        rows: Array,
        origin: Array,
        gains: Array,
        weights: Array,
        sheet: Array,
        codes: Array,
        scales: Array,
        offsets: Array,
        are_magnets: bool,
    ) -> tuple[float, bool]:
        """Returns the most that rounding moved a row, and whether the codes hold every row."""
        blocks, pairs, lanes = codes.shape
        are_held, most_moved = True, repeat(np.float32(0), SHEET)
        for sheet_row in range(0, blocks * lanes, SHEET):
            for lane in range(0, SHEET, LANES):
                first = sheet_row + lane
                size, offset = _centre(is_dot, rows, first, origin, gains, weights, sheet, lane)
                if is_dot:
                    is_held = size < LONGEST_ROW**2
                    scale = max(math.sqrt(size), SHORTEST_ROW) * (1 / LONGEST)
                else:  # a magnet past the range is as much farther from every point within it
                    is_held = (size <= (math.inf if are_magnets else LONGEST)) & (offset == offset)
                    scale = repeat(1.0, LANES)
                are_held &= bits(is_held) == (1 << LANES) - 1
                store(scales, first, where(is_held, scale, math.inf))
                store(offsets, first, min(offset, LARGEST_OFFSET))

            stretch, moved = 1 / load(scales, sheet_row, SHEET), repeat(np.float32(0), SHEET)
            at = sheet_row // lanes * pairs * lanes + sheet_row % lanes
            for pair in range(pairs):
                low = _clipped(load(sheet, 2 * pair * SHEET, SHEET) * stretch)
                high = _clipped(load(sheet, (2 * pair + 1) * SHEET, SHEET) * stretch)
                low_code, high_code = round(low), round(high)
                low, high = low - low_code, high - high_code
                if is_dot:
                    moved += multiply_add(low, low, high * high)
                else:
                    both = item(weights, pair)
                    moved += abs(low) * (both & 0xFFFF) + abs(high) * (both >> 16)
                packed = convert(low_code, np.int32) & 0xFFFF
                store(codes, at + pair * lanes, packed | convert(high_code, np.int32) * 0x10000)
            most_moved = max(most_moved, moved)
        return float(greatest(math.sqrt(most_moved) if is_dot else most_moved)), are_held

    return encode


@inline
def _centre(
    is_dot: bool,
    rows: Array,
    first: int,
    origin: Array,
    gains: Array,
    weights: Array,
    sheet: Array,
    lane: int,
) -> tuple[Any, Any]:
    """Write LANES rows to the sheet in the frame's units. Returns their sizes and offsets.

    A size is the squared length, or for Manhattan the largest value.
    """
    width = rows.shape[1]
    size = offset = repeat(0.0, LANES)
    for start in range(0, width, LANES):
        square, part = read_square(rows, first, start), repeat(0.0, LANES)
        for step in range(LANES):
            column = start + step
            if column < width:
                prefetch_ahead(rows, first, column, width)
                values = (square[step] - item(origin, column)) * item(gains, column)
                store(sheet, column * SHEET + lane, values)
                if is_dot:
                    part = multiply_add(values, values, part)
                else:
                    weight = item(weights, column >> 1) >> 16 * (column & 1) & 0xFFFF
                    coded = convert(convert(_clipped(values), np.float32), np.float64)
                    part += (round(coded) + abs(values - _clipped(values))) * weight
                    size = max(size, abs(values))
        offset += part
    return offset if is_dot else size, offset * 0.5


@inline
def _clipped(values: Any) -> Any:
    return min(max(values, -LONGEST), LONGEST)


@inline
def overlaps(
    overlap: Any,
    codes: Array,
    first: int,
    magnets: Array,
    magnet: int,
    weights: Array,
    error: int,
    stride: int,
) -> tuple[Any, Any, Any, Any]:
    """Of the block of points from `first` with GROUP magnets, each plus the error.

    Each group asks for its share of a later block, so that memory is never idle.
    """
    pairs = codes.shape[1]
    a = b = c = d = repeat(np.int32(error), BLOCK)
    at = magnet // SHEET * pairs * SHEET + magnet % SHEET
    later = (first + BLOCK + magnet // GROUP * stride) * pairs + 1024
    for pair in range(pairs):
        prefetch(codes, later + pair * stride)
        prefetch(codes, later + pair * stride + stride // 2)
        points, weight = load(codes, first * pairs + pair * BLOCK, BLOCK), item(weights, pair)
        a += overlap(points, item(magnets, at), weight)
        b += overlap(points, item(magnets, at + 1), weight)
        c += overlap(points, item(magnets, at + 2), weight)
        d += overlap(points, item(magnets, at + 3), weight)
        at += SHEET
    return a, b, c, d


@inline
def stride_for(k: int) -> int:
    """A group's share of a block's lanes."""
    return -(-BLOCK // -(-k // GROUP))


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
