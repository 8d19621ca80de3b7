"""CSV and tab-separated text, with every cell as it was written unless it would be run."""

import codecs
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

import polars as pl

from kmeans_gui.data.table import Table, pages_of
from kmeans_gui.document.spreadsheet import inert, inert_series
from kmeans_gui.progress import Progress


def csv_separator(table: Table) -> str:
    """Whoever has semicolons or decimal commas has a spreadsheet that expects semicolons."""
    return ";" if table.reading.separator == ";" or table.reading.decimal == "," else ","


def write_csv(file: BinaryIO, table: Table, progress: Progress) -> None:
    _write(file, table, csv_separator(table), progress)


def write_tsv(file: BinaryIO, table: Table, progress: Progress) -> None:
    _write(file, table, "\t", progress)


def _write(file: BinaryIO, table: Table, separator: str, progress: Progress) -> None:
    for text in _texts(table, separator, progress):
        if not text.isascii():
            break
        file.write(text)
    else:
        return
    # Spreadsheets garble other letters unless the file begins with this mark.
    file.seek(0)
    file.write(codecs.BOM_UTF8)
    file.writelines(_texts(table, separator, progress))


def _texts(table: Table, separator: str, progress: Progress) -> Iterator[bytes]:
    """Each page is made into lines on another thread, while this one fetches the next."""
    columns = table.columns

    def lines(page: list[pl.Series]) -> bytes:
        pairs = zip(columns, page, strict=True)
        safe = [inert_series(cells) if column.has_own_text else cells for column, cells in pairs]
        return _lines(safe, separator)

    header = [pl.Series(str(at), [inert(column.name)]) for at, column in enumerate(columns)]
    with ThreadPoolExecutor(1) as helper:
        text = helper.submit(_lines, header, separator)
        for _, page in pages_of(columns, table.rows, "Writing the rows", progress):
            before, text = text, helper.submit(lines, page)
            yield before.result()
        yield text.result()


def _lines(columns: list[pl.Series], separator: str) -> bytes:
    # polars would put quotes around each empty text, but leaves a null bare.
    frame = pl.DataFrame(columns).select(pl.when(pl.all() != "").then(pl.all()))
    return frame.write_csv(include_header=False, separator=separator).encode()
