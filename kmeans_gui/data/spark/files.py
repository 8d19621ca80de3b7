"""Finds a path's files, and has the local reader judge from their ends how they are laid out."""

import codecs
import gzip
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from kmeans_gui.data import formats
from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.formats import delimited, parquet
from kmeans_gui.data.frames import draft_of_series
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import GZIP, Source
from kmeans_gui.data.spark.readers import (
    LOCAL,
    ParquetReader,
    Reader,
    TextReader,
    dialect_of,
    differently,
)
from kmeans_gui.data.table import Table
from kmeans_gui.data.text.decoding import decode
from kmeans_gui.progress import silent

HEAD_BYTES = 1 << 21
TAIL_BYTES = 1 << 18
HIDDEN = ("_", ".")


@dataclass(frozen=True)
class Files:
    path: Path
    stamps: dict[Path, tuple[int, int]]
    reader: Reader
    whole: Table | None = None  # as the local reader has it, if the text is that short

    def check_unchanged(self) -> None:
        if _stamps(self.path) != self.stamps:
            raise DataError(f"{self.path.name} has changed since it was read. Reload it.")


def files_at(path: Path, options: ReadOptions) -> Files:
    path = path.resolve()
    stamps = _stamps(path)
    files, name = list(stamps), path.name
    if not files:
        raise DataError(f"{name} is empty. Choose a file that holds a table, or a folder of them.")
    if name.startswith(HIDDEN) or ":" in name:
        cause = "it passes over names that start with _ or a dot, or that hold a colon"
        raise differently(name, cause, "Rename it.")
    kind = formats.recognise(Source(name, _excerpt(files[0])[0]), formats.BINARY)
    if kind is parquet:
        return Files(path, stamps, _parquet_reader(name, files))
    if kind:
        raise _unsupported(name)
    if any(each.parent not in (path, path.parent) for each in files):
        raise differently(name, "it has folders inside it", "Choose a folder of files alone.")
    reader, table, is_whole = _text_reader(name, files[0], options)
    for other in files[1:]:
        if _opening(other, reader) != _opening(files[0], reader):
            raise differently(name, f"{other.name} does not have the header of {files[0].name}")
    if len(files) > 1:
        _text_reader(name, files[-1], replace(reader.reading, keep_totals=options.keep_totals))
    return Files(path, stamps, reader, table if is_whole and len(files) == 1 else None)


def _stamps(path: Path) -> dict[Path, tuple[int, int]]:
    """The size and time of each file that Spark would read, in order."""
    if not path.exists():
        raise DataError(f"{path} does not exist. Check its name and folder.")
    inside = (each.relative_to(path) for each in path.rglob("*"))
    shown = (path / each for each in inside if not any(n.startswith(HIDDEN) for n in each.parts))
    found = {each: each.stat() for each in sorted([path, *shown], key=str) if each.is_file()}
    return {each: (it.st_size, it.st_mtime_ns) for each, it in found.items() if it.st_size}


def _unsupported(name: str) -> DataError:
    return DataError(
        f"Spark reads CSV and Parquet, and {name} is neither. "
        "Save it as one of them, or leave out --backend spark."
    )


def _excerpt(file: Path) -> tuple[bytes, bool]:
    """Whole lines from both ends, and whether that is all of the file."""
    with damaged(file.name, "a file"), file.open("rb") as raw:
        is_packed = raw.read(len(GZIP)) == GZIP
        raw.seek(0)
        stream = gzip.GzipFile(fileobj=raw) if is_packed else raw
        content = stream.read(HEAD_BYTES) + stream.readline(HEAD_BYTES)
        is_whole = not stream.read(1)
        if not (is_whole or is_packed):
            raw.seek(max(len(content), file.stat().st_size - TAIL_BYTES) - 1)
            content += raw.read().partition(b"\n")[2]
    if is_packed != (file.suffix == ".gz"):
        cause = "it unpacks gzip files by their names, which must end in .gz and no others may"
        raise differently(file.name, cause, "Rename it.")
    return content, is_whole


def _opening(file: Path, reader: TextReader) -> list[bytes]:
    with (
        damaged(file.name, "a file"),
        (gzip.open if file.suffix == ".gz" else open)(file, "rb") as f,
    ):
        lines = [f.readline(HEAD_BYTES) for _ in range(reader.opening)]
    return [line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n") for line in lines]


def _text_reader(name: str, file: Path, options: ReadOptions) -> tuple[TextReader, Table, bool]:
    content, is_whole = _excerpt(file)
    source = decode(Source(file.name, content), options.encoding, silent)
    encoding = codecs.lookup(source.encoding or "utf_8").name.replace("-", "_").removesuffix("_sig")
    if encoding.startswith(("utf_16", "utf_32")):
        raise differently(name, f"it cannot find the lines of {encoding} text", "Save it as UTF-8.")
    if formats.recognise(source, formats.TEXT) is not delimited:
        raise _unsupported(name)
    table = delimited.read(source, options, silent)
    assert table.lines is not None
    opening = int(table.lines[0]) - 1
    text = source.content[:].decode().split("\n")
    width = int(dialect_of(table.reading).cells(pl.Series([text[opening]]))[1][0])
    given = [
        "" if each.name == f"column {at}" else each.name for at, each in enumerate(table.columns, 1)
    ]
    reading = replace(table.reading, decimal=options.decimal, encoding=encoding)
    is_labelled = table.columns[0].values is None
    reader = TextReader(name, given if table.named else None, width, reading, opening, is_labelled)

    ours = reader.records(pl.DataFrame([pl.Series(content.splitlines(), dtype=pl.Binary)]), 0)
    draft = reader.draft(ours)
    if draft.rows != table.rows:
        skipped = " ".join(note for note in table.notes if note.startswith(("Skipped", "Another")))
        told = f"On one machine: {skipped} " if skipped and is_whole else ""
        cause = f"it would take totals, notes or a second table in {file.name} for rows"
        raise differently(name, cause, told + LOCAL)
    ends = [0, table.rows - 1]
    for column, cells in zip(table.columns, [*draft.columns, None], strict=False):
        if not isinstance(cells, pl.Series) or column.cells(ends) != cells.gather(ends).to_list():
            raise differently(name, "its names and its cells do not line up")
    return reader, table, is_whole


def _parquet_reader(name: str, files: Sequence[Path]) -> ParquetReader:
    scans = [pl.scan_parquet(file, glob=False, hive_partitioning=False) for file in files]
    with damaged(files[0].name, parquet.KIND):
        top = scans[0].head(1).collect()
    for file, scan in zip(files, scans, strict=True):
        with damaged(file.name, parquet.KIND):
            schema = scan.collect_schema()
        if schema != top.schema:
            raise differently(name, f"{file.name} does not have the columns of {files[0].name}")
    lost = pl.Categorical, pl.Enum, pl.Datetime, pl.Duration
    types = {title: kind for title, kind in top.schema.items() if kind in lost}
    width = len(draft_of_series(name, zip(top.columns, top, strict=True)).columns)
    return ParquetReader(name, top.columns, width, types)
