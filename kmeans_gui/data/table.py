"""A table as it was read: named columns, their numbers, and their cells as written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans_gui.data.options import AUTOMATIC, ReadOptions
from kmeans_gui.data.storage import shelved
from kmeans_gui.data.wording import EXAMPLES, listed, quoted
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    import polars as pl

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Rows = NDArray[np.intp]
Labels = NDArray[np.integer[Any]]
Kind = Literal["number", "text", "date"]
Written = Callable[[Rows], list[str]]

PAGE_CELLS = 120_000  # few enough that the window is never kept from the GIL for long
FEWEST_PAGE_ROWS = 200
MOST_NUMBERS_IN_MEMORY = 50_000_000
MOST_SHELVED = 50  # columns, each of which keeps a file open
MANY_NUMBERS = 2_000  # worth importing polars for


@dataclass(frozen=True, eq=False)
class Spelt:
    """Cells that were never anything but numbers."""

    values: Floats

    def __call__(self, rows: Rows) -> list[str]:
        return spell(self.values, rows)

    def series(self, rows: Rows) -> pl.Series:
        return _spell_many(self.values[rows])


@dataclass(frozen=True, eq=False)
class Stored:
    """Cells that are kept whole, as text."""

    texts: pl.Series

    def __call__(self, rows: Rows) -> list[str]:
        return self.series(rows).to_list()

    def series(self, rows: Rows) -> pl.Series:
        return self.texts.gather(rows).fill_null("")


@dataclass(frozen=True, eq=False)
class Split:
    """Cells that are split from their file's text when they are asked for."""

    written: Written
    series: Callable[[Rows], pl.Series]

    def __call__(self, rows: Rows) -> list[str]:
        return self.written(rows)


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

    def series(self, rows: Rows) -> pl.Series:
        """The same, for many rows."""
        import polars as pl

        if isinstance(self.written, Spelt | Stored | Split):
            return self.written.series(rows)
        return pl.Series(self.written(rows), dtype=pl.String)

    @property
    def has_own_text(self) -> bool:
        """Whether the cells may say more than the values do, as an infinity does."""
        return not (isinstance(self.written, Spelt) and self.written.values is self.values)

    def unless_empty(self) -> Column:
        """A column of numbers has at least one, which all that uses a table relies on."""
        if self.values is None or self.gaps < len(self.values):
            return self
        return replace(self, kind="text", values=None, left_out="empty")

    @staticmethod
    def of_numbers(name: str, values: Floats) -> Column:
        return Column(name, "number", count_gaps(values), values, None, Spelt(values))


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
    origins: Rows | None = field(default=None, repr=False)
    """If these are some of a larger table's rows: which they are there, counted from 0."""

    def row_numbers(self, rows: Rows) -> Rows:
        """What people call these rows: they count from 1, and keep their numbers in a subset."""
        return 1 + (rows if self.origins is None else self.origins[rows])

    def place(self, row: int) -> str:
        """Where a person finds a row (counted from 0): "row 3", or "row 3 (line 4)"."""
        (number,) = self.row_numbers(np.array([row]))
        if self.lines is None or self.lines[row] == number:
            return f"row {number:,}"
        return f"row {number:,} ({line_word(self.sheets)} {self.lines[row]:,})"

    def places(self, rows: Rows) -> str:
        """The first few of these rows, and how many more there are."""
        return listed([self.place(row) for row in rows[:EXAMPLES]], len(rows))

    @property
    def numbers(self) -> dict[str, Floats]:
        """The values of each column that has them, by its name."""
        return {each.name: each.values for each in self.columns if each.values is not None}

    @property
    def is_large(self) -> bool:
        """Long enough to be worth a file for each column."""
        width = len(self.numbers)
        return width <= MOST_SHELVED and width * self.rows > MOST_NUMBERS_IN_MEMORY

    def shelved(self, progress: Progress) -> Table:
        """With its numbers on disk if they are very many, since the points hold them again."""
        if not self.is_large:
            return self
        columns: list[Column] = []
        for column in self.columns:
            progress("Setting the table aside", len(columns) / len(self.columns))
            values = None if column.values is None else shelved(column.values)
            written = column.written if column.has_own_text or values is None else Spelt(values)
            columns.append(replace(column, values=values, written=written))
        lines = None if self.lines is None else shelved(self.lines)
        return replace(self, columns=tuple(columns), lines=lines)

    @staticmethod
    def of_numbers(name: str, array: ArrayLike, names: Sequence[str] | None = None) -> Table:
        """A table with a copy of these rows of numbers, and every column used."""
        numbers = np.array(array, dtype=np.float64, order="F")
        numbers = numbers.reshape(-1, 1) if numbers.ndim == 1 else numbers
        numbers[np.isinf(numbers)] = np.nan
        numbers.flags.writeable = False
        columns = tuple(
            Column.of_numbers(title, values)
            for title, values in zip(
                unique_names(names or [""] * numbers.shape[1]), numbers.T, strict=True
            )
        )
        return Table(name, len(numbers), columns, named=names is not None)


def pages_of(
    columns: Sequence[Column], rows: int, doing: str, progress: Progress
) -> Iterator[tuple[Rows, list[pl.Series]]]:
    """All the rows in order, a few at a time, with each column's cells as they were written."""
    height = max(FEWEST_PAGE_ROWS, PAGE_CELLS // len(columns))
    for top in range(0, rows, height):
        progress(doing, top / rows)
        page = np.arange(top, min(top + height, rows))
        yield page, [column.series(page).alias(str(at)) for at, column in enumerate(columns)]


def reasons_left_out(columns: Sequence[Column]) -> str:
    return listed([f"{quoted(c.name)} ({c.left_out})" for c in columns[:5]], len(columns))


def line_word(sheets: Sequence[str]) -> str:
    return "sheet row" if sheets else "line"


def count_gaps(values: Floats) -> int:
    return int(np.count_nonzero(np.isnan(values)))


def spell(values: Floats, rows: Rows) -> list[str]:
    """Stored numbers as the shortest text that reads back the same."""
    if len(rows) >= MANY_NUMBERS:
        return _spell_many(values[rows]).to_list()
    return _spell_each(values[rows])


def _spell_each(values: Floats) -> list[str]:
    return ["" if value != value else str(value).removesuffix(".0") for value in values.tolist()]


def _spell_many(values: Floats) -> pl.Series:
    import polars as pl

    texts = pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0").fill_null("")
    # polars and Python write exponents differently.
    size = np.abs(values)
    rare = np.flatnonzero((size >= 1e15) | ((size < 1e-4) & (size > 0)))
    return texts.scatter(rare, _spell_each(values[rare])) if len(rare) else texts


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
