"""A column of text that may spell numbers: its decimal mark, its unit and its odd cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_gui.data.numerals import CURRENCY, DATE, Numerals, is_gap, read_numerals, trimmed
from kmeans_gui.data.table import Bools, Floats, Kind, Rows

SAMPLE = 1000
SLICE = 250_000
FEWEST_NUMBERS = 0.25  # A sample with a smaller share of numbers is not worth reading in full.
MOSTLY_DATES = 0.8


@dataclass(frozen=True, eq=False)
class Words:
    """A column that does not hold numbers."""

    kind: Kind
    gaps: int
    what: str


@dataclass(frozen=True, eq=False)
class SpeltNumbers:
    values: Floats
    """Read with a decimal point wherever a cell allows it."""
    ambiguous: Rows
    with_comma: Floats
    """What the ambiguous cells are worth if the mark is a comma."""
    proof: dict[str, int]
    """How many cells can only be read with each mark."""
    first_proof: dict[str, int]
    unit: str
    odd: Rows
    """The cells that are neither numbers nor gaps."""

    @property
    def own_mark(self) -> str | None:
        points, commas = self.proof["."], self.proof[","]
        return None if points == commas else "." if points > commas else ","

    def read_with(self, mark: str) -> Floats:
        if mark == ",":
            self.values[self.ambiguous] = self.with_comma
        return self.values


def read_text_column(cells: pl.Series, tick: Callable[[], None]) -> Words | SpeltNumbers:
    """`tick` is called between slices of the work, so that it can be cancelled."""
    text = trimmed(cells)
    filled = text.filter(~is_gap(text))
    gaps = len(text) - len(filled)
    if filled.is_empty():
        return Words("text", gaps, "empty")
    sample = filled.gather_every(len(filled) // SAMPLE + 1)
    if sample.str.contains(DATE).sum() >= MOSTLY_DATES * len(sample):
        return Words("date", gaps, "dates")
    if len(filled) > SAMPLE and read_numerals(sample).number.mean() < FEWEST_NUMBERS:
        return Words("text", gaps, "text")

    numerals = _in_slices(text, tick)
    spelt = numerals.number
    unit, alike = _common_unit(numerals)
    number = spelt & alike
    odd = np.flatnonzero(~number & ~numerals.gap)
    if np.count_nonzero(number) < max(1, len(odd)):
        mixed = 2 * np.count_nonzero(spelt) > len(filled)
        return Words("text", gaps, "numbers in different units" if mixed else "text")
    values = np.where(np.isnan(numerals.point), numerals.comma, numerals.point)
    values[odd] = np.nan
    ambiguous = np.flatnonzero(numerals.ambiguous & number)
    proofs = {mark: numerals.only_with(mark) & number for mark in ".,"}
    return SpeltNumbers(
        values,
        ambiguous,
        numerals.comma[ambiguous],
        {mark: int(np.count_nonzero(cells)) for mark, cells in proofs.items()},
        {mark: int(cells.argmax()) for mark, cells in proofs.items()},
        unit,
        odd,
    )


def _in_slices(text: pl.Series, tick: Callable[[], None]) -> Numerals:
    parts = []
    for start in range(0, len(text), SLICE):
        tick()
        parts.append(read_numerals(text.slice(start, SLICE)))
    unit = None
    if any(part.unit is not None for part in parts):
        bare = pl.Series([""])
        unit = pl.concat(
            bare.new_from_index(0, len(part.gap)) if part.unit is None else part.unit.alias("")
            for part in parts
        )
    return Numerals(
        np.concatenate([part.point for part in parts]),
        np.concatenate([part.comma for part in parts]),
        np.concatenate([part.gap for part in parts]),
        unit,
    )


def _common_unit(numerals: Numerals) -> tuple[str, Bools]:
    """The column's unit, and the cells that share it: 900 beside 1.2k is not a like number."""
    number = numerals.number
    if numerals.unit is None or not number.any():
        return "", number
    counts = numerals.unit.filter(number).alias("unit").value_counts()
    ranked = counts.sort(["count", "unit"], descending=[True, False])["unit"]
    usual = ranked[0]
    accepted = [usual]
    # An amount is the same with or without its currency sign, and so is a zero in any unit.
    currency = ranked.filter(ranked.str.contains(CURRENCY)).head(1).to_list()
    if currency and usual in ("", *currency):
        usual, accepted = currency[0], ["", *currency]
    bare_zero = (numerals.point == 0) & (numerals.unit == "").to_numpy()
    return usual, numerals.unit.is_in(accepted).to_numpy() | bare_zero
