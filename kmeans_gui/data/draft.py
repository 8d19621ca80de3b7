"""A table whose cells have been found, but whose columns have not yet been understood."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from kmeans_gui.data.options import AUTOMATIC, ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Floats, Rows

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
    lines: Rows | None = None
    reading: ReadOptions = AUTOMATIC
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    alternatives: tuple[Alternative, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def told(self, notes: Sequence[str], alternatives: Sequence[Alternative] = ()) -> "Draft":
        return replace(
            self, notes=(*self.notes, *notes), alternatives=(*self.alternatives, *alternatives)
        )

    def keeping(self, keep: Bools) -> "Draft":
        if keep.all():
            return self
        kept, written = np.flatnonzero(keep), self.written
        # Most often only the last rows go, and a slice copies nothing.
        chosen = slice(len(kept)) if keep[: len(kept)].all() else kept
        return replace(
            self,
            columns=[column[chosen] for column in self.columns],
            written=lambda position, rows: written(position, kept[rows]),
            lines=None if self.lines is None else self.lines[chosen],
        )


def spelt(series: pl.Series, rows: Rows) -> list[str]:
    """Some cells of a column that is kept whole."""
    return series.gather(rows).cast(pl.String).fill_null("").to_list()
