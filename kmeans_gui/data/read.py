"""The ways in: a file, standard input, pasted cells, and arrays or data frames."""

import sys
from pathlib import Path

import numpy as np

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import AUTOMATIC, ReadOptions
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress, silent


def read_table(
    source: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress = silent
) -> Table:
    try:
        raw = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    except OSError as error:
        raise DataError(f"{source} cannot be opened: {error.strerror}.") from error
    return _parse(Path(source).name, raw.decode(errors="replace"))


def read_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Table:
    return _parse("Pasted cells", text)


def read_data(data: object) -> Table:
    return Table.of_numbers("Data", np.asarray(data))


def _parse(name: str, text: str) -> Table:
    rows = [line.split("," if "," in line else None) for line in text.splitlines() if line]
    for skip in (0, 1):
        try:
            return Table.of_numbers(name, np.array(rows[skip:], float), rows[0] if skip else None)
        except ValueError:
            continue
    raise DataError(f"{name} is not a table of numbers.")
