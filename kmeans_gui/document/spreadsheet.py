"""Keeps users' text from being run as a formula by the spreadsheet that receives it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from kmeans_gui.data.table import Table

if TYPE_CHECKING:
    import polars as pl

GUARD = "'"  # spreadsheets take a cell that starts with it for text

# These patterns must mean the same to Python and to polars, so they avoid \s, \d and $.
_SPACE = r"[\x00-\x20\u00a0\u2009\u202f\u3000\ufeff]*"
_DIGITS = r"[.,]?[0-9][0-9.,'\u00a0\u202f ]*(?:[eE][-+]?[0-9]+)?"
_UNIT = r"[%‰$€£¥₹]|[A-Za-zµ°][A-Za-z²³]{0,11}"
FORMULA = rf"^{_SPACE}[-+=@－＋＝＠]"
# A sign is harmless before one number as people write it, and as the mark of a gap.
HARMLESS = rf" *[-+](?: ?[$€£¥₹]?{_DIGITS}(?:{_UNIT})?|-*|inf|Inf|Infinity|nan) *"

_formula, _harmless = re.compile(FORMULA), re.compile(HARMLESS)


def inert(cell: str) -> str:
    """With a leading apostrophe if it would be run."""
    return GUARD + cell if _formula.match(cell) and not _harmless.fullmatch(cell) else cell


def inert_series(cells: pl.Series) -> pl.Series:
    """`inert` for a whole column at once."""
    import polars as pl

    # Parsing is quicker than matching, and clears most columns.
    if np.isfinite(cells.cast(pl.Float64, strict=False).to_numpy()).all():
        return cells
    rows = cells.str.contains(FORMULA).arg_true()
    if len(rows):
        rows = rows.filter(~cells.gather(rows).str.contains(f"^(?:{HARMLESS})$"))
    return cells.clone().scatter(rows, GUARD + cells.gather(rows)) if len(rows) else cells


def unguarded(table: Table, wanted: Iterable[str]) -> Table:
    """With the wanted names back on any columns that were made inert when they were exported."""
    names = {column.name for column in table.columns}
    before = {inert(name): name for name in wanted if name not in names}
    columns = tuple(replace(each, name=before.get(each.name, each.name)) for each in table.columns)
    return replace(table, columns=columns)
