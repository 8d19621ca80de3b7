"""One block of a text file's rows, read by polars if it is regular and cell by cell if not."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from kmeans_gui.data.numerals import DATE, is_gap, plain_numbers, trimmed
from kmeans_gui.data.table import Bools, Floats, Rows
from kmeans_gui.data.text.dialect import BLANK, NUMBER_LIKE, Dialect, lines_before

COMMON_GAPS = ["NA", "?", "N/A", "null", "NULL", "#N/A", "-"]
COMMENT_STARTS = b"#%/"
NEWLINE = ord("\n")
NONE: Rows = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Shape:
    """What the head of the file says that its rows are like."""

    dialect: Dialect
    numeric: Bools
    """The columns that hold numbers, however they are spelt."""
    plain: Bools
    """Those of them that can be parsed as they are, with no text kept."""
    mark: str = "."
    """The one decimal mark that plain cells may hold, or "" if any mark would be in doubt."""

    @property
    def width(self) -> int:
        return len(self.numeric)


@dataclass(frozen=True, eq=False)
class Block:
    """Lines and offsets count from the start of the block."""

    lines: Rows
    starts: Rows
    sizes: Rows
    numbers: Floats
    """A row for each plain column."""
    texts: dict[int, pl.Series]
    not_plain: Rows = field(default_factory=NONE.copy)
    """Columns that turned out to need their text."""
    blanks: Rows = field(default_factory=NONE.copy)
    short: Rows = field(default_factory=NONE.copy)
    long: Rows = field(default_factory=NONE.copy)
    commented: Rows = field(default_factory=NONE.copy)
    """Comments that could as well be rows."""


def read_block(text: bytes, shape: Shape) -> Block:
    """Read whole lines."""
    return _read_regular(text, shape) or _read_irregular(text, shape)


def arrange(records: pl.Series, shape: Shape) -> tuple[pl.Series, Bools, Bools]:
    """Exactly `width` cells for each record, row by row, and which were too short or too long."""
    width, dialect = shape.width, shape.dialect
    cells, lengths = dialect.cells(records)
    if (lengths == width).all():
        return cells, lengths < width, lengths > width
    row = np.repeat(np.arange(len(lengths)), lengths)
    place = np.arange(len(cells)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    filled = (cells.str.strip_chars() != "").to_numpy()
    # Text at the end of a row may hold the separator without moving any number. But if a number
    # stands where that text should begin, they have moved.
    is_after_numbers = place == np.flatnonzero(shape.numeric).max(initial=-1) + 1
    is_after_numbers &= place < width
    shifted = np.zeros(len(lengths), bool)
    after = cells.filter(is_after_numbers).str.strip_chars(' "')
    shifted[row[is_after_numbers]] = after.str.contains(NUMBER_LIKE) & ~after.str.contains(DATE)
    dropped = ~filled & (place >= width) & ~shifted[row]
    if dialect.separator == "\t":  # Doubled to line the columns up.
        doubled = (lengths > width) & (np.bincount(row, filled, len(lengths)) == width)
        dropped |= ~filled & doubled[row]
    cells, row = cells.filter(~dropped), row[~dropped]
    lengths = np.bincount(row, minlength=len(lengths))
    firsts = np.cumsum(lengths) - lengths

    index = firsts[:, None] + np.arange(width)
    index[np.arange(width) >= lengths[:, None]] = len(cells)
    cells = cells.extend_constant(None, 1)
    long = lengths > width
    if long.any():
        # The last cell takes the surplus, so that nothing written is lost.
        surplus = long[row] & (np.arange(len(row)) - firsts[row] >= width - 1)
        parts = pl.DataFrame({"row": row[surplus], "cell": cells.head(-1).filter(surplus)})
        joined = parts.group_by("row", maintain_order=True).agg(
            pl.col("cell").str.join(dialect.separator)
        )["cell"]
        index[long, -1] = len(cells) + np.arange(len(joined))
        cells = pl.concat([cells.alias("cell"), joined])
        if not shape.numeric[-1]:
            long &= shifted
    return cells.gather(index.ravel()), lengths < width, long


def _read_regular(text: bytes, shape: Shape) -> Block | None:
    """None unless each line is one row that `_read_irregular` would read in the same way."""
    dialect = shape.dialect
    spaces = dialect.separator == " "
    quotes = dialect.has_quotes(text)
    if dialect.aligned or (quotes and (dialect.weka or (spaces and b"\t" in text))):
        return None
    if quotes and not spaces and dialect.separator.encode() + b' "' in text:
        return None
    codes = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(codes == NEWLINE)
    starts = np.append(0, ends[:-1] + 1)
    firsts = codes[starts].tobytes()
    if any(mark in firsts for mark in COMMENT_STARTS):
        return None
    frame = _parsed(_single_spaced(text) if spaces and not quotes else text, shape, quotes)
    if frame is None or frame.height != len(ends):
        return None
    columns = frame.get_columns()
    if columns[-1].has_nulls():
        marks = np.count_nonzero(codes == ord(dialect.separator))
        if quotes or marks != frame.height * (shape.width - 1):
            return None
    if (spaces and any(column.has_nulls() for column in columns)) or not _all_hold_data(columns):
        return None
    texts = {int(at): columns[at] for at in np.flatnonzero(~shape.plain)}
    # polars takes a point for the mark, whatever it is told.
    if shape.mark != "." and b"." in text:
        in_texts = sum(one.str.count_matches(".", literal=True).sum() for one in texts.values())
        if np.count_nonzero(codes == ord(".")) != in_texts:
            return None
    plain = frame.drop(map(str, texts)) if texts else frame
    numbers = plain.to_numpy().T if plain.width else np.empty((0, len(ends)))
    return Block(np.arange(len(ends)), starts, ends - starts, numbers, texts)


def _single_spaced(text: bytes) -> bytes:
    """One space between cells and none around them, as polars needs it."""
    codes = np.frombuffer(text.replace(b"\t", b" "), np.uint8)
    space = codes == ord(" ")
    codes = codes[~(space & np.roll(space | (codes == NEWLINE), 1))]
    trailing = (codes == ord(" ")) & np.roll(codes == NEWLINE, -1)
    return bytes((codes[~trailing] if trailing.any() else codes).data)


def _parsed(text: bytes, shape: Shape, quotes: bool) -> pl.DataFrame | None:
    schema = {str(at): pl.Float64 if plain else pl.String for at, plain in enumerate(shape.plain)}
    plain = [name for name, kind in schema.items() if kind == pl.Float64]
    for gaps in _gap_spellings(text, shape.dialect.separator):
        try:
            return pl.read_csv(
                text,
                has_header=False,
                schema=schema,
                separator=shape.dialect.separator,
                quote_char='"' if quotes else None,
                decimal_comma=shape.mark == ",",
                null_values=gaps and dict.fromkeys(plain, gaps),
            )
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            continue
    return None


def _gap_spellings(text: bytes, separator: str) -> Iterator[str | None]:
    """None first, since looking out for a spelt gap slows every cell."""
    yield None
    for gap in COMMON_GAPS:
        if any(f"{gap}{end}".encode() in text for end in (separator, "\n")):
            yield gap


def _all_hold_data(columns: list[pl.Series]) -> bool:
    """Whether no row can be blank or a ruled line."""
    holds = np.zeros(len(columns[0]), bool)
    for column in columns[::-1]:  # Names tend to come first, and numbers are quicker to check.
        sign = column.str.contains(r"\w") if column.dtype == pl.String else column.is_not_null()
        holds |= sign.fill_null(False).to_numpy()
        if holds.all():
            return True
    return False


def _read_irregular(text: bytes, shape: Shape) -> Block:
    records = shape.dialect.records(text)
    lines = lines_before(records)
    sizes = records.str.len_bytes().to_numpy().astype(np.intp)
    starts = np.cumsum(sizes + 1) - sizes - 1
    blank = records.str.contains(BLANK).to_numpy()
    comments, doubtful = shape.dialect.comments(records, shape.width, not shape.numeric[0])
    keep = ~comments
    if shape.width > 1:  # In a single column, a blank line is an empty cell.
        keep &= ~blank
    cells, short, long = arrange(records.filter(keep), shape)

    rows, width = len(short), shape.width
    text_cells = trimmed(cells)
    values = plain_numbers(text_cells, shape.mark)
    unread = np.flatnonzero(values.is_null().to_numpy() & np.tile(shape.plain, rows))
    unread = unread[~long[unread // width]]
    odd = unread[~is_gap(text_cells.gather(unread)).to_numpy()]
    table = values.to_numpy(writable=True).reshape(rows, width)
    table[long] = np.nan
    texts = {}
    for position in np.flatnonzero(~shape.plain):
        column = cells.gather_every(width, int(position))
        void = shape.numeric[position] and long.any()
        texts[int(position)] = column.scatter(np.flatnonzero(long), None) if void else column
    kept = lines[keep]
    return Block(
        *(kept, starts[keep], sizes[keep], table.T[shape.plain], texts),
        not_plain=odd % width,
        blanks=lines[blank],
        short=kept[short],
        long=kept[long],
        commented=lines[doubtful],
    )
