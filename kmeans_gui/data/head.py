"""A few rows of a file, and the kind of each cell: the evidence for where its table lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.data.limits import MAX_COLUMNS
from kmeans_gui.data.numerals import Numerals, plain_numbers, read_numerals, trimmed
from kmeans_gui.data.table import Bools, Rows

EMPTY, GAP, NUMBER, TEXT = range(4)
HEAD_ROWS = 500


@dataclass(frozen=True, eq=False)
class Head:
    """Rows that are not blank, with the line that each starts on and whether a blank precedes."""

    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    spaced: Sequence[bool]

    @cached_property
    def lengths(self) -> Rows:
        return np.array([len(row) for row in self.rows], np.intp)

    @cached_property
    def _text(self) -> pl.Series:
        cells = chain.from_iterable(row[: MAX_COLUMNS + 1] for row in self.rows)
        return trimmed(pl.Series(list(cells), dtype=pl.String))

    @cached_property
    def numerals(self) -> Numerals:
        return read_numerals(self._text)

    def spread(self, flat: Bools) -> Bools:
        """Lay out a flag for each cell as rows and columns."""
        width = min(self.lengths.max(initial=1), MAX_COLUMNS + 1)
        flags = np.zeros((len(self.rows), width), bool)
        flags[np.arange(width) < self.lengths[:, None]] = flat
        return flags

    def plain(self, mark: str) -> Bools:
        """The cells that a parser reads as numbers, given this decimal mark."""
        return self.spread(plain_numbers(self._text, mark).is_not_null().to_numpy())

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        number = self.spread(self.numerals.number)
        if self.numerals.unit is not None:
            # Above a column of bare numbers, "25%" or "2nd" is a name.
            dressed = self.spread((self.numerals.unit != "").to_numpy())
            number &= ~(dressed & (2 * dressed.sum(0) <= number.sum(0)))
        written = self.spread((self._text != "").to_numpy())
        kinds = np.where(written, np.int8(TEXT), np.int8(EMPTY))
        kinds[written & self.spread(self.numerals.gap)] = GAP
        kinds[number] = NUMBER
        return kinds

    @cached_property
    def filled(self) -> Rows:
        return np.asarray(np.count_nonzero(self.kinds, axis=1))

    @cached_property
    def typical(self) -> Bools:
        """The rows of the shape that holds most of the numbers."""
        numbers = np.count_nonzero(self.kinds == NUMBER, axis=1)
        usual = np.bincount(self.filled, numbers, minlength=1).argmax()
        return np.asarray((self.filled == usual) & (numbers > 0))

    @cached_property
    def numeric(self) -> Bools:
        """The columns that hold mostly numbers, from the first typical row on."""
        body = self.kinds[np.logical_or.accumulate(self.typical)]
        numbers = (body == NUMBER).sum(0)
        return np.asarray((numbers > 0) & (numbers >= (body == TEXT).sum(0)))

    @cached_property
    def width(self) -> int:
        """How many cells the rows with numbers usually have."""
        lengths = self.lengths[self.count(NUMBER) > 0] if self.numeric.any() else self.lengths
        return int(np.bincount(lengths, minlength=1).argmax())

    def count(self, kind: int, columns: Bools | None = None) -> Rows:
        """For each row, the cells of this kind in the numeric columns, or in those given."""
        chosen = (self.numeric if columns is None else columns)[: self.kinds.shape[1]]
        return np.asarray((self.kinds[:, np.flatnonzero(chosen)] == kind).sum(1))
