"""A column's cells as text, for sorting, searching, colouring and naming rows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.data.table import Column, Rows, Table, count_gaps
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    import polars as pl

SLICE = 20_000  # small enough that the window is never kept from the GIL for long
GLANCE = 200
NAME_VARIETY = 0.3  # the share of different cells that tells names from classes


def text_of(column: Column, rows: Rows, progress: Progress) -> pl.Series:
    import polars as pl

    parts = []
    for start in range(0, len(rows) or 1, SLICE):
        progress(f"Reading {column.name}", start / (len(rows) or 1))
        parts.append(pl.Series(column.written(rows[start : start + SLICE]), dtype=pl.String))
    return pl.concat(parts).str.strip_chars()


def name_column(table: Table) -> Column | None:
    """The first column of text that tells the rows apart."""
    rows = np.unique(np.linspace(0, table.rows - 1, min(GLANCE, table.rows)).astype(np.intp))
    for column in table.columns:
        if column.kind == "text" and len(set(column.written(rows))) > NAME_VARIETY * len(rows) + 1:
            return column
    return None


def some_rows(table: Table, rows: Rows, name: str) -> Table:
    """A table of just these rows, which keep their numbers."""

    def written(column: Column, wanted: Rows) -> list[str]:
        return column.written(rows[wanted])

    def narrowed(column: Column) -> Column:
        values = None if column.values is None else column.values[rows]
        gaps = 0 if values is None else count_gaps(values)
        kept = replace(column, values=values, gaps=gaps, written=partial(written, column))
        return kept.unless_empty()

    return Table(
        name,
        len(rows),
        tuple(map(narrowed, table.columns)),
        reading=table.reading,
        sheets=table.sheets,
        named=table.named,
        lines=None if table.lines is None else table.lines[rows],
        origins=table.row_numbers(rows) - 1,
    )
