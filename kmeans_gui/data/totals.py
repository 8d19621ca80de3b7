"""Rows that sum up other rows: totals at either end of a table, and subtotals inside it."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells, Draft
from kmeans_gui.data.head import TEXT, Head
from kmeans_gui.data.layout import quote_row
from kmeans_gui.data.numerals import read_numerals
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Floats, Rows
from kmeans_gui.data.wording import EXAMPLES, counted, listed

FEWEST_SUMMED = 5  # With fewer rows, one can be the sum of the others by chance.
NEIGHBOURS = 60
MOST_CHECKED = 8  # Columns enough to tell a subtotal by.
ROUNDING = 5e-4
TOTAL = (
    r"totals?|sum|summe|somme|gesamt(?:summe|ergebnis)?|insgesamt|totale|totaal|suma|razem"
    r"|итого|всего|合计|总计|合計|합계"
)
SUMMARY = re.compile(
    rf"(?i)\W*(?:(?:grand |overall |column )?(?:{TOTAL})(?: général| general| \(.*\))?"
    r"|average|avg|mean|median|mittelwert|moyenne|std(?:\.? ?dev)?|stdev|min(?:imum)?|max(?:imum)?"
    r")\W*"
)
SUBTOTAL = r"sub[- ]?totals?|zwischensumme|sous-total|小计|小計|소계"
SAYS_TOTAL = rf"(?i)(?:^|[ (])(?:{TOTAL}|{SUBTOTAL}|ergebnis)(?:[ :)]|$)"
NAMES_TOO = re.compile(r"(?i)\W*(?:min|max)\W*")
# These count only below a sure label: SD is also South Dakota.
STATISTIC = re.compile(
    r"(?i)\W*(?:standard (?:deviation|error)|st\.? ?dev|std\.? ?err(?:or)?|sem|var(?:iance)?|count"
    r"|range|mode|iqr|[257][05]%|s\.?d|s\.?e|cv|n)\W*"
)


def without_totals(draft: Draft, numeric: Bools, options: ReadOptions) -> Draft:
    if len(inside := _subtotals(draft, numeric)):
        places = listed([draft.where(row, row) for row in inside[:EXAMPLES]], len(inside))
        count = counted(len(inside), "subtotal")
        draft = _skipping(draft, inside, f"{count} ({places})", count, options)
    if draft.rows > 2:
        rows, why = _at_an_end(draft, numeric)
        if len(rows):
            place = draft.where(rows[0], rows[-1])
            draft = _skipping(draft, rows, f"{place}, since {why}", place, options)
    return draft


def _skipping(draft: Draft, rows: Rows, said: str, short: str, options: ReadOptions) -> Draft:
    note = (
        f"Skipped {said}: {quote_row(draft.look(rows[:1]).rows[0])}. "
        "If it is data, keep totals (--keep-totals)."
    )
    other = Alternative(f"Read {short} as data", replace(options, keep_totals=True))
    offered = any(one.options == other.options for one in draft.alternatives)
    keep = np.ones(draft.rows, bool)
    keep[rows] = False
    return draft.keeping(keep).told([note], [] if offered else [other])


def _subtotals(draft: Draft, numeric: Bools) -> Rows:
    """Rows called subtotals, and rows such as "North total" that do sum the run beside them."""
    labelled, certain = np.zeros((2, draft.rows), bool)
    for column in draft.columns:
        if isinstance(column, pl.Series):
            rows = column.str.contains(SAYS_TOTAL).arg_true().to_numpy()
            labelled[rows] = True
            certain[rows] |= column.gather(rows).str.contains(f"(?i){SUBTOTAL}").to_numpy()
    rows = np.flatnonzero(labelled)
    if not labelled[1:-1].any() or 2 * len(rows) > draft.rows:
        return rows[:0]

    # Votes that each row sums the run above it, and the run below it.
    votes, adds_up = np.zeros((2, len(rows)), np.intp), False
    for position in np.flatnonzero(numeric)[-MOST_CHECKED:]:
        values = _rough_numbers(draft.columns[position])
        parts = np.append(0, np.where(labelled | ~np.isfinite(values), 0, values))
        with np.errstate(over="ignore", invalid="ignore"):
            runs = np.add.reduceat(parts, np.append(0, rows + 1))
            sums = np.isclose([runs[:-1], runs[1:]], values[rows], rtol=ROUNDING, atol=0)
        adds_up |= bool(sums[:, certain[rows]].all(1).any())
        # A match counts double: years, prices and shares stand beside sums without adding up.
        votes += np.where(sums, 2, -1) * (np.abs(values[rows]) > 0)
    summed = (votes > 0).any(0)
    is_common = (certain[1:] & certain[:-1]).any() or 4 * np.count_nonzero(certain) > draft.rows
    if is_common and not (adds_up or (summed & certain[rows]).any()):
        certain[:] = False  # none adds up, so it is a category, as in surgery
    if np.count_nonzero(summed) < 2 and not certain.any():
        return rows[:0]
    found = summed | certain[rows]
    # A total of subtotals stands right beside one of them.
    return rows[found | np.isin(rows, [rows[found] - 1, rows[found] + 1])]


def _at_an_end(draft: Draft, numeric: Bools) -> tuple[Rows, str]:
    labels: list[str] = []
    if not draft.bare:
        look = draft.look(draft.tail())
        while len(labels) < len(look.rows) - 1 and (label := _label(draft, look, -1 - len(labels))):
            labels.append(label)
    while labels and not SUMMARY.fullmatch(labels[-1]) and labels[-1] != "count":  # as in pandas
        labels.pop()
    if any(SUMMARY.fullmatch(label) and not NAMES_TOO.fullmatch(label) for label in labels):
        rows = np.arange(draft.rows - len(labels), draft.rows)
        return rows, "it is labelled as a summary of the others"
    # Statistics offices put the total first.
    ends = [row for row in (draft.rows - 1, 0) if _sums_the_rest(draft, numeric, row)]
    return np.array(ends[:1], np.intp), "it is the sum of the others"


def _label(draft: Draft, look: Head, at: int) -> str | None:
    """A word such as "Total" that leads its row, and is not one of its column's categories."""
    cells = look.rows[at]
    position = 0 if cells[0].endswith("%") else int(np.argmax(look.kinds[at] == TEXT))
    label, column = cells[position], draft.columns[position]
    if not (SUMMARY.fullmatch(label) or STATISTIC.fullmatch(label)):
        return None
    return label if isinstance(column, pl.Series) and (column == label).sum() == 1 else None


def _sums_the_rest(draft: Draft, numeric: Bools, row: int) -> bool:
    marked = False
    if not draft.bare:
        # A total is marked by its label, or by lacking the name that the row beside it has.
        look = draft.look(np.array([row, abs(row - 1)]))
        named = look.count(TEXT, ~numeric) > 0
        marked = bool(named[1] and not named[0]) or any(map(SUMMARY.fullmatch, look.rows[0]))
    if draft.rows <= FEWEST_SUMMED and not marked:
        return False
    sums = misses = 0
    for position in np.flatnonzero(numeric).tolist():
        column = draft.columns[position]
        near = _rough_numbers(column[:NEIGHBOURS] if row == 0 else column[-NEIGHBOURS:][::-1])
        if not np.isfinite(near[0]):
            continue
        if _is_sum(column, near, marked):
            sums += 1
        elif (misses := misses + 1) > 1 + sums:
            return False
    return sums >= (1 if marked else 2) and sums > 2 * misses


def _is_sum(column: Cells, near: Floats, marked: bool) -> bool:
    """An unmarked total must stand out from its neighbours, which spares most files the sum."""
    if not near[0] or not (marked or abs(near[0]) > np.fmax.reduce(np.abs(near[1:]))):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        total = np.nansum(_rough_numbers(column))
        return bool(np.isclose(total, 2 * near[0], rtol=ROUNDING, atol=0))


def _rough_numbers(column: Cells) -> Floats:
    if not isinstance(column, pl.Series):
        return column
    numerals = read_numerals(column)
    commas = numerals.only_with(",").sum() > numerals.only_with(".").sum()
    return numerals.comma if commas else numerals.point
