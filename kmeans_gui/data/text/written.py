"""A text file's cells as they were written.

The text is far smaller than a string for each cell, so it is kept whole and split when asked.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.data.draft import WrittenRows
from kmeans_gui.data.storage import Content, is_long, kept, rest, shelved
from kmeans_gui.data.table import Rows
from kmeans_gui.data.text.blocks import Shape, arrange
from kmeans_gui.progress import Progress

PAGE_CELLS = 2_000_000
PAGE_ROWS = 50_000
FEW_CELLS = 200_000
WIDEST_STRICT = 200


@dataclass(frozen=True, eq=False)
class TextRows:
    """A `WrittenRows` that can also give many cells without making a Python string of each."""

    written: WrittenRows
    series: Callable[[int, Rows], pl.Series]

    def __call__(self, position: int, rows: Rows) -> list[str]:
        return self.written(position, rows)


def written_rows(
    content: Content,
    starts: NDArray[np.integer],
    sizes: NDArray[np.integer],
    shape: Shape,
    progress: Progress,
) -> WrittenRows:
    text = kept(content, progress)
    if is_long(len(text)):
        starts, sizes = shelved(starts), shelved(sizes)

    def records(key: bytes) -> pl.Series:
        rows = np.frombuffer(key, np.intp)
        firsts = starts[rows].astype(np.intp)
        ends = firsts + sizes[rows]
        lines = _whole_lines(text, firsts, ends)
        if lines is None:
            spans = map(slice, firsts.tolist(), ends.tolist())
            lines = pl.Series([text[span] for span in spans], dtype=pl.Binary).cast(pl.String)
        rest()
        return lines

    @lru_cache(maxsize=1)  # The same rows are asked for once for each column.
    def split(key: bytes) -> pl.Series | list[str]:
        cells = arrange(records(key), shape)[0].fill_null("")
        # A list is quicker to slice for each of thousands of columns.
        return cells.to_list() if len(cells) <= FEW_CELLS else cells

    @lru_cache(maxsize=1)
    def columns(key: bytes) -> list[pl.Series]:
        return _columns(records(key), shape)

    def series(position: int, rows: Rows) -> pl.Series:
        return columns(rows.astype(np.intp).tobytes())[position]

    def written(position: int, rows: Rows) -> list[str]:
        cells: list[str] = []
        height = min(PAGE_ROWS, PAGE_CELLS // shape.width)
        for top in range(0, len(rows), height):
            page = split(rows[top : top + height].astype(np.intp).tobytes())
            column = page[position :: shape.width]
            cells += column if isinstance(column, list) else column.to_list()
        return cells

    return TextRows(written, series)


def _whole_lines(text: Content, starts: Rows, ends: Rows) -> pl.Series | None:
    """Records in one piece, if they follow each other and are a line each, as most are."""
    if not len(starts) or (starts[1:] != ends[:-1] + 1).any():
        return None
    piece = pl.Series([text[starts[0] : ends[-1]]], dtype=pl.Binary).cast(pl.String)
    lines = piece.str.split("\n").explode()
    return lines if len(lines) == len(starts) else None


def _columns(records: pl.Series, shape: Shape) -> list[pl.Series]:
    """polars splits strict CSV of the right width as `arrange` does, and much sooner."""
    dialect, width = shape.dialect, shape.width
    mark = pl.escape_regex(dialect.separator)
    cell = rf'(?:"(?:[^"]|"")*"|[^{mark}"\r\n]*)'
    strict = rf"^{cell}(?:{mark}{cell}){{{width - 1}}}$"
    is_plain = dialect.separator != " " and not dialect.weka and 1 < width <= WIDEST_STRICT
    if not (is_plain and records.str.contains(strict).all()):
        cells = arrange(records, shape)[0].fill_null("")
        return [cells.gather_every(width, at) for at in range(width)]
    # The first line is skipped, since polars would drop a byte-order mark at the very start.
    lines = f"\n{records.str.join(chr(10)).item()}\n".encode()
    schema = {str(at): pl.String for at in range(width)}
    frame = pl.read_csv(
        lines, skip_lines=1, has_header=False, schema=schema, separator=dialect.separator
    )
    return frame.fill_null("").get_columns()
