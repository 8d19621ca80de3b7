"""The caller's table as checked rows that kernels can read. It is copied only if it must be."""

import math
from typing import Any

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array
from engine.rows import LARGEST_VALUE, is_array, read_row, read_rows

CHUNK_VALUES = 1 << 18


class Table:
    def __init__(self, table: Any, on_sphere: bool) -> None:
        self._given = table
        self._values = _numbers(table, on_sphere)
        self._on_sphere = on_sphere
        self.count: int = self._values.shape[0]
        self.width: int = self._values.shape[1]
        chunks = 2 * round(self._values.size / CHUNK_VALUES / 2) or 1
        self.chunk_rows = math.ceil(self.count / chunks / 64) * 64  # whole blocks of any kind

    def check(self) -> None:
        def check(start: int, stop: int) -> None:
            self.check_part(self.part(slice(start, stop)))

        in_chunks(check, self.count, self.chunk_rows)

    def check_part(self, part: Array) -> None:
        if _count_unusable(part.ravel()):
            self.reject()

    def part(self, rows: Any) -> Array:
        """These rows as they are clustered: float64, in C order, and of length 1 on the sphere."""
        part = _plain(self._values[rows])
        if self._on_sphere:
            units = np.empty(part.shape)
            if not scale_to_unit(part, units):
                self.reject()
            return read_only(units)
        return part

    def distinct_rows(self, at_least: int) -> set[bytes]:
        """Different rows as bytes: as many as asked, or more, or all that there are."""
        seen: set[bytes] = set()
        start, size = 0, min(2 * at_least, self.chunk_rows)
        while start < self.count and len(seen) < at_least:
            part = self.part(slice(start, start + size)) + 0.0  # -0.0 is 0.0
            seen.update(part.view(f"V{8 * self.width}").ravel().tolist())
            start, size = start + size, min(4 * size, self.chunk_rows)
        return seen

    def sorted_sample(self, size: int) -> Array:
        """[column, rank] of about `size` evenly spaced rows, which must be usable."""
        # An odd stride is less likely to fall in step with a grid or a picture.
        sample = self.part(slice(None, None, self.count // size | 1))
        self.check_part(sample)
        columns = sample.T.copy()
        columns.sort()
        return columns

    def middles_and_spreads(self) -> tuple[Array, Array]:
        """From a sample: each column's middle, and how far values reach from it.

        A middle is a value that occurs, so whole numbers stay whole when it is subtracted.
        """
        sample = self.sorted_sample(63)
        middles = sample[:, sample.shape[1] // 2].copy()
        return middles, np.maximum(sample[:, -1] - middles, middles - sample[:, 0])

    def whole(self) -> Array:
        values = self._values
        if values.dtype == np.float64 and values.flags.c_contiguous and not self._on_sphere:
            return _plain(values)
        rows = np.empty(values.shape)

        def convert(start: int, stop: int) -> None:
            own = slice(start, stop)
            rows[own] = self.part(own) if self._on_sphere else values[own]

        in_chunks(convert, self.count, self.chunk_rows)
        return read_only(rows)

    def reject(self) -> None:
        """Raise the textbook's error for the first row that cannot be used."""
        for start in range(0, self.count, self.chunk_rows):
            part = _plain(self._values[start : start + self.chunk_rows])
            usable = are_usable(part, self._on_sphere)
            if not usable.all():
                row = start + int(usable.argmin())
                values = self._given[row]
                values = values.tolist() if is_array(self._given) else values
                read_row(values, row, self.width, "The data", self._on_sphere)


def are_usable(rows: Array, on_sphere: bool) -> Array:
    is_bounded = (np.abs(rows) <= LARGEST_VALUE).all(axis=1)
    return np.asarray(is_bounded & rows.any(axis=1) if on_sphere else is_bounded)


def read_only(array: Array) -> Array:
    """Numba compiles apart for arrays that can be written, so kernels get the one kind."""
    view = array.view()
    view.flags.writeable = False
    return view


def _plain(values: Array) -> Array:
    plain = np.ascontiguousarray(values, dtype=np.float64)
    return read_only(plain if plain.flags.aligned else plain.copy())


def _numbers(table: Any, on_sphere: bool) -> Array:
    """A two-dimensional array of numbers. Anything doubtful is read the textbook's way."""
    values = None
    if isinstance(table, np.ndarray):
        is_masked = type(table) is not np.ndarray and np.ma.is_masked(table)
        values = None if is_masked else np.asarray(table)
    elif _is_plain_list(table):
        values = np.array(table)
    if values is None or values.dtype.kind not in "biuf" or values.ndim > 2 or not values.size:
        values = np.array(read_rows(table, on_sphere=on_sphere))
    return values.reshape(len(values), -1)


def _is_plain_list(table: Any) -> bool:
    if not set(map(type, table)) <= {list, tuple} or len(set(map(len, table))) > 1:
        return False
    return {type(value) for row in table for value in row} <= {float, int}


@lean_kernel
def _count_unusable(values: Array) -> int:
    count = 0
    for index in range(len(values)):
        count += not abs(values[index]) <= LARGEST_VALUE  # true of NaN as well
    return count


@lean_kernel
def scale_to_unit(rows: Array, units: Array) -> bool:
    """`metrics.unit` for each row, operation for operation. Says whether every row is usable."""
    width, is_usable = rows.shape[1], True
    for row in range(len(rows)):
        largest = 0.0
        for column in range(width):
            largest = max(largest, abs(rows[row, column]))
        for column in range(width):
            units[row, column] = rows[row, column] / largest
        squares = 0.0
        for column in range(width):
            squares += units[row, column] * units[row, column]
        length = math.sqrt(squares)
        for column in range(width):
            units[row, column] /= length
        is_usable &= largest <= LARGEST_VALUE and length > 0  # zeros and gaps make it NaN
    return is_usable
