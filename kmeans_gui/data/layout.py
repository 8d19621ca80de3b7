"""Where a table starts: which row names its columns, and which rows above it are titles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from kmeans_gui.data.head import EMPTY, GAP, NUMBER, TEXT, Head
from kmeans_gui.data.numerals import PADDING, read_numerals
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Alternative, Bools, Floats
from kmeans_gui.data.wording import quoted, span

LONGEST_PREAMBLE = 10  # Rows that look like data, yet may be details above the real header.
YEARS = (1800, 2100)
LONG_SERIES = 5
LOOSE_NUMBER = re.compile(r"(?<![\w(])[0-9]")
UNDETECTED = re.compile(r"(?i)\s*(?:[<>≤≥]=? ?(?:[0-9.,]+|lo[dq])|nd|bdl|bql|lo[dq])\s*")
UNIT = re.compile(
    r"(?i)[(\[].*[)\]]|[%°$€£-].{0,3}|\S{1,5}/\S{1,5}|[kmcµ]?(?:g|m|l|s|w|hz|pa)[23²³]?"
    r"|units?|years?|days?|min|count|percent|usd|eur|deg\w*|"
)


@dataclass(frozen=True)
class Layout:
    header: int | None
    """The row of the head that names the columns."""
    start: int
    """The row of the head at which the data starts."""
    doubt: str = ""
    """Why the first row was taken as it was, when it could be either names or data."""


def find_layout(head: Head, header: int | None) -> Layout:
    """`header` is the user's choice: 0 for none, or a line, with which the head then begins."""
    if header:
        return Layout(0, _past_units(head, 1))
    if not head.numeric.any():
        first = int(np.argmax(head.lengths >= head.width))
        return Layout(None, first) if header == 0 else Layout(first, first + 1)
    found = _by_words(head)
    if header == 0:
        return Layout(None, found.start if found.header is None else found.header)
    # Group names repeated over a row of years make a header of two rows.
    if found.header is None or len(_distinct(head.rows[found.header])) < head.filled[found.header]:
        return _by_numbers(head, found)
    if head.count(NUMBER)[found.header]:
        return replace(found, doubt="it has words above columns of numbers")
    return found


def column_names(head: Head, layout: Layout) -> list[str] | None:
    if layout.header is None:
        return None
    names = [" ".join(cell.strip(PADDING).split()) for cell in head.rows[layout.header]]
    if all(len(name) > 2 and name[0] == name[-1] == "'" for name in names):
        names = [name[1:-1] for name in names]
    return ["", *names] if _has_row_names(head, layout) else names


def explain_layout(
    head: Head, layout: Layout, options: ReadOptions, noun: str
) -> tuple[list[str], list[Alternative]]:
    """Notes on the rows skipped and on a doubtful header, and the other way to read that."""
    notes, alternatives = [], []
    top = layout.start if layout.header is None else layout.header
    for first, stop, where in (0, top, "above the table"), (top + 1, layout.start, "of the header"):
        if first < stop:
            lines = span(noun, head.lines[first], head.lines[stop - 1])
            notes.append(f"Skipped {lines} {where}: {quote_row(head.rows[first])}.")
    if _has_row_names(head, layout):
        notes.append("The header is one name short, so the first column is taken as row names.")
    if layout.doubt:
        line = head.lines[top]
        taken, other = ("data", line) if layout.header is None else ("the header", 0)
        notes.append(
            f"Took {noun} {line:,} as {taken}, since {layout.doubt}. "
            f"If that is wrong, set the header row to {other} (--header {other})."
        )
        label = f"Read {noun} {line:,} as {'the header' if other else 'data'}"
        alternatives.append(Alternative(label, replace(options, header=other)))
    return notes, alternatives


def quote_row(row: Sequence[str]) -> str:
    return quoted(" ".join(cell for cell in row[:30] if cell))


def _naming(head: Head) -> Bools:
    """The rows with words where the table has numbers."""
    words = head.count(TEXT)
    return (words > 0) & (words >= head.count(NUMBER))


def _cornered(head: Head) -> Bools:
    """Leading rows with a word over every column but the first, as pandas and R head an index."""
    words = (head.kinds[:, 1:] == TEXT).sum(1)
    leading = np.logical_and.accumulate(head.count(NUMBER) == 0)
    return np.asarray(
        leading & (head.kinds[:, 0] == EMPTY) & (words == head.width - 1) & (words > 0)
    )


def _settings(head: Head) -> Bools:
    """Lines such as "DIMENSION : 30" above a table whose rows start with a number."""
    keyed = [
        len(row) > 1 and (row[1] in (":", "=") or (row[0][-1:] == ":" != row[1][-1:]))
        for row in head.rows
    ]
    return np.asarray(keyed & (head.kinds[:, 0] == TEXT) & head.numeric[0])


def _by_words(head: Head) -> Layout:
    usual = head.filled[head.typical][0]
    wide = (2 * head.filled > usual) & ~_settings(head)
    numbers, words = head.count(NUMBER), head.count(TEXT)
    naming = _naming(head)
    fitting = wide & (numbers > 0) & ~naming
    first = int(np.argmax(fitting)) if fitting.any() else len(head.rows)
    candidates = np.flatnonzero((naming & wide) | _cornered(head))

    above = candidates[candidates < first]
    for row in candidates[candidates > first][:LONGEST_PREAMBLE]:
        # Details such as "Rows, 167" look like data, but stand apart from the table below.
        before, after = fitting[:row].sum(), fitting[row:].sum()
        narrower = head.filled[:row].max() < head.filled[row]
        apart = head.spaced[row] or (words[row] > 1 and not numbers[row] and not len(above))
        repeat = any(head.rows[row] == head.rows[other] for other in above)
        if after and not repeat and (narrower or (apart and before < min(after, LONGEST_PREAMBLE))):
            first = row + int(np.argmax(fitting[row:]))
            above = candidates[(candidates >= row) & (candidates < first)]
            break

    if not len(above):
        like_data = (numbers + head.count(GAP) > words) & (head.lengths >= min(usual, head.width))
        return Layout(None, min(first, int(np.argmax(like_data & ~_settings(head)))))
    block = [int(above[-1])]
    while block[-1] - 1 in above and not head.spaced[block[-1]]:
        block.append(block[-1] - 1)
    while len(block) > 1 and _is_odd_data(head, block[0]):
        del block[0]
    # Of several header rows, group names repeat themselves and units are known by sight.
    merit = {row: (not _units(head.rows[row]), len(_distinct(head.rows[row]))) for row in block}
    return Layout(max(block, key=merit.__getitem__), _past_units(head, block[0] + 1))


def _is_odd_data(head: Head, row: int) -> bool:
    """Whether a row with a word for a number is the first row of data under the one above."""
    upper = head.rows[row - 1]
    if len(_distinct(upper)) < head.filled[row - 1] or _units(head.rows[row]):
        return False
    if _past_detection(head, row):
        return True
    if head.count(NUMBER)[row] or head.count(TEXT)[row] > 1:
        return bool(head.count(NUMBER)[row])
    word = head.rows[row][int(np.argmax(head.numeric & (head.kinds[row] == TEXT)))]
    is_title = len(upper) == 1 and " " in upper[0].strip()
    return not is_title and (len(upper) == 1 or bool(LOOSE_NUMBER.search(word)))


def _past_units(head: Head, start: int) -> int:
    """Step over further header rows, such as units, but not over a row with an odd cell."""
    words, numbers = head.count(TEXT), head.count(NUMBER)
    while start < len(head.rows) - 1:
        row = head.rows[start]
        labelled = (head.kinds[start, ~head.numeric] == TEXT).any()
        heading = (words[start] > 1 and not labelled) or _units(row)
        no_units = len(row) > 1 and _distinct(row) == {"-"}
        heading = heading and not _past_detection(head, start)
        if not (no_units or (heading and words[start] > 2 * numbers[start])):
            break
        start += 1
    return start


def _past_detection(head: Head, row: int) -> bool:
    """Whether the row's words for numbers all say that a value was too small or large to read."""
    worded = np.flatnonzero(head.numeric & (head.kinds[row] == TEXT)).tolist()
    cells = [head.rows[row][at].strip() for at in worded]
    are_bands = {"<", ">"} <= {cell[:1] for cell in cells}  # a header such as <65, >=65
    return bool(cells) and all(map(UNDETECTED.fullmatch, cells)) and not are_bands


def _units(row: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    # One letter alone is as likely a name as a unit.
    known = [cell for cell in cells if UNIT.fullmatch(cell)]
    return 2 * len(known) >= len(cells) and any(len(c) > 1 or not c.isalpha() for c in known)


def _distinct(row: Sequence[str]) -> set[str]:
    return {cell.strip() for cell in row} - {""}


def _by_numbers(head: Head, found: Layout) -> Layout:
    """Numbers can name columns too: years, wavelengths, or the 0, 1, 2 that pandas writes."""
    row = found.start
    if row + 1 >= len(head.rows):
        return found
    columns = np.flatnonzero((head.kinds[row] == NUMBER) & head.numeric).tolist()
    sample = [
        cells[column] if column < len(cells) else ""
        for cells in head.rows[row : row + 1 + LONGEST_PREAMBLE]
        for column in columns
    ]
    if not sample:
        return found
    numerals = read_numerals(pl.Series(sample, dtype=pl.String))
    values = np.fmin(numerals.point, numerals.comma).reshape(-1, len(columns))
    names, below = values[0], values[1:]
    bare_corner = head.kinds[row, 0] == EMPTY and (head.kinds[row + 1 :, 0] != EMPTY).all()
    worded = bool(head.count(TEXT)[row])
    ordered = (np.diff(names) > 0).all() or (np.diff(names) < 0).all()
    counting = (names == names[0] + np.arange(len(names))).all() and names[0] in (0, 1)
    whole_above_fractions = (below != np.round(below)).mean() > 0.75 and all(
        cell.strip().isdecimal() for cell in sample[: len(columns)]
    )

    steps = np.sign(np.diff(values))
    alone_in_order = ordered and len(below) > 4 and (steps[1:] == steps[0]).all(1).mean() <= 0.5
    is_labelled = (head.kinds[row] == TEXT).any()
    is_telling = len(names) >= LONG_SERIES or (is_labelled and (counting or _apart(names, below)))
    labels = len(names) > 1 or head.width > 1
    if ordered and labels and _years(names).all() and _years(below).mean() < 0.1:
        why = "its numbers are years and those below are not"
    elif len(names) >= LONG_SERIES and _even(names) and not any(map(_even, below)):
        why = "its numbers rise in even steps and those below do not"
    elif found.header is not None:
        return found
    elif ordered and (worded or (bare_corner and (counting or len(names) > 2))):
        why = f"its numbers are in order and it {'has words' if worded else 'starts empty'}"
    elif counting and names[0] == 0 and len(names) > 1 and whole_above_fractions:
        why = "it counts the columns from 0"
    elif alone_in_order and len(names) > 3 and whole_above_fractions:
        why = "its numbers are whole and in order, and those below are not"
    elif (counting and len(names) > 2) or (alone_in_order and is_telling):
        return replace(found, doubt="it is written like the rows below")
    else:
        return found
    return Layout(row, row + 1, why)


def _apart(names: Floats, below: Floats) -> bool:
    """Whether they are years on end, or whole numbers beyond all those below, as 202301 is."""
    are_years = _years(names).all() and (np.diff(names) == 1).all()
    are_beyond = ((names < below).all(0) | (names > below).all(0)).all()
    return bool(are_years or (are_beyond and (names == np.round(names)).all()))


def _years(values: Floats) -> Bools:
    return np.asarray((values >= YEARS[0]) & (values <= YEARS[1]) & (values == np.round(values)))


def _even(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(steps[0] and np.allclose(steps, steps[0], rtol=0.05, atol=0))


def _has_row_names(head: Head, layout: Layout) -> bool:
    """R leaves the column of row names out of the header."""
    if layout.header is None or head.lengths[layout.header] != head.width - 1:
        return False
    firsts = [row[0].strip() for row in head.rows[layout.start :]]
    numbered = all(first.isdecimal() for first in firsts) and (
        len(firsts) > LONGEST_PREAMBLE or firsts == [str(n + 1) for n in range(len(firsts))]
    )
    labels = not head.numeric[0] or numbered
    last_used = head.kinds[layout.start :, head.width - 1].any()
    return bool(labels and last_used and len(set(firsts)) == len(firsts))
