"""Where a table ends: notes and a second table below it, repeated headers, and totals."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Draft, padded
from kmeans_gui.data.head import NUMBER, TEXT
from kmeans_gui.data.layout import quote_row
from kmeans_gui.data.numerals import read_numerals, trimmed
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Rows
from kmeans_gui.data.totals import without_totals
from kmeans_gui.data.wording import counted

REMARK = re.compile(r"(?i)\s*(?:[*†©(]|(?:source|note|quelle)s?\b|[^:]*:(?: |$)|(?:\S++\s++){6})")


def trim_footer(draft: Draft, numeric: Bools, blanks: Rows, options: ReadOptions) -> Draft:
    """Drop the rows that are not data. `blanks` holds the numbers of the blank lines."""
    draft = _without_repeated_headers(draft, numeric)
    draft = _without_second_table(draft, numeric, blanks, options)
    draft = _without_notes(draft, numeric, blanks)
    if options.keep_totals or draft.rows <= 2:
        return draft
    return without_totals(draft, numeric, options)


def _without_repeated_headers(draft: Draft, numeric: Bools) -> Draft:
    """Files joined end to end bring their headers with them."""
    names = padded(draft.names, len(draft.columns))
    given, values = np.array(names) != "", read_numerals(pl.Series(names)).point
    worded = given & np.isnan(values)
    # Under a header of years, only its words over the other columns tell it from a row.
    is_numeric = np.isin(np.arange(len(names)), np.flatnonzero(numeric))
    compared = given & is_numeric if (worded & is_numeric).any() else given
    repeat = np.full(draft.rows, worded.any() and is_numeric.any())
    for at in sorted(np.flatnonzero(compared).tolist(), key=lambda at: not worded[at]):
        if not repeat.any():
            return draft
        column = draft.columns[at]
        if isinstance(column, pl.Series):
            repeat &= (trimmed(column) == names[at]).to_numpy()
        else:
            repeat &= not worded[at] and column == values[at]
    if not repeat.any():
        return draft
    first = int(repeat.argmax())
    note = f"Skipped {counted(repeat.sum(), 'repeat')} of the header, from "
    return draft.keeping(~repeat).told([f"{note}{draft.where(first, first)}."])


def _without_second_table(
    draft: Draft, numeric: Bools, blanks: Rows, options: ReadOptions
) -> Draft:
    rows, found = draft.rows_on(blanks + 1)
    breaks = rows[found & (rows > 0)][: draft.few]
    if not len(breaks):
        return draft
    # A title may stand between the blank line and the next header.
    rows = np.unique(np.minimum([*breaks, *(breaks + 1)], draft.rows - 1))
    look = draft.look(rows)
    words, numbers = look.count(TEXT, numeric), look.count(NUMBER, numeric)
    corner = draft.names[0] if draft.names and not numeric[0] else ""
    has_corner = np.array([bool(corner) and cells[0].strip() == corner for cells in look.rows])
    heads = ((words > 0) & (numbers == 0)) | has_corner
    for at in np.flatnonzero(heads & (look.filled > 1)).tolist():
        row = rows[at]
        if row + 1 == draft.rows or not (draft.look(rows[[at]] + 1).kinds == NUMBER).any():
            continue
        if row not in breaks and numbers[at - 1]:
            continue
        end, line = breaks[breaks <= row][-1], look.lines[at]
        place = draft.where(row, row)
        note = (
            f"Another table starts at {place} and was not read: {quote_row(look.rows[at])}. "
            f"To read it, set the header row to {line} (--header {line})."
        )
        other = Alternative(f"Read the table at {place}", replace(options, header=line))
        return draft.keeping(np.arange(draft.rows) < end).told([note], [other])
    return draft


def _without_notes(draft: Draft, numeric: Bools, blanks: Rows) -> Draft:
    rows = draft.tail()
    if not len(rows) or not numeric.any() or draft.bare:
        return draft
    look = draft.look(rows, blanks)
    words, numbers = look.count(TEXT, numeric), look.count(NUMBER, numeric)
    usual = max(look.filled.max(), draft.look(np.array([0])).filled[0])
    end, numbers_below = None, False
    for at in reversed(range(len(rows))):
        worded = np.flatnonzero(look.kinds[at] == TEXT)
        sparse = look.filled[at] < usual
        remark = len(worded) and REMARK.match(look.rows[at][worded[0]])
        detail = len(worded) and sparse and look.filled[at] <= 2  # Such as "Rows, 167".
        if numbers[at] > words[at] and not detail:
            break
        numbers_below |= bool(numbers[at] > words[at] or (numbers[at] and not remark))
        # A name with nothing but gaps beside it is a row, unless it is set apart.
        apart = look.spaced[at] and len(worded) and (sparse or remark or not numbers[at])
        if apart or (not numbers_below and (remark or (words[at] and sparse))):
            end, numbers_below = at, False
    if end is None:
        return draft
    place = draft.where(rows[end], draft.rows - 1)
    note = f"Skipped {place} below the table: {quote_row(look.rows[end])}."
    return draft.keeping(np.arange(draft.rows) < rows[end]).told([note])
