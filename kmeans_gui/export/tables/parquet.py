"""Parquet, in which a column has one type: text, unless another loses nothing."""

import io
from typing import BinaryIO

import numpy as np
import polars as pl

from kmeans_gui.data.limits import check_memory
from kmeans_gui.data.numerals import is_gap, trimmed
from kmeans_gui.data.table import Column, Floats, Table, pages_of
from kmeans_gui.export.tables.cell_types import EXACT_WHOLE_NUMBERS, WHOLE, numbers, other_type
from kmeans_gui.progress import Progress

BYTES_PER_CELL = 40


def write(file: BinaryIO, table: Table, progress: Progress) -> None:
    check_memory(table.name, BYTES_PER_CELL * table.rows * len(table.columns))
    worded = [column for column in table.columns if column.has_own_text]
    pages = pages_of(worded, table.rows, "Reading the cells", progress) if worded else ()
    texts = zip(*(page for _, page in pages), strict=True)
    typed = []
    for at, column in enumerate(table.columns):
        progress("Writing the columns", at / len(table.columns))
        if column.has_own_text:
            cells = _typed(table, column, pl.concat(next(texts), rechunk=True))
        else:
            cells = _bare(np.asarray(column.values))
        typed.append(cells.alias(column.name))
    # Through memory, since polars would hide the cause if the disk were to fill.
    content = io.BytesIO()
    pl.DataFrame(typed).write_parquet(content)
    file.write(content.getbuffer())


def _bare(values: Floats) -> pl.Series:
    is_whole = (values == np.rint(values)) & (np.abs(values) < EXACT_WHOLE_NUMBERS)
    kind = pl.Int64 if (is_whole | np.isnan(values)).all() else pl.Float64
    return pl.Series(values, nan_to_null=True).cast(kind)


def _typed(table: Table, column: Column, cells: pl.Series) -> pl.Series:
    for typed in _as_numbers(table, column, cells), other_type(table, column, cells):
        if typed is not None:
            return typed
    return pl.select(pl.when(cells != "").then(cells)).to_series()


def _as_numbers(table: Table, column: Column, cells: pl.Series) -> pl.Series | None:
    """A mark of a gap, such as NA, becomes Parquet's own."""
    if column.values is None:
        return None
    is_empty = pl.Series(np.isnan(column.values))
    gaps = trimmed(cells.filter(is_empty))
    if not is_gap(gaps).all():
        return None
    beyond = gaps.cast(pl.Float64, strict=False).fill_nan(None)  # infinities are read as gaps
    whole = cells.cast(pl.Int64, strict=False)
    is_whole = is_empty | (cells.str.contains(WHOLE) & whole.is_not_null())
    if is_whole.all() and beyond.is_null().all():
        return whole
    values = numbers(column, np.arange(len(cells)), cells)
    if table.lines is None:  # in a format with types, "1.10" beside "1.1" is text by design
        spellings = cells.filter(~is_empty).str.strip_suffix(".0")
        if spellings.n_unique() > values.drop_nulls().n_unique():
            return None
    return values.scatter(is_empty.arg_true(), beyond) if values.null_count() == len(gaps) else None
