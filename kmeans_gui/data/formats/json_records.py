"""JSON and JSON Lines: records, rows or columns, alone or inside a wrapping object."""

import gc
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import polars as pl

from kmeans_gui.data.arrays import check_rectangular
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.formats.json_flat import read_flat_records
from kmeans_gui.data.frames import Named, draft_of_series, series_of_values
from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.limits import MAX_COLUMNS, check_memory, check_shape
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.data.wording import quoted
from kmeans_gui.progress import Progress

PARSING_MEMORY = 12
FEWEST_RECORDS = 200
BATCH = 50_000  # Values parsed, converted or freed in one go, while no other thread runs.
YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
BETWEEN = re.compile(r"(?:[\s,]|(?://|```).*+)*+")  # Comments and Markdown fences too.


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress("Reading the records", None)
    notes: list[str] = []
    columns = read_flat_records(source, progress)
    if columns is None:
        check_memory(source.name, PARSING_MEMORY * len(source.content))
        with _collector_paused():
            data, path = _find_table(_parse(source, progress))
            by_year = isinstance(data, dict) and all(map(YEAR.fullmatch, data))
            columns = _columns(source.name, data, progress)
        if by_year and columns:
            taken = "columns" if YEAR.fullmatch(columns[-1][0]) else "rows"
            notes.append(f"Read the years as {taken}. If that is wrong, save a list of records.")
        if path:
            notes.append(f"Read the table under {quoted('.'.join(path))}.")
    draft = draft_of_series(source.name, columns, named=any(name for name, _ in columns))
    draft = replace(draft, reading=ReadOptions(encoding=source.encoding))
    return interpret(draft.told(notes), options, progress)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """One pass of the garbage collector over millions of parsed values would stall every thread."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def _parse(source: Source, progress: Progress) -> Any:
    """The file's one value, or a list of them if it has several, as JSON Lines does."""
    seen = 0

    def counted(value: Any) -> Any:
        # Being called back also lets other threads run during one long parse.
        nonlocal seen
        seen += 1
        if seen % BATCH == 0:
            progress("Reading the records", None)
        return value

    decoder = json.JSONDecoder(
        object_hook=counted,
        parse_int=counted,
        parse_float=lambda number: float(counted(number)),
        strict=False,
    )
    text, values, at = str(source.content, "utf-8"), [], 0
    try:
        while (gap := BETWEEN.match(text, at)) and gap.end() < len(text):
            value, at = decoder.raw_decode(text, gap.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{source.name} is not valid JSON at line {error.lineno:,}, column {error.colno:,} "
            f"({error.msg}). Correct it there, or export it again."
        ) from error
    except RecursionError as error:
        raise DataError(f"{source.name} is nested too deeply. Save it as flat records.") from error
    return values[0] if len(values) == 1 else values


def _find_table(data: Any, depth: int = 4) -> tuple[Any, list[str]]:
    """The longest list of records or rows in a wrapping object, and the keys that lead to it."""
    if isinstance(data, list) and [type(each) for each in data[:3]] == [dict, list]:
        return data[1], []  # a page's details, then its records
    if not isinstance(data, dict) or not depth or _is_split(data):
        return data, []
    found = [
        (table, [key, *path])
        for key, value in list(data.items())[:MAX_COLUMNS]
        for table, path in [_find_table(value, depth - 1)]
        if isinstance(table, list) and table and isinstance(table[0], dict | list)
    ]
    if found:
        return max(found, key=lambda pair: (_has_numbers(pair[0]), len(pair[0])))
    keys = {tuple(value) if isinstance(value, dict) else None for value in data.values()}
    is_table = len(data) > 1 and len(keys) == 1  # as pandas writes one
    if is_table or any(isinstance(value, list) for value in data.values()):
        return data, []
    wrapped = [(value, [key]) for key, value in data.items() if _column_length(value) > 1]
    return max(wrapped, key=lambda pair: _column_length(pair[0]), default=(data, []))


def _column_length(value: Any) -> int:
    """Of an object that has only a list for each column; otherwise 0."""
    parts = value.values() if isinstance(value, dict) else ()
    lengths = {len(part) if isinstance(part, list) else 0 for part in parts}
    return lengths.pop() if len(lengths) == 1 else 0


def _has_numbers(rows: list[Any]) -> bool:
    cells = rows[0].values() if isinstance(rows[0], dict) else rows[0]
    return any(isinstance(cell, float | str) and not _is_word(cell) for cell in cells)


def _is_split(data: dict[str, Any]) -> bool:
    """Whether names and rows are given apart, as pandas does with orient="split"."""
    return isinstance(data.get("columns"), list) and isinstance(data.get("data"), list)


def _columns(name: str, data: Any, progress: Progress) -> list[Named]:
    titles: list[str] = []
    if isinstance(data, dict) and _is_split(data):
        titles, index, data = list(map(str, data["columns"])), data.get("index"), data["data"]
        if isinstance(index, list) and len(index) == len(data) and any(map(_is_word, index)):
            titles.insert(0, "")
            for label, row in zip(index, data, strict=True):
                if isinstance(row, list):
                    row.insert(0, label)
    elif isinstance(data, dict):
        return list(_gathered(name, *_records_of_object(name, data), progress).items())
    if any(isinstance(row, dict) for row in data):
        records = (row if isinstance(row, dict) else {} for row in _drained(data))
        return list(_gathered(name, records, len(data), progress).items())

    check_rectangular(name, data)
    first = data[0] if data and isinstance(data[0], list) else data[:1]
    if not titles and len(data) > 1 and all(map(_is_word, first)):
        titles, data[:1] = [str(title) for title in first], []
    rows = (dict(enumerate(row if isinstance(row, list) else [row])) for row in _drained(data))
    names = iter(titles)
    columns = _gathered(name, rows, len(data), progress, nested=False)
    return [(next(names, ""), series) for series in columns.values()]


def _drained(values: list[Any]) -> Iterator[Any]:
    """Each value in turn, let go of as it is taken: freeing millions at once is a long stall."""
    values.reverse()
    while values:
        yield values.pop()


def _gathered(
    name: str, records: Iterable[dict[Any, Any]], rows: int, progress: Progress, nested: bool = True
) -> dict[Any, pl.Series]:
    """Turn records into columns, a batch at a time."""
    parts: dict[Any, list[pl.Series]] = {}
    records, done = iter(records), 0
    while batch := list(islice(records, max(FEWEST_RECORDS, BATCH // max(10, len(parts))))):
        progress("Reading the records", done / rows)
        columns: dict[Any, list[Any]] = {key: [None] * len(batch) for key in parts}
        for row, record in enumerate(batch):
            for key, value in _fields(record, "") if nested else record.items():
                if key not in columns:
                    check_shape(name, rows, len(columns) + 1)
                    columns[key] = [None] * len(batch)
                    parts[key] = [pl.repeat(None, done, dtype=pl.Float64, eager=True).alias("")]
                columns[key][row] = value
        for key, values in columns.items():
            parts[key].append(series_of_values(values))
        done += len(batch)
    return {key: _joined(series) for key, series in parts.items()}


def _joined(parts: list[pl.Series]) -> pl.Series:
    floats = all(part.dtype == pl.Float64 for part in parts)
    return pl.concat(part if floats else part.cast(pl.String) for part in parts)


def _records_of_object(name: str, data: dict[str, Any]) -> tuple[Iterable[dict[str, Any]], int]:
    """Columns by name, records by name, or one record alone; and how many records that makes."""
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    if lists:
        check_rectangular(f"{name}, with a list for each column,", list(lists.values()))
        rows = zip(*map(_drained, lists.values()), strict=True)
        return (dict(zip(lists, row, strict=True)) for row in rows), max(map(len, lists.values()))
    if not data or not all(isinstance(value, dict) for value in data.values()):
        return [data], 1
    inner = list({key: None for value in data.values() for key in value})
    check_shape(name, max(len(data), len(inner)), min(len(data), len(inner)))
    # pandas writes a column for each key, or a row; row labels are numbers, or else more plentiful.
    numbered = [all(map(str.isdecimal, keys)) for keys in (data, inner)]
    numbered[0] &= not all(map(YEAR.fullmatch, data))  # years often name columns
    if numbered[0] > numbered[1] or (numbered[0] == numbered[1] and len(data) >= len(inner)):
        return ({"": label} | data.pop(label) for label in list(data)), len(data)
    records = (
        {"": label} | {key: cells.pop(label, None) for key, cells in data.items()}
        for label in inner
    )
    return records, len(inner)


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, list) and value and not any(map(_is_word, value)):
            value = {str(place): item for place, item in enumerate(value, 1)}
        if isinstance(value, dict) and prefix.count(".") < 8:
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _is_word(value: object) -> bool:
    """Whole numbers are parsed as their text, so that long ones keep every digit."""
    if isinstance(value, str):
        return not value.removeprefix("-").isdecimal()
    return isinstance(value, dict | list)
