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
    load,
    load_some,
    prefetch,
    primitive,
    store,
    total,
)

Array = NDArray[Any]
NARROW = 3  # up to this many columns, kernels are compiled for the very width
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
    kind = Vector(code.kinds[0].dtype, LANES)
    vector = kind.llvm(ir.Undefined)
    for lane, offset in enumerate(_offsets(code)):
        value = code.builder.load(code.address(0, offset, kind.llvm.element))
        vector = code.builder.insert_element(vector, value, ir.IntType(32)(lane))
    return code.convert(vector, kind, _DOUBLES)


@primitive(lambda rows, first, column, tile: types.void)
def _turn_square(code: Code) -> None:
    """Transpose LANES columns of LANES rows into the tile, swapping ever larger corners."""
    kind = Vector(code.kinds[0].dtype, LANES)
    lines = [code.builder.load(code.address(0, at, kind.llvm), align=1) for at in _offsets(code)]
    for size in (1 << power for power in range(LANES.bit_length() - 1)):
        low = [lane - size + LANES if lane & size else lane for lane in range(LANES)]
        high = [lane + size for lane in low]
        for line in (line for line in range(LANES) if not line & size):
            pair = lines[line], lines[line + size]
            lines[line], lines[line + size] = code.shuffle(*pair, low), code.shuffle(*pair, high)
    column = code.integer(2)
    for step, line in enumerate(lines):
        at = code.builder.mul(code.builder.add(column, column.type(step)), column.type(LANES))
        value = code.convert(line, kind, _DOUBLES)
        code.builder.store(value, code.address(3, at, _DOUBLES.llvm), align=1)


@inline
def fill_tile(rows: Array, first: Any, tile: Array, width: int) -> None:
    """tile[column, lane] = rows[first + lane, column]"""
    if width < LANES:
        for column in range(width):
            store(tile, column * LANES, read_column(rows, first, column))
    else:
        for column in range(0, width, LANES):
            _turn_square(rows, first, min(column, width - LANES), tile)


@inline
def prefetch_ahead(rows: Array, first: int, column: int, width: int) -> None:
    """Called for each column of a tile, it asks for each cache line of a later one."""
    prefetch(rows, (first + LANES) * width + column * LANES + 512)


@inline
def prefetch_row(rows: Array, row: int) -> None:
    for column in range(0, rows.shape[1] + 2 * LANES - 1, LANES):
        prefetch(rows, row * rows.shape[1] + column)


@inline
def tile_separations(term: Any, tile: Array, magnets: Array, magnet: int, width: int) -> Any:
    separations = term(load(tile, 0, LANES) - magnets[magnet, 0])
    for column in range(1, width):
        separations += term(load(tile, column * LANES, LANES) - magnets[magnet, column])
    return separations


@inline
def row_separation(term: Any, rows: Array, row: int, magnets: Array, magnet: int) -> Any:
    """One pair, with the lanes along the columns: the textbook's terms in another order."""
    width = rows.shape[1]
    point, position, whole = row * width, magnet * width, (width - 1) & -LANES
    tail = load_some(rows, point + whole, width - whole)
    terms = term(tail - load_some(magnets, position + whole, width - whole))
    for column in range(0, whole, LANES):
        terms += term(load(rows, point + column, LANES) - load(magnets, position + column, LANES))
    return total(terms)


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


def new_tile(width: int) -> Array:
    """With three columns to spare."""
    return aligned((width + 3, LANES), np.float64, np.zeros)


def aligned(shape: tuple[int, ...], dtype: Any, make: Any = np.empty) -> Array:
    """An array that starts on a cache line, so that no vector straddles two."""
    space = make(math.prod(shape) * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, space, -addressof(c_char.from_buffer(space)) % 64)
