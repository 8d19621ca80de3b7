"""All the rows of a text file, read in blocks so that memory stays level and work can stop."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells, Draft, WrittenRows
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import BYTES_PER_CELL, check_shape
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.data.text.blocks import NEWLINE, NONE, Block, Shape, arrange, read_block
from kmeans_gui.data.wording import EXAMPLES, counted, listed
from kmeans_gui.progress import Progress

BLOCK_BYTES = 1 << 23
BLOCK_BYTES_PER_COLUMN = 1 << 12  # Each column has a cost of its own in each block.
LONGEST_CELL_LINES = 1000
WORKERS = 3  # polars threads each block itself; more blocks overlap that with the copying.
BYTES_PER_TEXT_CELL = 40
PAGE_CELLS = 2_000_000
FEW_CELLS = 200_000
MOST_LONG = 0.2


@dataclass(frozen=True, eq=False)
class Body:
    draft: Draft
    blanks: Rows
    """The numbers of the blank lines, and below, of those with too few and too many cells."""
    short: Rows
    long: Rows


def line_offset(content: bytes, line: int) -> int:
    """Where a line (counted from 1) starts, or the end of the text if it has fewer."""
    offset = 0
    for _ in range(line - 1):
        offset = content.find(b"\n", offset) + 1
        if not offset:
            return len(content)
    return offset


def read_body(source: Source, first_line: int, shape: Shape, progress: Progress) -> Body:
    """Read from `first_line` to the end. The draft has no names yet."""
    content = source.content
    check_shape(source.name, 0, shape.width)
    cuts = _cuts(content, line_offset(content, first_line), shape)
    codes = np.frombuffer(content, np.uint8)
    heights = [np.count_nonzero(codes[a:b] == NEWLINE) for a, b in pairwise(cuts)]
    tops = np.cumsum([0, *heights])
    while True:
        extra = int((BYTES_PER_TEXT_CELL - BYTES_PER_CELL) * np.mean(~shape.plain))
        check_shape(source.name, int(tops[-1]), shape.width, BYTES_PER_CELL + extra)
        numbers = np.empty((shape.width, tops[-1]))
        blocks = _read_blocks(content, cuts, tops, shape, numbers, progress)
        not_plain = np.concatenate([NONE, *(block.not_plain for block in blocks)])
        if not len(not_plain):
            break
        shape = replace(shape, plain=shape.plain & ~np.isin(np.arange(shape.width), not_plain))

    def joined(field: str, offsets: Rows) -> Rows:
        parts = [getattr(block, field) + at for block, at in zip(blocks, offsets, strict=False)]
        return np.concatenate([NONE, *parts])

    lines = joined("lines", tops + first_line)
    _close_up(numbers, shape, blocks, tops)
    empty = pl.Series(dtype=pl.String)
    columns: list[Cells] = [
        numbers[at, : len(lines)]
        if shape.plain[at]
        else pl.concat([empty, *(block.texts[at].alias("") for block in blocks)])
        for at in range(shape.width)
    ]
    sizes = joined("sizes", 0 * tops).astype(np.uint32)
    written = _written(content, joined("starts", np.array(cuts)), sizes, shape)
    draft = Draft(source.name, None, columns, written, lines=lines)
    blanks, short, long = (joined(name, tops + first_line) for name in ("blanks", "short", "long"))
    if shape.width == 1:  # Blank lines are empty cells only between the first value and the last.
        filled = ~np.isin(lines, blanks)
        draft = draft.keeping(np.maximum.accumulate(filled[::-1])[::-1])
    return Body(draft, blanks, short, long)


def with_ragged_notes(draft: Draft, body: Body) -> Draft:
    """Report the lines of the wrong length that are still in the table."""
    assert draft.lines is not None
    width, notes = len(draft.columns), []
    short, long = (lines[np.isin(lines, draft.lines)] for lines in (body.short, body.long))
    if len(long) > max(2, MOST_LONG * draft.rows):
        raise DataError(
            f"{draft.name} has {counted(width, 'column')}, but more cells than that on "
            f"{_some(long)}. Put quotes around cells that hold the separator, or set the "
            "separator and header row."
        )
    if len(long):
        notes.append(
            f"There are more than {counted(width, 'cell')} on {_some(long)}, so the numbers "
            "there were read as gaps. Put quotes around cells that hold the separator."
        )
    if len(short) and width > 1:
        notes.append(
            f"There are fewer than {width:,} cells on {_some(short)}. "
            "The missing cells were taken to be the last ones."
        )
    return draft.told(notes)


def _some(lines: Rows) -> str:
    numbers = listed([f"{line:,}" for line in lines[:EXAMPLES]], len(lines))
    return f"line{'s' * (len(lines) > 1)} {numbers}"


def _cuts(content: bytes, start: int, shape: Shape) -> list[int]:
    """Offsets that part the text into blocks of whole records."""
    size = max(BLOCK_BYTES, shape.width * BLOCK_BYTES_PER_COLUMN)
    cuts = [start]
    while cuts[-1] < len(content):
        stop = content.find(b"\n", cuts[-1] + size) + 1 or len(content)
        if content.find(b'"', cuts[-1], stop) >= 0 and content.count(b'"', cuts[-1], stop) % 2:
            stop = _past_open_quote(content, stop)
        cuts.append(stop)
    return cuts


def _past_open_quote(content: bytes, start: int) -> int:
    """The end of the line that closes a quoted cell, or `start` if the quote was a stray."""
    stop, quotes = start, 1
    for _ in range(LONGEST_CELL_LINES):
        end = content.find(b"\n", stop) + 1 or len(content)
        quotes += content.count(b'"', stop, end)
        stop = end
        if quotes % 2 == 0:
            return stop
    return start


def _read_blocks(
    content: bytes, cuts: list[int], tops: Rows, shape: Shape, numbers: Floats, progress: Progress
) -> list[Block]:
    def read(at: int) -> Block:
        text = content[cuts[at] : cuts[at + 1]]
        return read_block(text, shape, numbers[:, tops[at] : tops[at + 1]])

    blocks: list[Block] = []
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for block in pool.map(read, range(len(cuts) - 1)):
            blocks.append(block)
            progress("Reading the rows", len(blocks) / (len(cuts) - 1))
    finally:
        pool.shutdown(cancel_futures=True)
    return blocks


def _close_up(numbers: Floats, shape: Shape, blocks: list[Block], tops: Rows) -> None:
    """Each block had room for a row on every line. Move the rows up over the room left unused."""
    done = 0
    for block, top in zip(blocks, tops, strict=False):
        rows = len(block.lines)
        if done < top:
            numbers[shape.plain, done : done + rows] = numbers[shape.plain, top : top + rows]
        done += rows


def _written(content: bytes, starts: Rows, sizes: np.ndarray, shape: Shape) -> WrittenRows:
    """The file's text is far smaller than a string for each cell, so split rows when asked."""

    @lru_cache(maxsize=1)  # The same rows are asked for once for each column.
    def split(key: bytes) -> pl.Series | list[str]:
        rows = np.frombuffer(key, np.intp)
        spans = zip(starts[rows].tolist(), sizes[rows].tolist(), strict=True)
        records = pl.Series([content[at : at + size] for at, size in spans], dtype=pl.Binary)
        cells = arrange(records.cast(pl.String), shape)[0].fill_null("")
        # A list is quicker to slice for each of thousands of columns.
        return cells.to_list() if len(cells) <= FEW_CELLS else cells

    def written(position: int, rows: Rows) -> list[str]:
        cells: list[str] = []
        height = max(1, PAGE_CELLS // shape.width)
        for top in range(0, len(rows), height):
            page = split(rows[top : top + height].astype(np.intp).tobytes())
            column = page[position :: shape.width]
            cells += column if isinstance(column, list) else column.to_list()
        return cells

    return written
