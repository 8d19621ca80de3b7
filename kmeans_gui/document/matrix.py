"""Plain data for a scatter matrix: each pair of a few columns, for an even sample of the points."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.document.colours import Palette
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.membership import Inks
from kmeans_gui.document.scene import Scene

SIDE = 5
SAMPLED = 4_000


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each column runs from 0 at its least value to 1 at its greatest."""

    columns: tuple[str, ...]
    points: Floats = field(repr=False)
    inks: Inks = field(repr=False)
    palette: Palette
    magnets: Floats
    legend: Legend
    note: str


def pages_of(dataset: Dataset) -> list[slice]:
    """The last page reaches back, so that it is as full as the others."""
    width = len(dataset.columns)
    firsts = [max(0, min(first, width - SIDE)) for first in range(0, width, SIDE)]
    return [slice(first, min(first + SIDE, width)) for first in firsts]


def matrix_of(dataset: Dataset, page: int, scene: Scene, centroids: Floats | None) -> Matrix:
    pages = pages_of(dataset)
    columns, count = pages[min(page, len(pages) - 1)], len(dataset.points)
    sample = np.unique(np.linspace(0, count - 1, min(count, SAMPLED)).astype(np.intp))
    points = dataset.points[sample, columns]
    inks = np.zeros(len(sample), np.uint16) if scene.inks is None else scene.inks[sample]
    low, span = points.min(axis=0), np.ptp(points, axis=0)
    span[span == 0] = 1
    note = "Each cell shows two columns and hides the rest. Click one to open it."
    if len(sample) < count:
        note += f" It shows {len(sample):,} of the points."
    if centroids is None or scene.metric.on_sphere:  # a direction has no place among the values
        magnets = points[:0]
    else:
        magnets = (centroids[:, columns] - low) / span
    names = dataset.columns[columns]
    return Matrix(names, (points - low) / span, inks, scene.palette, magnets, scene.legend, note)
