"""Facts about the columns of numbers, gathered from all the rows."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells
from kmeans_gui.data.scaling import Spread, is_constant
from kmeans_gui.data.spark.readers import (
    Parsed,
    Reader,
    TextReader,
    dialect_of,
    differently,
    parsed,
)
from kmeans_gui.data.spark.scan import Part
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.data.totals import SAYS_TOTAL
from kmeans_gui.data.wording import EXAMPLES, quoted

KEEP_TOTALS = "If it is data, keep totals (--keep-totals); otherwise take it out."


@dataclass(frozen=True)
class Numbers:
    """How many there are, and their spread."""

    count: int = 0
    spread: Spread = Spread(math.inf, -math.inf, 0.0, 0.0)  # noqa: RUF009 (immutable)

    @classmethod
    def of(cls, values: Floats) -> Self:
        numbers = values[~np.isnan(values)]
        return cls(len(numbers), Spread.of(numbers)) if len(numbers) else cls()

    def __add__(self, other: "Numbers") -> "Numbers":
        """After Chan, Golub and LeVeque (1979), with no square that could overflow."""
        if not (self.count and other.count):
            return self if self.count else other
        a, b, count = self.spread, other.spread, self.count + other.count
        own, share, gap = self.count / count, other.count / count, b.mean - a.mean
        parts = a.deviation * own**0.5, b.deviation * share**0.5, gap * (own * share) ** 0.5
        low, high = min(a.low, b.low), max(a.high, b.high)
        if is_constant(low, high):
            return Numbers(count, Spread(low, low, low, 0.0))
        return Numbers(count, Spread(low, high, a.mean + gap * share, math.hypot(*parts)))


@dataclass(frozen=True)
class Examples:
    """How many rows are of some kind, and the first few, each with a cell."""

    count: int = 0
    first: tuple[tuple[int, str], ...] = ()

    @classmethod
    def of(cls, rows: Rows, offset: int, cells: Cells | None = None) -> Self:
        few = rows[:EXAMPLES].tolist()
        return cls(len(rows), tuple((offset + n, "" if cells is None else cells[n]) for n in few))

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            self.count + other.count, tuple(sorted(self.first + other.first)[:EXAMPLES])
        )


@dataclass(frozen=True)
class Facts:
    numbers: Numbers = Numbers()
    is_whole: bool = True
    words: Examples = Examples()
    dressed: Examples = Examples()

    def __add__(self, other: "Facts") -> "Facts":
        return Facts(
            self.numbers + other.numbers,
            self.is_whole and other.is_whole,
            self.words + other.words,
            self.dressed + other.dressed,
        )


@dataclass(frozen=True)
class Columns:
    """Some columns of numbers, by their positions among a row's cells."""

    reader: Reader
    positions: tuple[int, ...]
    mark: str
    width: int  # of a row

    def cells(self, part: Part) -> Sequence[Cells]:
        columns = self.reader.draft(part.records).columns
        if len(columns) != self.width:
            raise differently(self.reader.name, "its lists of numbers differ in length")
        return [columns[at] for at in self.positions]

    def values(self, part: Part) -> Floats:
        return np.column_stack([parsed(cells, self.mark).values for cells in self.cells(part)])

    def facts(self, is_judged: bool, parts: Iterable[Part]) -> list[Facts]:
        """Unless the local reader has judged all the rows, those that it might skip are refused."""
        facts = [Facts()] * len(self.positions)
        for part in parts:
            columns = self.cells(part)
            found = [parsed(cells, self.mark) for cells in columns]
            if isinstance(self.reader, TextReader) and not is_judged:
                _check_rows(self.reader, part, found)
            for at, (cells, (values, words, dressed)) in enumerate(
                zip(columns, found, strict=True)
            ):
                is_whole = not (values > np.floor(values)).any()
                examples = (Examples.of(rows, part.first, cells) for rows in (words, dressed))
                facts[at] += Facts(Numbers.of(values), is_whole, *examples)
        return facts


def _check_rows(reader: TextReader, part: Part, found: list[Parsed]) -> None:
    lines = part.records.to_series()
    for row in reduce(np.intersect1d, [each.words for each in found])[:1].tolist():
        if len(found) > 1 or (reader.names and lines[row].startswith(reader.names[0])):
            cause = f"row {part.first + row + 1:,} is a header or a note, {quoted(lines[row])}"
            raise differently(reader.name, cause)
    if not reader.reading.keep_totals:
        # One search of the whole line clears nearly every row.
        words = lines.str.replace_many([dialect_of(reader.reading).separator, '"'], [" ", " "])
        suspects: pl.Series = words.str.contains(SAYS_TOTAL).arg_true()
        for row in suspects[:1]:
            cause = f"row {part.first + row + 1:,} may be a total, {quoted(lines[row])}"
            raise differently(reader.name, cause, KEEP_TOTALS)
