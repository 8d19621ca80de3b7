"""Checks the caller's rows, and names the first one that k-means cannot use."""

import math
from collections.abc import Iterable, Mapping, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

from engine.magnets import Point

# Squares of larger values, added over any table that fits in memory, could overflow float64.
LARGEST_VALUE = 1e140


def as_table(data: Any, name: str = "The data") -> Any:
    """Unwrap a data frame or an iterator, giving a non-empty array or list of rows."""
    if is_spark_frame(data):
        raise ValueError(f"{name} is on Spark, but must be on this machine. Collect it first.")
    if hasattr(data, "to_numpy"):
        data = data.to_numpy()
    if hasattr(data, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Pass its .toarray().")
    is_scalar = not isinstance(data, Iterable) or getattr(data, "ndim", 1) == 0
    if is_scalar or isinstance(data, str | bytes | Mapping):
        raise ValueError(f"{name} must be rows of numbers, not {data!r:.60}.")
    if not is_array(data) and not isinstance(data, list):
        data = list(data)
    if len(data) == 0:
        raise ValueError(f"{name} has no rows.")
    return data


def is_spark_frame(data: Any) -> bool:
    return type(data).__module__.startswith("pyspark.")


def is_array(table: Any) -> bool:
    return hasattr(table, "dtype") and hasattr(table, "shape")


def is_usable_array(table: Any) -> bool:
    """Whether a plain array is sure to pass `read_rows`, which takes far longer to say so."""
    is_plain = type(table).__name__ == "ndarray" and table.dtype.kind in "biuf"
    if not is_plain or table.ndim > 2 or not table.size:
        return False
    return float(table.min()) >= -LARGEST_VALUE and float(table.max()) <= LARGEST_VALUE


def width_of(table: Any) -> int:
    if is_array(table) and table.ndim > 1:
        return int(table.shape[1])
    return len(table[0]) if _is_row(table[0]) else 1


def check_width(width: int, fitted: int) -> None:
    if width != fitted:
        raise ValueError(
            f"The data's row 0 has length {width}, but the model was fitted on rows of length "
            f"{fitted}. Pass rows like those, even for one point."
        )


def read_rows(table: Any, name: str = "The data", *, on_sphere: bool = False) -> list[Point]:
    """Every row as floats. A flat sequence of numbers is one column."""
    if is_array(table) and table.dtype.kind in "biuf":
        table = table.tolist()
    width = width_of(table)
    return [read_row(row, index, width, name, on_sphere) for index, row in enumerate(table)]


def read_row(row: Any, index: int, width: int, name: str, on_sphere: bool) -> Point:
    values = list(row) if _is_row(row) else [row]
    is_floats = len(values) == width and set(map(type, values)) == {float}
    if is_floats and 0 < sum(map(abs, values)) <= LARGEST_VALUE:  # the usual row, at C's speed
        return tuple(values)
    if fault := _fault_of(values, width, on_sphere):
        raise ValueError(f"{name}'s row {index} (counting from 0) {fault}")
    return tuple(map(float, values))


def _is_row(item: object) -> bool:
    is_collection = isinstance(item, Sized) and getattr(item, "ndim", 1) > 0
    return is_collection and not isinstance(item, str | bytes | Mapping)


def _is_number(value: Any) -> bool:
    if is_array(value):  # a NumPy duration claims to be an integer, and a NumPy bool does not
        return value.ndim == 0 and value.dtype.kind in "biuf"
    return isinstance(value, Real | Decimal)


def _fault_of(values: list[Any], width: int, on_sphere: bool) -> str | None:
    if not values:
        return "is empty. Every row needs at least one number."
    if len(values) != width:
        return f"has length {len(values)}, but row 0 has length {width}. Make the rows equal."
    for column, value in enumerate(values):
        if not isinstance(value, float | int) and not _is_number(value):
            return f"holds {value!r:.60} in column {column}, which is not a number."
        size: Any = abs(value) if isinstance(value, int | Fraction) else abs(float(value))
        if size != size or size == math.inf:
            return f"holds {value} in column {column}. Leave the row out or fill the gap."
        if size > LARGEST_VALUE:
            return (
                f"holds {value} in column {column}, which is too large to square. "
                f"Scale the values to below {LARGEST_VALUE:g}."
            )
    if on_sphere and not any(values):
        return "is all zeros, so it has no direction. Leave it out or choose another metric."
    return None
