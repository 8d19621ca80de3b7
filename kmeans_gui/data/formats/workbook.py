"""Excel and OpenDocument workbooks."""

from dataclasses import replace

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Draft, spelt
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.footer import trim_footer
from kmeans_gui.data.formats.sheets import Book, opened
from kmeans_gui.data.formats.workbook_check import check_workbook
from kmeans_gui.data.head import HEAD_ROWS, Head
from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.layout import column_names, explain_layout, find_layout
from kmeans_gui.data.numerals import read_numerals, trimmed
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Alternative, Table, line_word
from kmeans_gui.data.wording import listed_names, quoted
from kmeans_gui.progress import Progress

ENOUGH_NUMBERS = 100  # A sheet with fewer may be a cover or a summary, so later ones are tried.
MOMENT = r"^[0-9]{4}-[0-9]{2}-[0-9]{2} "
ELAPSED = r"^(?:1899-12-31|1900-01-(?<day>[0-9]{2})) (?<hour>[0-9]{2})(?<rest>:.*)$"
MIDNIGHT = r"^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"
HEAD_CELLS = 50_000
MOST_ALTERNATIVES = 3


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    is_light = check_workbook(source, progress)
    with opened(source, not is_light, progress) as book:
        sheets = book.sheets
        if options.sheet is None:
            sheet, cells = _sheet_with_data(source.name, book)
        else:
            sheet = _named_sheet(source.name, sheets, options.sheet)
            cells = book.cells(sheet, "string")[0]
        cells = _as_typed(cells, book.cells(sheet, "float")[0], progress)
    title = f"Sheet {quoted(sheet)} of {source.name}" if len(sheets) > 1 else source.name
    draft = _draft(title, cells, sheets, replace(options, sheet=sheet))
    if options.sheet is None and len(sheets) > 1:
        others = [other for other in sheets if other != sheet]
        note = (
            f"Read sheet {quoted(sheet)}, which holds a table of numbers. "
            f"The workbook also has {listed_names(others, MOST_ALTERNATIVES)} (--sheet)."
        )
        offers = [
            Alternative(f"Read sheet {quoted(other)}", ReadOptions(sheet=other))
            for other in sorted(others, key=lambda one: sheets.index(one) < sheets.index(sheet))
        ]
        draft = replace(draft, notes=(note, *draft.notes)).told([], offers[:MOST_ALTERNATIVES])
    return replace(interpret(draft, options, progress), name=source.name)


def _named_sheet(name: str, sheets: tuple[str, ...], wanted: str) -> str:
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    loosely = {sheet.strip().casefold(): sheet for sheet in sheets}
    sheet = wanted if wanted in sheets else (numbered | loosely).get(wanted.strip().casefold())
    if sheet is None:
        raise DataError(
            f"{name} has no sheet {quoted(wanted)}. Choose from {listed_names(sheets, 30)}."
        )
    return sheet


def _sheet_with_data(name: str, book: Book) -> tuple[str, pl.DataFrame]:
    best: tuple[tuple[bool, int], str, pl.DataFrame] | None = None
    for sheet in book.sheets:
        cells, visible = book.cells(sheet, "string")
        sample = [column.drop_nulls().head(HEAD_ROWS) for column in cells]
        numbers = int(read_numerals(pl.concat(sample)).number.sum()) if sample else 0
        merit = (visible and numbers > 0, numbers)
        if best is None or merit > best[0]:
            best = merit, sheet, cells
        if merit >= (True, ENOUGH_NUMBERS):
            break
    if best is None:
        raise DataError(f"{name} has no sheets. Choose a workbook that holds a table.")
    return best[1:]


def _as_typed(cells: pl.DataFrame, exact: pl.DataFrame, progress: Progress) -> pl.DataFrame:
    """As text, fastexcel rounds to nine decimal places, which turns 1e-12 into 0."""
    columns: list[pl.Series] = []
    for text, number in zip(cells, exact, strict=True):
        progress("Reading the cells", len(columns) / cells.width)
        rounded = text.cast(pl.Float64, strict=False)
        # It also pads large numbers with digits that were never typed.
        changed = (rounded != number) | (rounded.is_not_null() & text.str.contains(r"\.[0-9]{9}$"))
        if (moments := text.str.contains(MOMENT).sum()) == text.str.contains(MIDNIGHT).sum():
            text = text.str.replace(MIDNIGHT, "$1")  # Plain dates come with a time added.
        elif moments == text.str.contains(ELAPSED).sum():
            text = _as_hours(text)
        columns.append(number.cast(pl.String).zip_with(changed.fill_null(False), text))
    return pl.DataFrame(columns)


def _as_hours(text: pl.Series) -> pl.Series:
    """Times of day and durations come as moments counted from the workbook's day 0."""
    parts = text.str.extract_groups(ELAPSED).struct.unnest()
    hours = 24 * parts["day"].cast(pl.Int64).fill_null(0) + parts["hour"].cast(pl.Int64)
    return (hours.cast(pl.String).str.zfill(2) + parts["rest"]).fill_null(text)


def _draft(name: str, cells: pl.DataFrame, sheets: tuple[str, ...], options: ReadOptions) -> Draft:
    filled = np.zeros(cells.height, bool)
    for column in cells:
        filled |= (trimmed(column) != "").to_numpy()
    lines, blanks = np.flatnonzero(filled) + 1, np.flatnonzero(~filled) + 1
    if not len(lines):
        raise DataError(f"{name} is empty. Choose a sheet that holds a table.")
    if options.header:
        if options.header not in lines:
            raise DataError(f"{name} has nothing in row {options.header:,}. Choose another row.")
        lines = lines[lines >= options.header]

    top = lines[: max(12, min(HEAD_ROWS, HEAD_CELLS // cells.width))]
    head = Head(
        cells[top - 1].fill_null("").rows(), top.tolist(), np.isin(top - 1, blanks).tolist()
    )
    layout = find_layout(head, options.header)
    lines = lines[layout.start :]
    if cells.width == 1 and len(lines):  # In a single column, a blank row is an empty cell.
        lines = np.arange(lines[0], lines[-1] + 1)
    columns = cells[lines - 1].get_columns()
    header = 0 if layout.header is None else head.lines[layout.header]
    draft = Draft(
        name,
        column_names(head, layout),
        columns,
        lambda position, rows: spelt(columns[position], rows),
        lines=lines,
        respells=True,
        reading=replace(options, header=header, separator=None, encoding=None),
        sheets=sheets,
    )
    draft = draft.told(*explain_layout(head, layout, options, line_word(sheets)))
    return trim_footer(draft, head.numeric, blanks, options)
