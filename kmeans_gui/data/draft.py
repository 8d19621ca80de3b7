"""A table whose cells have been found, but whose columns have not yet been understood."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import isfinite
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.data.head import Head
from kmeans_gui.data.options import AUTOMATIC, ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Floats, Rows, line_word
from kmeans_gui.data.wording import span

TAIL_ROWS = 60
TAIL_CELLS = 20_000

Cells = Floats | pl.Series
"""A column as its format gives it: numbers, or text that may yet spell numbers."""
WrittenRows = Callable[[int, Rows], list[str]]
"""Some rows of the column at a position, as they were written."""


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    names: Sequence[str] | None
    columns: Sequence[Cells]
    written: WrittenRows
    declared: Mapping[int, str] = field(default_factory=dict)
    """The columns that the file itself says are not measurements, and what they are."""
    never_text: Container[int] = ()
    """The columns whose numbers say all that their cells do. `written` does not serve them."""
    lines: NDArray[Any] | None = None
    mark: str = "."
    """The decimal mark with which the columns of numbers were parsed, if any."""
    respells: bool = False
    """Whether numbers that the file stores as numbers are among the text, spelt with a point."""
    reading: ReadOptions = AUTOMATIC
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def bare(self) -> bool:
        """Whether it has only parsed numbers, and no gap at either end that could hide a word."""
        return all(
            isinstance(column, np.ndarray) and isfinite(column[0]) and isfinite(column[-1])
            for column in self.columns
        )

    @property
    def few(self) -> int:
        """How many rows are quick to look at."""
        return max(6, min(TAIL_ROWS, TAIL_CELLS // len(self.columns)))

    def tail(self) -> Rows:
        return np.arange(max(1, self.rows - self.few), self.rows)

    def look(self, rows: Rows, blanks: Rows | None = None) -> Head:
        """These rows as they were written. `blanks` holds the numbers of the blank lines."""
        assert self.lines is not None
        columns = [self.written(position, rows) for position in range(len(self.columns))]
        spaced = np.isin(self.lines[rows] - 1, [] if blanks is None else blanks)
        return Head(list(zip(*columns, strict=True)), self.lines[rows].tolist(), spaced.tolist())

    def where(self, first: int, last: int) -> str:
        assert self.lines is not None
        return span(line_word(self.sheets), self.lines[first], self.lines[last])

    def rows_on(self, lines: Rows) -> tuple[Rows, Bools]:
        """The first row on or after each of these lines, and whether it starts on that line."""
        assert self.lines is not None
        wanted = lines.astype(self.lines.dtype)
        rows = np.searchsorted(self.lines, wanted)
        return rows, np.searchsorted(self.lines, wanted, "right") > rows

    def told(self, notes: Sequence[str], alternatives: Sequence[Alternative] = ()) -> "Draft":
        return replace(
            self, notes=(*self.notes, *notes), alternatives=(*self.alternatives, *alternatives)
        )

    def keeping(self, keep: Bools) -> "Draft":
        if keep.all():
            return self
        if keep[: np.count_nonzero(keep)].all():  # Only the last rows go, so copy nothing.
            chosen: slice | Rows = slice(np.count_nonzero(keep))
            written = self.written
        else:
            chosen = np.flatnonzero(keep)
            written = partial(_written_among, self.written, chosen)
        return replace(
            self,
            columns=[column[chosen] for column in self.columns],
            written=written,
            lines=None if self.lines is None else self.lines[chosen],
        )


def padded(names: Iterable[str] | None, width: int) -> list[str]:
    """A name for each column, empty where the file gives none."""
    return [*(names or ()), *[""] * width][:width]


def _written_among(written: WrittenRows, kept: Rows, position: int, rows: Rows) -> list[str]:
    return written(position, kept[rows])


def spelt(series: pl.Series, rows: Rows) -> list[str]:
    """Some cells of a column that is kept whole."""
    return series.gather(rows).cast(pl.String).fill_null("").to_list()
