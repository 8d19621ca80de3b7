"""Tables of results as CSV, workbooks and Parquet. Each writer is imported when it is used."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from kmeans_gui.progress import Progress, silent
from kmeans_gui.writing import PathLike, atomic

if TYPE_CHECKING:
    from kmeans_gui.data.table import Table


@dataclass(frozen=True)
class Format:
    title: str
    writer: str  # as module:name within this package
    most_rows: int | None = None
    most_columns: int | None = None


FORMATS = {
    ".csv": Format("CSV", "delimited:write_csv"),
    ".xlsx": Format("Excel workbook", "workbook:write", 1_048_575, 16_384),
    ".parquet": Format("Parquet", "parquet:write"),
    ".tsv": Format("Tab-separated text", "delimited:write_tsv"),
}


def check_table_path(path: PathLike, rows: int = 0, columns: int = 0) -> Format:
    """Raise a ValueError unless the extension names a format with room for this much."""
    kind = FORMATS.get(Path(path).suffix.lower())
    if kind is None:
        raise ValueError(
            f"Cannot write {path}: its extension names no table format. "
            f"End it with one of: {', '.join(FORMATS)}."
        )
    for count, most, noun in (
        (rows, kind.most_rows, "rows"),
        (columns, kind.most_columns, "columns"),
    ):
        if most and count > most:
            raise ValueError(
                f"Cannot write {path}: the table has {count:,} {noun}, and a workbook has room "
                f"for {most:,}. Write .csv or .parquet instead."
            )
    return kind


def write_table(table: Table, path: PathLike, progress: Progress = silent) -> None:
    kind = check_table_path(path, table.rows, len(table.columns))
    write = resolve_name(f"{__name__}.{kind.writer}")
    with atomic(path) as file:
        write(file, table, progress)
        progress("Saving", 1)  # the last chance to cancel
