"""JSON and JSON Lines: records, rows or columns, alone or inside a wrapping object."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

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
BYTES_PER_VALUE = 48
RECORDS_BETWEEN_REPORTS = 5000
BETWEEN = re.compile(r"(?:[\s,]|(?://|```).*+)*+")  # Comments and Markdown fences too.


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress("Reading the records", None)
    notes: list[str] = []
    columns = read_flat_records(source, progress)
    if columns is None:
        check_memory(source.name, PARSING_MEMORY * len(source.content))
        data, path = _find_table(_parse(source, progress))
        columns = _columns(source.name, data, progress)
        if path:
            notes.append(f"Read the table under {quoted('.'.join(path))}.")
    draft = draft_of_series(source.name, columns, named=any(name for name, _ in columns))
    draft = replace(draft, reading=ReadOptions(encoding=source.encoding))
    return interpret(draft.told(notes), options, progress)


def _parse(source: Source, progress: Progress) -> Any:
    """The file's one value, or a list of them if it has several, as JSON Lines does."""
    seen = 0

    def count(record: dict[str, Any]) -> dict[str, Any]:
        # Being called back also lets other threads run during one long parse.
        nonlocal seen
        seen += 1
        if seen % RECORDS_BETWEEN_REPORTS == 0:
            progress("Reading the records", None)
        return record

    decoder = json.JSONDecoder(object_hook=count, parse_int=str, strict=False)
    text, values, at = source.content.decode(), [], 0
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
    if not isinstance(data, dict) or not depth or _is_split(data):
        return data, []
    found = [
        (table, [key, *path])
        for key, value in list(data.items())[:MAX_COLUMNS]
        for table, path in [_find_table(value, depth - 1)]
        if isinstance(table, list) and table and isinstance(table[0], dict | list)
    ]
    return max(found, key=lambda pair: (_has_numbers(pair[0]), len(pair[0])), default=(data, []))


def _has_numbers(rows: list[Any]) -> bool:
    cells = rows[0].values() if isinstance(rows[0], dict) else rows[0]
    return any(isinstance(cell, float | str) and not _is_word(cell) for cell in cells)


def _is_split(data: dict[str, Any]) -> bool:
    """Whether names and rows are given apart, as pandas does with orient="split"."""
    return isinstance(data.get("columns"), list) and isinstance(data.get("data"), list)


def _columns(name: str, data: Any, progress: Progress) -> list[Named]:
    titles = None
    if isinstance(data, dict) and _is_split(data):
        titles, data = [str(title) for title in data["columns"]], data["data"]
    elif isinstance(data, dict):
        data = _records_of_object(name, data)
    if not any(isinstance(row, dict) for row in data):
        check_rectangular(name, data)
        rows = [row if isinstance(row, list) else [row] for row in data]
        if titles is None and len(rows) > 1 and all(map(_is_word, rows[0])):
            titles, rows = rows[0], rows[1:]
        check_shape(name, len(rows), len(rows[0]) if rows else 0, BYTES_PER_VALUE)
        names = iter(titles or ())
        return [(next(names, ""), series_of_values(cells)) for cells in zip(*rows, strict=True)]

    keys = {key for record in data if isinstance(record, dict) for key in record}
    check_shape(name, len(data), len(keys), BYTES_PER_VALUE)
    columns: dict[str, list[Any]] = {}
    for row, record in enumerate(data):
        if row % RECORDS_BETWEEN_REPORTS == 0:
            progress("Reading the records", row / len(data))
        for key, value in _fields(record if isinstance(record, dict) else {}, ""):
            if key not in columns:
                check_shape(name, len(data), len(columns) + 1, BYTES_PER_VALUE)
                columns[key] = [None] * len(data)
            columns[key][row] = value
    return [(key, series_of_values(values)) for key, values in columns.items()]


def _records_of_object(name: str, data: dict[str, Any]) -> list[Any]:
    """Columns by name, records by name, or one record alone."""
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    if lists:
        check_rectangular(f"{name}, with a list for each column,", list(lists.values()))
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not data or not all(isinstance(value, dict) for value in data.values()):
        return [data]
    inner = list(dict.fromkeys(key for value in data.values() for key in value))
    check_shape(name, max(len(data), len(inner)), min(len(data), len(inner)), BYTES_PER_VALUE)
    # pandas writes a column for each key, or a row; row labels are numbers, or else more plentiful.
    numbered = [all(key.isdecimal() for key in keys) for keys in (data, inner)]
    if numbered[0] > numbered[1] or (numbered[0] == numbered[1] and len(data) >= len(inner)):
        return [{"": label} | record for label, record in data.items()]
    return [{"": label} | {key: cells.get(label) for key, cells in data.items()} for label in inner]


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
