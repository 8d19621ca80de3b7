"""Which points the user has picked out, and the ways of picking and using them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Bools, Floats, Rows
from kmeans_gui.data.texts import some_rows, text_of
from kmeans_gui.data.threads import in_order
from kmeans_gui.document.sources import TableSource
from kmeans_gui.progress import Progress, silent

LASSO_GRID = 2048
BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Selection:
    """A mark for each row of the table, so that it outlasts a change of columns or scaling."""

    rows: Bools = field(repr=False)
    count: int

    @classmethod
    def of_rows(cls, marks: Bools) -> "Selection | None":
        count = int(np.count_nonzero(marks))
        return cls(marks, count) if count else None

    @classmethod
    def of_points(cls, dataset: Dataset, points: Bools | Rows) -> "Selection | None":
        if points.dtype == bool and len(points) == dataset.table.rows:
            return cls.of_rows(points.astype(bool))
        marks = np.zeros(dataset.table.rows, bool)
        marks[points if len(marks) == len(dataset.kept) else dataset.kept[points]] = True
        return cls.of_rows(marks)

    def points(self, dataset: Dataset) -> Bools:
        return self.rows if len(self.rows) == len(dataset.kept) else self.rows[dataset.kept]

    def joined(self, other: "Selection | None") -> "Selection | None":
        return self.of_rows(self.rows | other.rows) if other else self


def inside(xy: Floats, outline: ArrayLike) -> Bools:
    """The points within a lasso. It is filled on a grid finer than any screen, then looked up."""
    from PIL import Image, ImageDraw

    corners = np.asarray(outline, np.float64)
    low = corners.min(axis=0)
    zoom = (LASSO_GRID - 3) / np.maximum(np.ptp(corners, axis=0), 1e-300)
    grid = Image.new("1", (LASSO_GRID, LASSO_GRID))
    ImageDraw.Draw(grid).polygon(((corners - low) * zoom + 1).ravel().tolist(), fill=1)
    filled = np.asarray(grid).ravel()
    marks = np.empty(len(xy), bool)

    def look_up(start: int) -> None:
        # Anything off the grid, or with no place, lands on its empty rim.
        x, y = (
            np.fmin(np.fmax((side - origin) * scale + 1, 0), LASSO_GRID - 1).astype(np.intp)
            for side, origin, scale in zip(xy[start : start + BLOCK].T, low, zoom, strict=True)
        )
        marks[start : start + BLOCK] = filled.take(y * LASSO_GRID + x)

    list(in_order(look_up, range(0, len(xy), BLOCK), "Selecting", silent))
    return marks


def matching(dataset: Dataset, words: str, progress: Progress) -> Selection | None:
    """The rows with these words in any column of text or identifiers, in any letter case."""
    table, wanted = dataset.table, words.strip().lower()
    marks, every_row = np.zeros(table.rows, bool), np.arange(table.rows)
    for column in table.columns if wanted else ():
        if column.values is None:
            text = text_of(column, every_row, progress).str.to_lowercase()
            marks |= text.str.contains(wanted, literal=True).to_numpy()
        elif column.left_out and wanted.isdecimal():
            marks |= column.values == float(wanted)
    return Selection.of_rows(marks)


def subset_of(dataset: Dataset, selection: Selection) -> TableSource:
    name = f"{selection.count:,} rows of {dataset.table.name}"
    return TableSource(some_rows(dataset.table, np.flatnonzero(selection.rows), name))
