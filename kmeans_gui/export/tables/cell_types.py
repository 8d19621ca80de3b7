"""Which cells a format with types may hold as numbers, dates or truth values, with nothing lost."""

import polars as pl

from kmeans_gui.data.table import Column, Rows, Table

# Digits and marks alone: a unit or a plus sign is part of what was written.
BARE_NUMBER = r"^ *-?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)? *$"
LEADING_ZERO = r"^ *-?0[0-9]"
WHOLE = r"^-?(?:0|[1-9][0-9]*)$"
EXACT_WHOLE_NUMBERS = 1e15  # spreadsheets keep fifteen digits
MOMENTS: dict[str, pl.DataType] = {
    "%Y-%m-%d": pl.Date(),
    "%Y-%m-%d %H:%M:%S": pl.Datetime("us"),
    "%Y-%m-%d %H:%M:%S%.3f": pl.Datetime("ms"),
    "%Y-%m-%d %H:%M:%S%.6f": pl.Datetime("us"),
    "%Y-%m-%d %H:%M:%S%.9f": pl.Datetime("ns"),
}


def numbers(column: Column, rows: Rows, cells: pl.Series) -> pl.Series:
    """Null where the cell is no number, or would not be itself as one, such as 0042."""
    if column.values is None:
        return pl.Series(dtype=pl.Float64).extend_constant(None, len(cells))
    values = pl.Series(column.values[rows], nan_to_null=True)
    if not column.has_own_text:
        return values
    is_long = cells.str.contains(r"^ *-?[0-9][0-9.,]* *$") & (values.abs() >= EXACT_WHOLE_NUMBERS)
    is_number = cells.str.contains(BARE_NUMBER) & ~cells.str.contains(LEADING_ZERO) & ~is_long
    return pl.select(pl.when(is_number).then(values)).to_series()


def other_type(table: Table, column: Column, cells: pl.Series) -> pl.Series | None:
    """Dates or truth values, if all the cells that are not empty can be spelt again from them."""
    filled = cells.filter(cells != "")
    if filled.is_empty():
        return None
    is_from_text = table.reading.separator is not None
    if column.kind == "text" and not is_from_text and filled.is_in(["true", "false"]).all():
        return pl.select(pl.when(cells != "").then(cells == "true")).to_series()
    for layout, kind in MOMENTS.items() if column.kind == "date" else ():
        moments = cells.str.strptime(kind, layout, strict=False)  # type: ignore[arg-type]
        if (moments.dt.to_string(layout).fill_null("") == cells).all():
            return moments
    return None
