"""The first lines of a text file, split under one dialect."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.head import HEAD_ROWS, Head
from kmeans_gui.data.limits import MAX_LINE_BYTES
from kmeans_gui.data.source import Source
from kmeans_gui.data.text.dialect import BLANK, NUMBER_LIKE, Dialect, lines_before

HEAD_BYTES = 1 << 17
FEWEST_LINES = 12


@dataclass(frozen=True, eq=False)
class Opening:
    dialect: Dialect
    head: Head
    comments: dict[int, str]
    """By line number."""


def first_lines(source: Source, start: int, times: int = 1) -> bytes:
    """Enough whole lines from the offset `start` to judge the file by, or `times` as many."""
    stop = start
    for count in range(1, times * HEAD_ROWS + 1):
        end = source.content.find(b"\n", stop, stop + MAX_LINE_BYTES) + 1
        if not end and stop < len(source.content):
            raise DataError(
                f"{source.name} has a line of more than {MAX_LINE_BYTES:,} characters, which is "
                "the limit. Save it with one row on each line."
            )
        stop = end or stop
        size = stop - start
        if (
            not end
            or size > MAX_LINE_BYTES
            or (count >= FEWEST_LINES and size > times * HEAD_BYTES)
        ):
            break
    return source.content[start:stop]


def split_opening(text: bytes, first_line: int, dialect: Dialect) -> Opening:
    records = dialect.records(text)
    lines = first_line + lines_before(records)
    blank = records.str.contains(BLANK).to_numpy()
    spaced = np.append(False, blank[:-1])[~blank]
    records, lines = records.filter(~blank), lines[~blank]
    cells, lengths = dialect.cells(records)
    firsts = np.cumsum(lengths) - lengths

    unmarked = ~records.str.contains(dialect.comment).to_numpy()
    sure = unmarked if unmarked.sum() > 1 else np.ones_like(unmarked)
    width = int(np.bincount(lengths[sure], minlength=1).argmax())
    numbered = cells.gather(firsts[sure]).str.contains(NUMBER_LIKE).sum()
    comment, _ = dialect.comments(records, width, labelled=2 * numbered < sure.sum())

    flat = cells.to_list()
    rows = [flat[at : at + n] for at, n in zip(firsts[~comment], lengths[~comment], strict=True)]
    if dialect.separator == "\t":
        rows = _without_tab_runs(rows)
    head = Head(rows, lines[~comment].tolist(), spaced[~comment].tolist())
    remarks = dict(zip(lines[comment].tolist(), records.filter(comment), strict=True))
    return Opening(dialect, head, remarks)


def with_comment_as_header(opening: Opening, line: int, at: int = 0) -> Opening:
    """NumPy writes its header as a comment. With a name a column, it becomes row `at`."""
    head, dialect = opening.head, opening.dialect
    comment = opening.comments.get(line, "").strip()
    bare = comment.lstrip("#%/ ")
    # A lone # before a separator names a column of numbers.
    text = comment if bare.startswith(dialect.separator) else bare
    for splitter in dialect, Dialect(" "), Dialect(","):
        names = splitter.cells(pl.Series([text]))[0]
        if bare and len(names) == head.width and not names.str.contains(NUMBER_LIKE).all():
            rows, lines, spaced = list(head.rows), list(head.lines), list(head.spaced)
            rows.insert(at, names.to_list())
            lines.insert(at, line)
            spaced.insert(at, False)
            return Opening(dialect, Head(rows, lines, spaced), {})
    return opening


def _without_tab_runs(rows: list[list[str]]) -> list[list[str]]:
    """Tabs typed to line columns up leave rows of unequal length but equally many values."""
    squeezed = [[cell for cell in row if cell] for row in rows]
    width = max(map(len, squeezed), default=0)
    full = [len(row) for row, cells in zip(rows, squeezed, strict=True) if len(cells) == width]
    if len(set(full)) < 2 or len(full) < 0.8 * len(rows):
        return rows
    return [
        cells if len(cells) == width else row for row, cells in zip(rows, squeezed, strict=True)
    ]
