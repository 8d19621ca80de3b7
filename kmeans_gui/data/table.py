"""A table as it was read: named columns, their numbers, and their cells as written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans_gui.data.options import AUTOMATIC, ReadOptions
from kmeans_gui.data.wording import EXAMPLES, listed

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Rows = NDArray[np.intp]
Kind = Literal["number", "text", "date"]
Written = Callable[[Rows], list[str]]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    gaps: int
    values: Floats | None = field(repr=False)
    """Read-only, with NaN for gaps; None unless the column holds numbers."""
    left_out: str | None
    """Why the column is not clustered on by default, or None if it is."""
    written: Written = field(repr=False)

    def cells(self, rows: Iterable[int]) -> list[str]:
        """The cells of these rows (counted from 0) as they were written."""
        return self.written(np.fromiter(rows, np.intp))


@dataclass(frozen=True)
class Alternative:
    """Another way in which the same file could be read."""

    label: str
    options: ReadOptions


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    rows: int
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()
    reading: ReadOptions = AUTOMATIC
    """The options really used, with None for those that do not apply to the format."""
    sheets: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    image_shape: tuple[int, int] | None = None
    named: bool = True
    """Whether the column names came from the file."""
    lines: Rows | None = field(default=None, repr=False)
    """Each row's line in its text file or row in its sheet, counted from 1."""

    def place(self, row: int) -> str:
        """Where a person finds a row (counted from 0): "row 3", or "row 3 (line 4)"."""
        if self.lines is None or self.lines[row] == row + 1:
            return f"row {row + 1:,}"
        return f"row {row + 1:,} ({line_word(self.sheets)} {self.lines[row]:,})"

    def places(self, rows: Rows) -> str:
        """The first few of these rows, and how many more there are."""
        return listed([self.place(row) for row in rows[:EXAMPLES]], len(rows))

    @staticmethod
    def of_numbers(name: str, array: ArrayLike, names: Sequence[str] | None = None) -> "Table":
        """A table with a copy of these rows of numbers, and every column used."""
        numbers = np.array(array, dtype=np.float64, order="F")
        numbers = numbers.reshape(-1, 1) if numbers.ndim == 1 else numbers
        numbers[np.isinf(numbers)] = np.nan
        numbers.flags.writeable = False
        columns = tuple(
            Column(title, "number", count_gaps(values), values, None, partial(spell, values))
            for title, values in zip(
                unique_names(names or [""] * numbers.shape[1]), numbers.T, strict=True
            )
        )
        return Table(name, len(numbers), columns, named=names is not None)


def line_word(sheets: Sequence[str]) -> str:
    return "sheet row" if sheets else "line"


def count_gaps(values: Floats) -> int:
    return int(np.count_nonzero(np.isnan(values)))


def spell(values: NDArray[np.generic], rows: Rows) -> list[str]:
    """Stored numbers as the shortest text that reads back the same."""
    return ["" if value != value else str(value).removesuffix(".0") for value in values[rows]]


def unique_names(names: Sequence[str]) -> list[str]:
    """Call an unnamed column by its position, and number the repeats of a name."""
    taken = set(names)
    repeats: dict[str, int] = {}
    result = []
    for position, given in enumerate(names, 1):
        name = stem = given or f"column {position}"
        if not given or stem in repeats:
            while name in taken:
                repeats[stem] = repeats.get(stem, 1) + 1
                name = f"{stem} ({repeats[stem]})"
            taken.add(name)
        else:
            repeats[stem] = 1
        result.append(name)
    return result
