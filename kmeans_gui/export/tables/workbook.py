"""Excel workbooks. Each cell is given its type, so text is never taken for a formula."""

import io
from datetime import date, datetime
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from kmeans_gui.data.table import Column, Rows, Table, pages_of
from kmeans_gui.data.wording import quoted
from kmeans_gui.export.tables.cell_types import numbers, other_type
from kmeans_gui.progress import Progress

LONGEST_TEXT = 32_767
FIRST_SURE_YEAR = 1901  # spreadsheets disagree about the days before
NARROWEST, WIDEST = 11, 40  # characters
ROWS_BETWEEN_REPORTS = 256


class _Exact(float):
    """XlsxWriter asks for sixteen digits, and a float may need seventeen."""

    def __format__(self, _spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def write(file: BinaryIO, table: Table, progress: Progress) -> None:
    content = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(content, options)
        sheet = book.add_worksheet("Clusters")
        try:
            _fill(book, sheet, table, progress)
            progress("Packing the workbook", None)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which says why
        finally:
            sheet.row_data_fh.close()
    file.write(content.getbuffer())


def _fill(book: Any, sheet: Any, table: Table, progress: Progress) -> None:
    bold = book.add_format({"bold": True})
    looks = {
        date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(table.columns):
        longest = max(map(len, [column.name, *column.cells([0])]))
        sheet.set_column(at, at, min(max(longest + 2, NARROWEST), WIDEST))
        _write_text(sheet, 0, at, column.name, column, bold)
    for rows, page in pages_of(table.columns, table.rows, "Writing the rows", progress):
        typed = [_typed(table, each, rows, page[at]) for at, each in enumerate(table.columns)]
        for row, cells in enumerate(zip(*typed, strict=True), int(rows[0]) + 1):
            if row % ROWS_BETWEEN_REPORTS == 0:
                progress("Writing the rows", row / table.rows)
            for at, cell in enumerate(cells):
                if type(cell) is float:
                    sheet.write_number(row, at, _Exact(cell))
                elif type(cell) is bool:
                    sheet.write_boolean(row, at, cell)
                elif type(cell) is not str:
                    sheet.write_datetime(row, at, cell, looks[type(cell)])
                elif cell:
                    _write_text(sheet, row, at, cell, table.columns[at])


def _typed(table: Table, column: Column, rows: Rows, cells: pl.Series) -> list[Any]:
    typed = other_type(table, column, cells)
    if typed is None or (typed.dtype.is_temporal() and not _fits_the_calendar(typed)):
        typed = numbers(column, rows, cells)
    pairs = zip(typed.to_list(), cells.to_list(), strict=True)
    return [text if value is None else value for value, text in pairs]


def _fits_the_calendar(moments: pl.Series) -> bool:
    is_fine = moments.dtype != pl.Date and (moments.dt.nanosecond() % 1_000_000 > 0).any()
    return moments.dt.year().is_between(FIRST_SURE_YEAR, date.max.year).all() and not is_fine


def _write_text(sheet: Any, row: int, at: int, text: str, column: Column, look: Any = None) -> None:
    if len(text) > LONGEST_TEXT:
        raise ValueError(
            f"Column {quoted(column.name)} has a cell of {len(text):,} characters, and a workbook "
            f"has room for {LONGEST_TEXT:,}. Write .csv or .parquet instead."
        )
    sheet.write_string(row, at, text, look)
