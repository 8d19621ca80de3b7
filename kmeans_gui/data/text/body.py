"""All the rows of a text file, read in blocks so that memory stays level and work can stop."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells, Draft
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import BYTES_PER_CELL, check_shape
from kmeans_gui.data.source import Source
from kmeans_gui.data.storage import Content, rest
from kmeans_gui.data.table import Rows
from kmeans_gui.data.text.blocks import NEWLINE, NONE, Block, Shape, read_block
from kmeans_gui.data.text.written import written_rows
from kmeans_gui.data.threads import WORKERS, in_order
from kmeans_gui.data.wording import EXAMPLES, counted, listed
from kmeans_gui.progress import Progress

QUOTE = ord('"')
BLOCK_BYTES = 1 << 22
BLOCK_BYTES_PER_COLUMN = 1 << 12  # Each column has a cost of its own in each block.
LONGEST_CELL_LINES = 1000
BYTES_PER_TEXT_CELL = 40
MOST_LONG = 0.2


@dataclass(frozen=True, eq=False)
class Body:
    draft: Draft
    blanks: Rows
    """The numbers of the blank lines, and below, of those with too few and too many cells."""
    short: Rows
    long: Rows
    commented: Rows
    """Of comments that could as well be rows."""


def line_offset(content: Content, line: int) -> int:
    """Where a line (counted from 1) starts, or the end of the text if it has fewer."""
    offset = 0
    for _ in range(line - 1):
        offset = content.find(b"\n", offset) + 1
        if not offset:
            return len(content)
    return offset


def read_body(source: Source, first_line: int, shape: Shape, progress: Progress) -> Body:
    """Read from `first_line` to the end. The draft has no names yet."""
    check_shape(source.name, 0, shape.width)
    cuts = _cuts(source.content, line_offset(source.content, first_line), shape)
    spans = list(pairwise(cuts))
    heights = [_count(source.content, NEWLINE, *span) for span in spans]
    while True:
        extra = int((BYTES_PER_TEXT_CELL - BYTES_PER_CELL) * np.mean(~shape.plain))
        check_shape(source.name, sum(heights), shape.width, BYTES_PER_CELL + extra)
        body = _read_blocks(source, spans, first_line + np.cumsum([0, *heights]), shape, progress)
        if isinstance(body, Body):
            break
        shape = body
    if shape.width == 1 and len(body.blanks):
        # Blank lines are empty cells only between the first value and the last.
        assert body.draft.lines is not None
        filled = ~np.isin(body.draft.lines, body.blanks)
        return replace(body, draft=body.draft.keeping(np.maximum.accumulate(filled[::-1])[::-1]))
    return body


def with_ragged_notes(draft: Draft, body: Body) -> Draft:
    """Report the lines of the wrong length that are still in the table, and rows commented out."""
    width, notes = len(draft.columns), []
    short, long = (lines[draft.rows_on(lines)[1]] for lines in (body.short, body.long))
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
    if len(body.commented):
        notes.append(
            f"Took {_some(body.commented)} for a comment, though it is written like a row. "
            "If it is one, remove the mark at its start."
        )
    return draft.told(notes)


def _some(lines: Rows) -> str:
    numbers = listed([f"{line:,}" for line in lines[:EXAMPLES]], len(lines))
    return f"line{'s' * (len(lines) > 1)} {numbers}"


def _count(content: Content, code: int, start: int, stop: int) -> int:
    return int(np.count_nonzero(np.frombuffer(content, np.uint8)[start:stop] == code))


def _cuts(content: Content, start: int, shape: Shape) -> list[int]:
    """Offsets that part the text into blocks of whole records."""
    size = max(BLOCK_BYTES, shape.width * BLOCK_BYTES_PER_COLUMN)
    cuts = [start]
    while cuts[-1] < len(content):
        stop = content.find(b"\n", cuts[-1] + size) + 1 or len(content)
        if content.find(b'"', cuts[-1], stop) >= 0 and _count(content, QUOTE, cuts[-1], stop) % 2:
            stop = _past_open_quote(content, stop)
        cuts.append(stop)
    return cuts


def _past_open_quote(content: Content, start: int) -> int:
    """The end of the line that closes a quoted cell, or `start` if the quote was a stray."""
    stop, quotes = start, 1
    for _ in range(LONGEST_CELL_LINES):
        end = content.find(b"\n", stop) + 1 or len(content)
        quotes += _count(content, QUOTE, stop, end)
        stop = end
        if quotes % 2 == 0:
            return stop
    return start


def _read_blocks(
    source: Source, spans: list[tuple[int, int]], tops: Rows, shape: Shape, progress: Progress
) -> Body | Shape:
    """The body, or a shape to try again with if plain columns turn out to need their text.

    `tops` holds the line on which each block starts, and the line after the last.
    """
    content, room = source.content, tops[-1] - tops[0]
    numbers = np.empty((np.count_nonzero(shape.plain), room))
    # Narrow types, since in a table of two columns these would outweigh the numbers.
    lines, sizes = np.empty(room, np.int32), np.empty(room, np.uint32)
    starts = np.empty(room, np.uint32 if len(content) < 1 << 32 else np.int64)
    texts = {int(at): [pl.Series(dtype=pl.String)] for at in np.flatnonzero(~shape.plain)}
    blanks, short, long, commented = [NONE], [NONE], [NONE], [NONE]
    plain, rows = shape.plain.copy(), 0

    def read(span: tuple[int, int]) -> Block:
        return read_block(content[slice(*span)], shape)

    # A wide table's blocks are large, and a third at once would only keep the window waiting.
    is_wide = shape.width * BLOCK_BYTES_PER_COLUMN > BLOCK_BYTES
    blocks = in_order(read, spans, "Reading the rows", progress, 2 if is_wide else WORKERS)
    for block, (start, _), top in zip(blocks, spans, tops[:-1], strict=True):
        place = slice(rows, rows := rows + len(block.lines))
        numbers[:, place] = block.numbers
        lines[place] = block.lines + top
        starts[place], sizes[place] = block.starts + start, block.sizes
        for at, text in block.texts.items():
            texts[at].append(text.alias(""))
        blanks.append(block.blanks + top)
        short.append(block.short + top)
        long.append(block.long + top)
        commented.append(block.commented + top)
        plain[block.not_plain] = False
        rest()
    if (plain != shape.plain).any():
        return replace(shape, plain=plain)

    parsed = iter(numbers[:, :rows])
    columns: list[Cells] = [
        next(parsed) if plain[at] else pl.concat(texts[at]) for at in range(shape.width)
    ]
    written = written_rows(content, starts, sizes, shape, progress)
    draft = Draft(source.name, None, columns, written, lines=lines[:rows], mark=shape.mark)
    return Body(draft, *map(np.concatenate, (blanks, short, long, commented)))
