"""A text file's cells as they were written.

The text is far smaller than a string for each cell, so it is kept whole and split when asked.
"""

import mmap
import tempfile
from contextlib import suppress
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kmeans_gui.data.draft import WrittenRows
from kmeans_gui.data.source import PIECE
from kmeans_gui.data.table import Rows
from kmeans_gui.data.text.blocks import Shape, arrange
from kmeans_gui.progress import Progress

MOST_IN_MEMORY = 200_000_000
PAGE_CELLS = 2_000_000
PAGE_ROWS = 50_000
FEW_CELLS = 200_000


def written_rows(
    content: bytes,
    starts: NDArray[np.integer],
    sizes: NDArray[np.integer],
    shape: Shape,
    progress: Progress,
) -> WrittenRows:
    text = _set_aside(content, progress)

    @lru_cache(maxsize=1)  # The same rows are asked for once for each column.
    def split(key: bytes) -> pl.Series | list[str]:
        rows = np.frombuffer(key, np.intp)
        spans = zip(starts[rows].tolist(), sizes[rows].tolist(), strict=True)
        records = pl.Series([text[at : at + size] for at, size in spans], dtype=pl.Binary)
        cells = arrange(records.cast(pl.String), shape)[0].fill_null("")
        # A list is quicker to slice for each of thousands of columns.
        return cells.to_list() if len(cells) <= FEW_CELLS else cells

    def written(position: int, rows: Rows) -> list[str]:
        cells: list[str] = []
        height = min(PAGE_ROWS, PAGE_CELLS // shape.width)
        for top in range(0, len(rows), height):
            page = split(rows[top : top + height].astype(np.intp).tobytes())
            column = page[position :: shape.width]
            cells += column if isinstance(column, list) else column.to_list()
        return cells

    return written


def _set_aside(content: bytes, progress: Progress) -> bytes | mmap.mmap:
    """Long text waits in a nameless temporary file, since the user's own file may change."""
    if len(content) > MOST_IN_MEMORY:
        with suppress(OSError), tempfile.TemporaryFile() as file:  # A full disk leaves it here.
            for start in range(0, len(content), PIECE):
                progress("Setting the text aside", start / len(content))
                file.write(memoryview(content)[start : start + PIECE])
            file.flush()
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return content
