"""Columns that come with types: Parquet, JSON, and pandas and polars frames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Cells, Draft, spelt
from kmeans_gui.data.limits import check_shape
from kmeans_gui.data.table import Rows

Named = tuple[str, pl.Series]
SLICE = 100_000  # Python values converted in one call, during which no other thread runs.


def draft_of_series(name: str, given: Iterable[Named], named: bool = True) -> Draft:
    flat = [part for title, series in given for part in _flattened(name, title, series)]
    check_shape(name, len(flat[0][1]) if flat else 0, len(flat))
    columns: list[Cells] = []
    originals: dict[int, pl.Series] = {}
    declared = {}
    for position, (_, series) in enumerate(flat):
        if series.dtype.is_numeric():
            columns.append(series.cast(pl.Float64).to_numpy(writable=True))
            # Only a float64 is spelt the same from its number; a long integer would lose digits.
            if series.dtype != pl.Float64:
                originals[position] = series.clone()
        else:
            originals[position] = _as_text(series)
            columns.append(originals[position])
            if series.dtype in (pl.Categorical, pl.Enum):
                declared[position] = "categories"

    def written(position: int, rows: Rows) -> list[str]:
        return spelt(originals[position], rows)

    names = [_valid(title).strip() for title, _ in flat] if named else None
    never_text = set(range(len(flat))) - set(originals)
    return Draft(name, names, columns, written, declared, never_text, respells=True)


def series_of_pandas(frame: Any) -> list[Named]:
    """Column by column, since polars needs pyarrow to convert a whole frame."""
    columns = [(_title(label), column) for label, column in frame.items()]
    index = frame.index
    if any(index.names) or index.dtype.kind not in "iu":
        levels = [index.get_level_values(level) for level in range(index.nlevels)]
        columns[:0] = [(_title(level.name), level.astype("category")) for level in levels]
    return [(title, _from_pandas(column)) for title, column in columns]


def series_of_values(values: Sequence[object]) -> pl.Series:
    """Python values of any mix of types."""
    floats = all(type(value) is float or value is None for value in values)
    parts = []
    for start in range(0, len(values) or 1, SLICE):
        part = values[start : start + SLICE]
        if not floats:
            part = [None if value is None else _valid(str(value)) for value in part]
        parts.append(pl.Series(part, dtype=pl.Float64 if floats else pl.String))
    return pl.concat(parts)


def _valid(text: str) -> str:
    """Python strings can hold half of a surrogate pair, which is not text."""
    return text if text.isascii() else text.encode(errors="replace").decode(errors="replace")


def _title(label: object) -> str:
    parts = label if isinstance(label, tuple) else [label]
    return " ".join(str(part) for part in parts if part is not None)


def _from_pandas(column: Any) -> pl.Series:
    if column.dtype.kind in "iuf":
        if isinstance(column.dtype, np.dtype) and column.dtype.kind != "f":
            return pl.Series(column.to_numpy(copy=True))
        return pl.Series(column.to_numpy(dtype=np.float64, na_value=np.nan, copy=True))
    slices = (
        column.take(range(len(column))[at : at + SLICE]) for at in range(0, len(column) or 1, SLICE)
    )
    text = pl.concat(
        pl.Series([_valid(str(value)) for value in part.tolist()], dtype=pl.String)
        for part in slices
    )
    text.scatter(np.flatnonzero(column.isna()), None)
    return text.cast(pl.Categorical) if column.dtype.name == "category" else text


def _flattened(file: str, title: str, series: pl.Series) -> Iterator[Named]:
    """A record's fields, and the places of a vector of numbers, are columns of their own."""
    series = series.alias("")  # polars would take a name such as ^a.*$ for a pattern.
    if isinstance(series.dtype, pl.Array):
        series = series.arr.to_list()
    if isinstance(series.dtype, pl.Struct):
        for field in series.struct.unnest():
            yield from _flattened(file, f"{title}.{field.name}", field)
    elif isinstance(series.dtype, pl.List) and series.dtype.inner.is_numeric():
        lengths = series.list.len().drop_nulls().unique().to_list()
        if len(lengths) == 1 and lengths[0]:
            check_shape(file, len(series), lengths[0])
            for place in range(lengths[0]):
                yield f"{title}.{place + 1}", series.list.get(place, null_on_oob=True)
        else:
            yield title, series
    else:
        yield title, series


def _as_text(series: pl.Series) -> pl.Series:
    if series.dtype.is_nested() or series.dtype in (pl.Object, pl.Binary, pl.Duration):
        return series_of_values(series.to_list()).cast(pl.String)
    return series.cast(pl.String)
