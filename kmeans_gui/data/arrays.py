"""NumPy arrays and nested lists. An array of numbers is used whole, as `KMeans` would use it."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_shape
from kmeans_gui.data.options import AUTOMATIC
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress


def table_of_array(name: str, array: NDArray[Any], progress: Progress) -> Table:
    fields = array.dtype.names
    if array.ndim not in ((1,) if fields else (1, 2)):
        raise DataError(
            f"{name} is an array of shape {array.shape}, not a table. "
            "Reshape it to have a row for each point and a column for each measurement."
        )
    if not array.size:
        raise DataError(f"{name} has no rows of data. Give it at least one row of numbers.")
    if array.dtype.kind == "c":
        raise DataError(f"{name} holds complex numbers. Give their two parts as two columns.")
    rows = array if fields else array.reshape(len(array), -1)
    check_shape(name, len(rows), len(fields) if fields else rows.shape[1])
    if array.dtype.kind in "biuf":
        if np.ma.is_masked(rows):
            rows = np.ma.filled(rows.astype(np.float64), np.nan)
        return _without_empty_columns(Table.of_numbers(name, rows))

    import polars as pl

    from kmeans_gui.data.frames import draft_of_series, series_of_values
    from kmeans_gui.data.interpret import interpret

    def series(column: NDArray[Any]) -> pl.Series:
        if column.dtype.kind in "iuf" and column.ndim == 1:
            return pl.Series(column.astype(f"{column.dtype.kind}8"))
        text = np.char.decode(column, errors="replace") if column.dtype.kind == "S" else column
        return series_of_values(text.tolist())

    parts = [(field, rows[field]) for field in fields] if fields else [("", c) for c in rows.T]
    columns = [(title, series(column)) for title, column in parts]
    return interpret(draft_of_series(name, columns, named=bool(fields)), AUTOMATIC, progress)


def check_rectangular(name: str, rows: list[Any] | tuple[Any, ...]) -> None:
    lengths = [len(row) if isinstance(row, list | tuple | np.ndarray) else 1 for row in rows]
    for number, length in enumerate(lengths, 1):
        if length != lengths[0]:
            raise DataError(
                f"{name} has rows of different lengths: {lengths[0]:,} in row 1 and {length:,} "
                f"in row {number:,}. Give every row one value for each column."
            )


def _without_empty_columns(table: Table) -> Table:
    if all(column.gaps == table.rows for column in table.columns):
        raise DataError(f"{table.name} has nothing but gaps. Give it some finite numbers.")
    return replace(table, columns=tuple(column.unless_empty() for column in table.columns))
