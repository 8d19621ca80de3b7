"""Whether 1,234 and 1.234 are above a thousand or below two, and saying so when in doubt."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.data.draft import Draft
from kmeans_gui.data.options import DECIMALS, ReadOptions
from kmeans_gui.data.table import Alternative, Floats
from kmeans_gui.data.text_column import SAMPLE, SpeltNumbers
from kmeans_gui.data.wording import listed_names, quoted

OTHER = {".": ",", ",": "."}


@dataclass(frozen=True)
class Marks:
    usual: str
    by_column: dict[int, str]
    notes: list[str]
    alternatives: list[Alternative]


def choose_marks(
    draft: Draft, names: list[str], spelt: Mapping[int, SpeltNumbers], options: ReadOptions
) -> Marks:
    """The user decides; else a column's own cells; else the other columns; else the separator."""
    proved = {column.own_mark for column in spelt.values()} - {None}
    parsed = (cells for cells in draft.columns if isinstance(cells, np.ndarray))
    if draft.mark == "," or any(map(_has_fractions, parsed)):
        proved.add(draft.mark or ".")
    shared = next(iter(proved)) if len(proved) == 1 else None

    marks: dict[int, str] = {}
    doubts: dict[tuple[str, str], list[int]] = {}
    contrary = []
    for position, column in spelt.items():
        mark, why = options.decimal, ""
        if mark and column.own_mark and not column.proof[mark]:
            mark = column.own_mark
            contrary.append(names[position])
        if mark is None and len(column.ambiguous):
            mark, why = _for_column(draft, column, shared)
        marks[position] = mark or column.own_mark or shared or "."
        if why:
            doubts.setdefault((marks[position], why), []).append(position)

    notes, alternatives = [], []
    if contrary and options.decimal:
        notes.append(
            f"The cells of {listed_names(contrary)} only make sense with a decimal "
            f"{DECIMALS[OTHER[options.decimal]]}, and were read with one."
        )
    for (mark, why), positions in doubts.items():
        column, other = spelt[positions[0]], OTHER[mark]
        cell = draft.written(positions[0], column.ambiguous[:1])[0]
        worth = {".": column.values[column.ambiguous[0]], ",": column.with_comma[0]}
        notes.append(
            f"Read {quoted(cell)} in {listed_names([names[at] for at in positions], 3)} as "
            f"{worth[mark]:g}, since {why}. If it means {worth[other]:g}, set the decimal mark "
            f"to {DECIMALS[other]} (--decimal {DECIMALS[other]})."
        )
        label = f"Read {quoted(cell)} as {worth[other]:g}"
        alternatives.append(Alternative(label, replace(options, decimal=other)))
    usual = options.decimal or shared or ("," if "," in marks.values() else ".")
    if not options.decimal and draft.respells and any(mark == "." for mark, _ in doubts):
        usual = "."  # so that reading again with this mark gives the same numbers
    return Marks(usual, marks, notes, alternatives)


def _for_column(draft: Draft, column: SpeltNumbers, shared: str | None) -> tuple[str, str]:
    """The mark, and the reason for it if the user should check."""
    if column.own_mark:
        mixed = all(column.proof.values())
        why = f"most of the column has decimal {DECIMALS[column.own_mark]}s"
        return column.own_mark, why if mixed else ""
    has_comma = abs(column.values[column.ambiguous[0]]) > abs(column.with_comma[0])
    if draft.respells and shared == "," and not has_comma:
        return ".", "numbers in such a file have decimal points"
    if shared:
        # A mark taken for thousands can be a surprise, as can decimal commas between commas.
        surprise = has_comma == (shared == ".") or shared == draft.reading.separator
        return shared, f"other columns have decimal {DECIMALS[shared]}s" if surprise else ""
    semicolons = draft.reading.separator == ";"
    if has_comma and semicolons:
        return ",", "semicolons between cells suggest decimal commas"
    if has_comma:
        return ".", "nothing in the file suggests decimal commas"
    # Measurements to three places are common; whole numbers among them hint at thousands.
    some_whole = len(column.ambiguous) < np.count_nonzero(~np.isnan(column.values))
    doubtful = semicolons or (some_whole and draft.reading.separator == "\t")
    return ".", "nothing in the file suggests decimal commas" if doubtful else ""


def _has_fractions(values: Floats) -> bool:
    return bool((values[:SAMPLE] > np.floor(values[:SAMPLE])).any())
