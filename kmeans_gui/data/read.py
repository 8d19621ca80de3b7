"""The ways in: a file, standard input, pasted cells, and arrays or data frames."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_gui.data import formats
from kmeans_gui.data.arrays import check_rectangular, table_of_array
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import AUTOMATIC, DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from kmeans_gui.data.source import Source, load
from kmeans_gui.data.table import Table
from kmeans_gui.data.text.decoding import decode
from kmeans_gui.progress import Progress, silent

PASTED = "Pasted cells"
GIVEN = "Data"


def read_table(
    source: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress = silent
) -> Table:
    """Read a file, or standard input for "-". Its content decides how, not its name."""
    _check(options)
    with _within_memory(str(source)):
        return _read_loaded(load(source, progress), progress, options)


def reader_of(source: str | Path, progress: Progress) -> Callable[[ReadOptions], Table]:
    """For reading in more ways than one. The bytes are fetched once, as a pipe's must be."""
    with _within_memory(str(source)):
        loaded = load(source, progress)

    def read(options: ReadOptions) -> Table:
        _check(options)
        return _read_loaded(loaded, progress, options)

    return read


def _read_loaded(loaded: Source, progress: Progress, options: ReadOptions) -> Table:
    with _within_memory(loaded.name):
        if binary := formats.recognise(loaded, formats.BINARY):
            return binary.read(loaded, options, progress)
        loaded = decode(loaded, options.encoding, progress)
        table = _read_text(loaded, options, progress)
    encoding = loaded.encoding or ""
    if options.encoding or encoding.startswith("utf"):
        return table
    note = (
        f"Read the text as {ENCODINGS.get(encoding, encoding)}. "
        "If its letters look wrong, set the encoding (--encoding)."
    )
    return replace(table, notes=(*table.notes, note))


def read_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Table:
    """Read cells copied from a spreadsheet, or any other text that a file could hold."""
    _check(options)
    if not text.strip():
        raise DataError("There is no text to paste. Copy some cells first.")
    with _within_memory(PASTED):
        source = decode(Source(PASTED, text.encode(errors="replace")), "utf_8", silent)
        return _read_text(replace(source, encoding=None), options, silent)


def read_data(data: object) -> Table:
    """Copy an array, nested lists, a dict of columns, or a pandas or polars frame."""
    library = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    with _within_memory(GIVEN):
        if isinstance(data, Mapping) or library & {"pandas", "polars"}:
            return _read_frame(data, "pandas" in library)
        if isinstance(data, list | tuple):
            if data and all(isinstance(row, Mapping) for row in data):
                names = dict.fromkeys(name for row in data for name in row)
                return _read_frame({key: [row.get(key) for row in data] for key in names}, False)
            check_rectangular(GIVEN, data)
        elif not hasattr(data, "__array__") and not isinstance(data, range):
            raise DataError(
                f"A {type(data).__name__} is not a table. "
                "Give a path, an array, a list of rows or a data frame."
            )
        try:
            array = np.asanyarray(data)
        except ValueError as error:
            raise DataError(
                "The rows hold lists of their own. Give each cell one value."
            ) from error
        return table_of_array(GIVEN, array, silent)


def _read_text(source: Source, options: ReadOptions, progress: Progress) -> Table:
    reader = formats.recognise(source, formats.TEXT)
    assert reader is not None, "delimited text matches anything"
    return reader.read(source, options, progress)


def _read_frame(data: Any, is_pandas: bool) -> Table:
    from kmeans_gui.data import frames
    from kmeans_gui.data.interpret import interpret

    if isinstance(data, Mapping):
        lists = [np.atleast_1d(np.asarray(values, object)).tolist() for values in data.values()]
        check_rectangular("The dict, with a list for each column,", lists)
        columns = list(zip(map(str, data), map(frames.series_of_values, lists), strict=True))
    else:
        frame = data.to_frame() if hasattr(type(data), "to_frame") else data
        if is_pandas:
            columns = frames.series_of_pandas(frame)
        else:
            columns = [(series.name, series) for series in frame.lazy().collect()]
    return interpret(frames.draft_of_series(GIVEN, columns), AUTOMATIC, silent)


def _check(options: ReadOptions) -> None:
    for what, mark, known in (
        ("separator", options.separator, SEPARATORS),
        ("decimal mark", options.decimal, DECIMALS),
    ):
        if mark is not None and mark not in known:
            raise DataError(f"The {what} cannot be {mark!r}. Choose from {list(known)}.")
    if (options.header or 0) < 0:
        raise DataError(f"The header row cannot be {options.header}. Count from 1; 0 is none.")


@contextmanager
def _within_memory(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise DataError(
            f"{name} does not fit in the memory that is free. "
            "Close other programs, or save a sample of its rows."
        ) from error
