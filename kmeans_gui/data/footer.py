"""Where a table ends: notes and a second table below it, repeated headers, and totals."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells, Draft
from kmeans_gui.data.head import NUMBER, TEXT, Head
from kmeans_gui.data.layout import quote_row
from kmeans_gui.data.numerals import read_numerals, trimmed
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Floats, Rows, line_word
from kmeans_gui.data.wording import counted, span

TAIL_ROWS = 60
TAIL_CELLS = 20_000
FEWEST_SUMMED = 5  # With fewer rows, one can be the sum of the others by chance.
SUMMARY = re.compile(
    r"(?i)\W*(?:(?:grand |overall |column )?totals?(?: général| general| \(.*\))?|sum|summe|somme"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|totale|totaal|suma|razem|итого|всего|合计|总计|合計|합계"
    r"|average|avg|mean|median|mittelwert|moyenne|std(?:\.? ?dev)?|stdev|min(?:imum)?|max(?:imum)?"
    r")\W*"
)
NAMES_TOO = re.compile(r"(?i)\W*(?:min|max)\W*")
REMARK = re.compile(r"(?i)\s*(?:[*†©(]|(?:source|note|quelle)s?\b|[^:]*:(?: |$)|(?:\S++\s++){6})")


def trim_footer(draft: Draft, numeric: Bools, blanks: Rows, options: ReadOptions) -> Draft:
    """Drop the rows that are not data. `blanks` holds the numbers of the blank lines."""
    draft = _without_repeated_headers(draft, numeric)
    draft = _without_second_table(draft, numeric, blanks, options)
    draft = _without_notes(draft, numeric, blanks)
    if not options.keep_totals and draft.rows > 2:
        draft = _without_totals(draft, numeric, options)
    return draft


def _lines(draft: Draft) -> Rows:
    assert draft.lines is not None
    return draft.lines


def _look(draft: Draft, rows: Rows, blanks: Rows | None = None) -> Head:
    columns = [draft.written(position, rows) for position in range(len(draft.columns))]
    lines = _lines(draft)[rows]
    spaced = np.isin(lines - 1, [] if blanks is None else blanks)
    return Head(list(zip(*columns, strict=True)), lines.tolist(), spaced.tolist())


def _few(draft: Draft) -> int:
    return max(6, min(TAIL_ROWS, TAIL_CELLS // len(draft.columns)))


def _tail(draft: Draft) -> Rows:
    return np.arange(max(1, draft.rows - _few(draft)), draft.rows)


def _where(draft: Draft, first: int, last: int) -> str:
    return span(line_word(draft.sheets), _lines(draft)[first], _lines(draft)[last])


def _without_repeated_headers(draft: Draft, numeric: Bools) -> Draft:
    """Files joined end to end bring their headers with them."""
    named = [
        (name, column)
        for name, column, wanted in zip(draft.names or (), draft.columns, numeric, strict=False)
        if wanted and name
    ]
    repeat = np.full(draft.rows, bool(named))
    for name, column in named:
        if not isinstance(column, pl.Series) or not repeat.any():
            return draft
        repeat &= (trimmed(column) == name).to_numpy()
    if not repeat.any() or read_numerals(pl.Series([name for name, _ in named])).number.all():
        return draft
    first = int(repeat.argmax())
    note = f"Skipped {counted(repeat.sum(), 'repeat')} of the header, from "
    return draft.keeping(~repeat).told([f"{note}{_where(draft, first, first)}."])


def _without_second_table(
    draft: Draft, numeric: Bools, blanks: Rows, options: ReadOptions
) -> Draft:
    breaks = np.flatnonzero(np.isin(_lines(draft)[1:] - 1, blanks))[: _few(draft)] + 1
    if not len(breaks):
        return draft
    # A title may stand between the blank line and the next header.
    rows = np.unique(np.minimum([*breaks, *(breaks + 1)], draft.rows - 1))
    look = _look(draft, rows)
    words, numbers = look.count(TEXT, numeric), look.count(NUMBER, numeric)
    for at in np.flatnonzero((words > 0) & (numbers == 0) & (look.filled > 1)).tolist():
        row = rows[at]
        if row + 1 == draft.rows or not (_look(draft, rows[[at]] + 1).kinds == NUMBER).any():
            continue
        if row not in breaks and numbers[at - 1]:
            continue
        end, line = breaks[breaks <= row][-1], look.lines[at]
        place = _where(draft, row, row)
        note = (
            f"Another table starts at {place} and was not read: {quote_row(look.rows[at])}. "
            f"To read it, set the header row to {line} (--header {line})."
        )
        other = Alternative(f"Read the table at {place}", replace(options, header=line))
        return draft.keeping(np.arange(draft.rows) < end).told([note], [other])
    return draft


def _without_notes(draft: Draft, numeric: Bools, blanks: Rows) -> Draft:
    rows = _tail(draft)
    if not len(rows) or not numeric.any():
        return draft
    look = _look(draft, rows, blanks)
    words, numbers = look.count(TEXT, numeric), look.count(NUMBER, numeric)
    usual = max(look.filled.max(), _look(draft, np.array([0])).filled[0])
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
    place = _where(draft, rows[end], draft.rows - 1)
    note = f"Skipped {place} below the table: {quote_row(look.rows[end])}."
    return draft.keeping(np.arange(draft.rows) < rows[end]).told([note])


def _without_totals(draft: Draft, numeric: Bools, options: ReadOptions) -> Draft:
    keep = np.ones(draft.rows, bool)
    rows = _tail(draft)
    look = _look(draft, rows)
    labels: list[str] = []
    while len(labels) < len(rows) - 1 and (label := _summary_label(draft, look, -1 - len(labels))):
        labels.append(label)
    if not all(map(NAMES_TOO.fullmatch, labels)):
        keep[-len(labels) :] = False
        why = "it is labelled as a summary of the others"
    else:
        why = "it is the sum of the others"
        # Statistics offices put the total first.
        ends = (row for row in (draft.rows - 1, 0) if _sums_the_rest(draft, numeric, row))
        if (row := next(ends, None)) is None:
            return draft
        keep[row] = False
    first, last = np.flatnonzero(~keep)[[0, -1]]
    place = _where(draft, first, last)
    note = (
        f"Skipped {place}, since {why}: {quote_row(_look(draft, np.array([first])).rows[0])}. "
        "If it is data, keep totals (--keep-totals)."
    )
    other = Alternative(f"Read {place} as data", replace(options, keep_totals=True))
    return draft.keeping(keep).told([note], [other])


def _summary_label(draft: Draft, look: Head, at: int) -> str | None:
    """A word such as "Total" that leads its row, and is not one of its column's categories."""
    worded = np.flatnonzero(look.kinds[at] == TEXT)
    if not len(worded) or not SUMMARY.fullmatch(label := look.rows[at][worded[0]]):
        return None
    column = draft.columns[worded[0]]
    return label if isinstance(column, pl.Series) and (column == label).sum() == 1 else None


def _sums_the_rest(draft: Draft, numeric: Bools, row: int) -> bool:
    look = _look(draft, np.array([row]))
    # A total is marked by its label, or by lacking the name that the row beside it has.
    named = _look(draft, np.array([row, abs(row - 1)])).count(TEXT, ~numeric) > 0
    marked = bool(named[1] and not named[0]) or any(map(SUMMARY.fullmatch, look.rows[0]))
    if draft.rows <= FEWEST_SUMMED and not marked:
        return False
    sums = misses = 0
    for position in np.flatnonzero(numeric & (look.kinds[0] == NUMBER)).tolist():
        if _is_sum(draft.columns[position], row, marked):
            sums += 1
        elif (misses := misses + 1) > 1 + sums:
            return False
    return sums >= (1 if marked else 2) and sums > 2 * misses


def _is_sum(column: Cells, row: int, marked: bool) -> bool:
    """An unmarked total must stand out from its neighbours, which spares most files the sum."""
    near = _rough_numbers(column[:TAIL_ROWS] if row == 0 else column[-TAIL_ROWS:][::-1])
    if not near[0] or not (marked or abs(near[0]) > np.fmax.reduce(np.abs(near[1:]))):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        return bool(np.isclose(np.nansum(_rough_numbers(column)), 2 * near[0], rtol=5e-4, atol=0))


def _rough_numbers(column: Cells) -> Floats:
    if not isinstance(column, pl.Series):
        return column
    numerals = read_numerals(column)
    commas = numerals.only_with(",").sum() > numerals.only_with(".").sum()
    return numerals.comma if commas else numerals.point
