"""Text with a separator between its cells, under any file name."""

import re
from dataclasses import replace

import numpy as np

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.footer import trim_footer
from kmeans_gui.data.head import NUMBER, TEXT, Head
from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.layout import Layout, column_names, explain_layout, find_layout
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Bools, Table
from kmeans_gui.data.text.blocks import Shape
from kmeans_gui.data.text.body import line_offset, read_body, with_ragged_notes
from kmeans_gui.data.text.opening import Opening, first_lines, with_comment_as_header
from kmeans_gui.data.text.separator import choose_separator
from kmeans_gui.progress import Progress

LONGER_LOOK = 30
MISPLACED = "If the names are misplaced, put quotes around those with spaces in them."
MARKUP = re.compile(rb"(?i)\s*+<(?:!doctype |\?xml |html[ >]|table[ >])")


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    if MARKUP.match(source.content):
        raise DataError(
            f"{source.name} is a web page or XML, not a table. Download the data itself, "
            "or open it in a spreadsheet and save it as CSV."
        )
    first_line = options.header or 1
    offset = line_offset(source.content, first_line)
    for times in 1, LONGER_LOOK:  # The numbers may start below a long preamble.
        progress("Finding the table", None)
        text = first_lines(source, offset, times)
        opening, notes, alternatives = choose_separator(text or b"\n", first_line, options)
        if opening.head.numeric.any() or offset + len(text) == len(source.content):
            break
    opening, layout = _with_layout(source.name, opening, options.header)
    head = opening.head
    names = column_names(head, layout)
    shape = _shape(opening, layout, names, options)

    if layout.start == len(head.rows):
        raise DataError(
            f"{source.name} has a header but no rows of data. Choose a file with rows of numbers."
        )
    body = read_body(source, head.lines[layout.start], shape, progress)
    reading = replace(
        options,
        separator=opening.dialect.separator if shape.width > 1 else options.separator,
        header=0 if layout.header is None else head.lines[layout.header],
        encoding=source.encoding,
        sheet=None,
    )
    draft = replace(body.draft, names=names, reading=reading).told(notes, alternatives)
    draft = draft.told(*explain_layout(head, layout, options, "line"))
    if names and len(names) > shape.width:
        note = f"The header has {len(names):,} words for {shape.width:,} columns. {MISPLACED}"
        draft = draft.told([note])
    draft = with_ragged_notes(trim_footer(draft, shape.numeric, body.blanks, options), body)
    return interpret(draft, options, progress)


def _with_layout(name: str, opening: Opening, header: int | None) -> tuple[Opening, Layout]:
    if header:
        opening = with_comment_as_header(opening, header)
        if opening.head.lines[:1] != [header]:
            raise DataError(f"{name} has no column names on line {header:,}. Choose another line.")
    if not opening.head.rows:
        raise DataError(f"{name} has only comments and blank lines. Choose a file with a table.")
    layout = find_layout(opening.head, header)
    if header is None and layout.header is None and (at := layout.start) < len(opening.head.rows):
        # The comment nearest the rows, or the one that opens the file.
        nearest = opening.head.lines[at] - 1
        for line in [nearest] if at else [nearest, 1]:
            if (named := with_comment_as_header(opening, line, at)) is not opening:
                return named, Layout(at, at + 1)
    return opening, layout


def _shape(
    opening: Opening, layout: Layout, names: list[str] | None, options: ReadOptions
) -> Shape:
    head, dialect = opening.head, opening.dialect
    width = head.width
    if names is not None:
        spaces = dialect.separator == " "
        # Names with spaces in them are not more columns.
        longest = head.lengths[layout.start :].max(initial=0)
        width = max(width, min(len(names), longest) if spaces else len(names))
        # Rows that outrun their header unevenly have separators inside their cells.
        if len(names) < width and (head.lengths[layout.start :] == len(names)).mean() > 0.2:
            width = len(names)

    def fitted(columns: Bools) -> Bools:
        return np.append(columns, np.zeros(width, bool))[:width]

    mark = _plain_mark(head, layout.start, dialect.separator, options.decimal)
    kinds = head.kinds[layout.start :]
    spelt = ((kinds == NUMBER) | (kinds == TEXT)) & ~head.plain(mark)[layout.start :]
    return Shape(dialect, fitted(head.numeric), fitted(head.numeric & ~spelt.any(0)), mark)


def _plain_mark(head: Head, start: int, separator: str, decimal: str | None) -> str:
    """The decimal mark that the head leaves in no doubt, or "" if 1.234 needs a closer look."""

    def seen(cells: Bools) -> bool:
        return bool(head.spread(cells)[start:, head.numeric].any())

    numerals = head.numerals
    points, commas = seen(numerals.only_with(".")), seen(numerals.only_with(","))
    if decimal == ".":
        return "."
    if commas or decimal == ",":
        # "1,3" may be a list of answers, beside "23,477".
        proving = head.spread(numerals.only_with(","))[start:].any(0)
        unproved = head.spread(numerals.ambiguous)[start:].any(0) & ~proving
        is_odd = separator == "," and not decimal and unproved.any()
        return "," if commas and not (points or is_odd) else ""
    thousands = seen(numerals.ambiguous & (np.abs(numerals.point) > np.abs(numerals.comma)))
    return "." if points or (separator in ", " and not thousands) else ""
