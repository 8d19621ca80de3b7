"""From what Spark hands an executor to cells and numbers, by the local reader's own rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from engine.backends.spark.faults import Refusal
from kmeans_gui.data.draft import Cells, Draft, spelt
from kmeans_gui.data.frames import draft_of_series
from kmeans_gui.data.numerals import is_gap, plain_numbers, read_numerals, trimmed
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.data.text.dialect import BLANK, Dialect
from kmeans_gui.data.wording import counted, quoted

LOCAL = "Mend that, or leave out --backend spark."


def dialect_of(reading: ReadOptions) -> Dialect:
    return Dialect(reading.separator or "\x1f")  # a single column has none


def differently(name: str, cause: str, remedy: str = LOCAL) -> Refusal:
    return Refusal(f"Spark would read {name} differently: {cause}. {remedy}")


@dataclass(frozen=True)
class TextReader:
    """Spark cuts a file at line ends, so each row must be one line, with a cell for each column."""

    name: str
    names: Sequence[str] | None
    width: int
    reading: ReadOptions
    opening: int  # lines before the first row of each file
    labelled: bool  # whether the first column is text

    def records(self, given: pl.DataFrame, line: int | None) -> pl.DataFrame:
        """The lines that are rows. `line` counts those before them, near the top of a file."""
        raw = given.to_series()[0 if line is None else max(0, self.opening - line) :]
        lines = self._decoded(raw)
        is_row = ~lines.str.contains(BLANK).to_numpy()
        if self.width == 1 and (is_row[1:] > is_row[:-1]).any():
            raise differently(self.name, "in a file of one column, it cannot take blanks for gaps")
        lines = lines.filter(is_row)
        comments, _ = self._dialect.comments(lines, self.width, self.labelled)
        return lines.filter(~comments).to_frame()

    def draft(self, records: pl.DataFrame) -> Draft:
        lines, dialect = records.to_series(), self._dialect
        cells, lengths = dialect.cells(lines)
        uneven = lines.filter(lines.str.count_matches('"', literal=True) % 2 == 1)
        opens = rf'(?:^|\x{ord(dialect.separator):02x}) *"(?:[^"]|"")*$'
        for line in uneven.filter(uneven.str.contains(opens))[:1]:
            raise differently(self.name, f"a quoted cell runs on past the line {quoted(line)}")
        for row in np.flatnonzero(lengths != self.width)[:1].tolist():
            found = counted(lengths[row], "cell")
            raise differently(
                self.name, f"the line {quoted(lines[row])} has {found}, not {self.width:,}"
            )
        columns = [cells.gather_every(self.width, at) for at in range(self.width)]

        def written(position: int, rows: Rows) -> list[str]:
            return spelt(columns[position], rows)

        return Draft(self.name, self.names, columns, written, reading=self.reading)

    @property
    def _dialect(self) -> Dialect:
        return dialect_of(self.reading)

    def _decoded(self, raw: pl.Series) -> pl.Series:
        encoding = self.reading.encoding or "utf_8"
        try:
            if encoding == "utf_8":
                return raw.cast(pl.String)
            return pl.Series([line.decode(encoding) for line in raw], dtype=pl.String)
        except (pl.exceptions.PolarsError, UnicodeError):
            cause = f"it begins as {encoding} text, but does not go on so"
            raise differently(self.name, cause, "Name its encoding (--encoding).") from None


@dataclass(frozen=True)
class ParquetReader:
    name: str
    titles: Sequence[str]
    width: int  # roughly, once lists of numbers are columns
    types: Mapping[str, Any]  # those that Spark does not keep

    def records(self, given: pl.DataFrame, line: int | None) -> pl.DataFrame:
        pairs = zip(self.titles, given, strict=True)
        return pl.DataFrame([each.cast(self.types.get(title, each.dtype)) for title, each in pairs])

    def draft(self, records: pl.DataFrame) -> Draft:
        return draft_of_series(self.name, zip(self.titles, records, strict=True))


Reader = TextReader | ParquetReader


class Parsed(NamedTuple):
    values: Floats  # NaN for all but plain numbers
    words: Rows  # the cells that are neither numbers nor gaps
    dressed: Rows  # numbers whose value depends on the rest of the column, such as $1,200


def parsed(cells: Cells, mark: str) -> Parsed:
    words = dressed = np.empty(0, np.intp)
    if isinstance(cells, pl.Series):
        text = trimmed(cells)
        plain = plain_numbers(text, mark)
        if plain.null_count():
            others = plain.is_null().arg_true()
            others = others.filter(~is_gap(text.gather(others)))
            if len(others):
                rows, is_number = others.to_numpy(), read_numerals(text.gather(others)).number
                words, dressed = rows[~is_number], rows[is_number]
        cells = plain.to_numpy()
    return Parsed(np.where(np.isfinite(cells), cells, np.nan), words, dressed)
