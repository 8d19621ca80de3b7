"""Turns a few rows on their side, so that each lane follows one point through its columns.

Each lane then adds its terms in column order, and gets the textbook's separation bit for bit.
"""

import math
from ctypes import addressof, c_char
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from engine import metrics
from engine.backends.fast.jit import inline
from engine.backends.fast.vectors import (
    LANES,
    Code,
    Vector,
    item,
    load,
    load_some,
    prefetch,
    primitive,
    repeat,
    store,
    total,
)
from engine.rows import LARGEST_VALUE

Array = NDArray[Any]
NARROW = 3  # up to this many columns, kernels are compiled for the very width
AHEAD = 512  # values between those that are read and those that are asked for
_DOUBLES = Vector(types.float64, LANES)

for _function in {
    function
    for metric in metrics.METRICS.values()
    for function in (metric.term, metric.distance, metric.squared_distance)
}:
    inline(_function)


def _offsets(code: Code) -> list[Any]:
    """For (rows, first, column): where each lane's value lies. The last row fills spare lanes.

    `first` is the first of consecutive rows, or a vector of any rows.
    """
    builder, column = code.builder, code.integer(2)
    count, width = (builder.extract_value(code.array(0).shape, axis) for axis in (0, 1))
    last = builder.sub(count, count.type(1))
    if isinstance(code.kinds[1], Vector):
        rows = [builder.extract_element(code.values[1], count.type(n)) for n in range(LANES)]
    else:
        rows = [builder.add(code.integer(1), count.type(n)) for n in range(LANES)]
    clamped = (builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows)
    return [builder.add(builder.mul(row, width), column) for row in clamped]


@primitive(lambda rows, first, column: _DOUBLES)
def read_column(code: Code) -> Any:
    """read_column(rows, first, column): one column of LANES rows."""
    vector = _DOUBLES.llvm(ir.Undefined)
    for lane, offset in enumerate(_offsets(code)):
        value = code.builder.load(code.address(0, offset, _DOUBLES.llvm.element))
        vector = code.builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


@primitive(lambda rows, first, column, count: types.UniTuple(_DOUBLES, LANES))
def _turn_square(code: Code) -> Any:
    """Transpose `count` columns of LANES rows, swapping ever larger corners."""
    lines = [code.load_some(at, 3, _DOUBLES) for at in _offsets(code)]
    for size in (1 << power for power in range(LANES.bit_length() - 1)):
        low = [lane - size + LANES if lane & size else lane for lane in range(LANES)]
        high = [lane + size for lane in low]
        for line in (line for line in range(LANES) if not line & size):
            pair = lines[line], lines[line + size]
            lines[line], lines[line + size] = code.shuffle(*pair, low), code.shuffle(*pair, high)
    return code.context.make_tuple(code.builder, code.result, lines)


@inline
def read_square(rows: Array, first: Any, column: int) -> Any:
    """LANES columns of LANES rows, a vector for each column. Those past the last are zeros."""
    left = rows.shape[1] - column
    if left >= LANES:  # with a constant count the loads need no mask
        return _turn_square(rows, first, column, LANES)
    return _turn_square(rows, first, column, left)


@inline
def add_square(term: Any, so_far: Any, square: Any, magnets: Array, magnet: int, start: int) -> Any:
    """Add the terms of a square of columns from `start`, in order."""
    width = magnets.shape[1]
    for step in range(LANES):
        if start + step < width:
            so_far += term(square[step] - item(magnets, magnet * width + start + step))
    return so_far


@inline
def fill_tile(term: Any, rows: Array, first: int, magnets: Array, tile: Array, fixed: int) -> Any:
    """Prepare `tile_separations` for LANES rows. Returns the mask of those that are usable.

    Rows of a fixed width are only turned. For others the separations themselves are kept, so
    that each value is used while it is in a register.
    """
    width, fits = rows.shape[1], repeat(0.0, LANES) == 0
    for column in range(fixed):
        prefetch_ahead(rows, first, column, fixed)
        values = read_column(rows, first, column)
        fits &= abs(values) <= LARGEST_VALUE
        store(tile, column * LANES, values)
    for start in range(0, 0 if fixed else width, LANES):
        square = read_square(rows, first, start)
        for step in range(LANES):
            prefetch_ahead(rows, first, start + step, width)
            fits &= abs(square[step]) <= LARGEST_VALUE
        for magnet in range(len(magnets)):
            so_far = load(tile, magnet * LANES, LANES) if start else repeat(0.0, LANES)
            store(tile, magnet * LANES, add_square(term, so_far, square, magnets, magnet, start))
    return fits


@inline
def tile_separations(term: Any, tile: Array, magnets: Array, magnet: int, fixed: int) -> Any:
    if not fixed:
        return load(tile, magnet * LANES, LANES)
    separations = term(load(tile, 0, LANES) - magnets[magnet, 0])
    for column in range(1, fixed):
        separations += term(load(tile, column * LANES, LANES) - magnets[magnet, column])
    return separations


@inline
def prefetch_ahead(rows: Array, first: int, column: int, width: int) -> None:
    """Called for each column of a tile, it asks for each cache line of a later one."""
    prefetch(rows, (first + LANES) * width + column * LANES + AHEAD)


@inline
def prefetch_row(rows: Array, row: int) -> None:
    for column in range(0, rows.shape[1] + 2 * LANES - 1, LANES):
        prefetch(rows, row * rows.shape[1] + column)


@inline
def row_separation(
    term: Any, rows: Array, row: int, magnets: Array, magnet: int, ahead: int = AHEAD
) -> Any:
    """One pair, with the lanes along the columns: the textbook's terms in another order.

    Meanwhile it asks for the values that lie `ahead`.
    """
    width = rows.shape[1]
    point, position, whole = row * width, magnet * width, (width - 1) & -LANES
    terms = repeat(0.0, LANES)
    for column in range(0, whole, LANES):
        prefetch(rows, point + column + ahead)
        terms += term(load(rows, point + column, LANES) - load(magnets, position + column, LANES))
    prefetch(rows, point + whole + ahead)
    tail = load_some(rows, point + whole, width - whole)
    return total(terms + term(tail - load_some(magnets, position + whole, width - whole)))


@inline
def or_rounding(separation: float, rows: Array) -> Any:
    """More than a separation could become if it, and another, were added in any order."""
    return separation * (1 + rows.shape[1] * 2.0**-50)


@inline
def exact_separation(term: Any, rows: Array, row: int, magnets: Array, magnet: int) -> float:
    separation = 0.0
    for column in range(rows.shape[1]):
        separation += term(rows[row, column] - magnets[magnet, column])
    return separation


def fixed_width(width: int) -> int:
    """The width to compile a kernel for, or 0 for one that takes any."""
    return width if width <= NARROW else 0


def new_tile(k: int) -> Array:
    return aligned((max(k, NARROW), LANES), np.float64)


def aligned(shape: tuple[int, ...], dtype: Any, make: Any = np.empty) -> Array:
    """An array that starts on a cache line, so that no vector straddles two."""
    space = make(math.prod(shape) * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, space, -addressof(c_char.from_buffer(space)) % 64)
