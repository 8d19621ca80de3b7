"""What a preparation came to on one table, so that the very same can be done to any other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.scaling import Scaling
from kmeans_gui.data.spark.sample import SampledDataset
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.progress import Progress

BLOCK_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class Basis:
    columns: tuple[str, ...]
    scaling: Scaling
    fills: tuple[float, ...] | None
    """What stands in for a gap in each column; None if rows with gaps are left out."""
    notes: tuple[str, ...]

    @classmethod
    def of(cls, dataset: Dataset) -> "Basis":
        fills = None
        if isinstance(dataset, SampledDataset):
            fills = dataset.fills
        elif dataset.preparation.fill:
            values = dataset.table.numbers
            fills = tuple(float(np.nanmedian(values[name])) for name in dataset.columns)
        return cls(dataset.columns, dataset.scaling, fills, dataset.notes)

    def points(self, values: Sequence[Floats], progress: Progress) -> tuple[Floats, Rows]:
        """The scaled points that these columns make, and the row of each."""
        is_kept = np.ones(len(values[0]), bool)
        for column in values if self.fills is None else ():
            is_kept &= ~np.isnan(column)
        kept = np.flatnonzero(is_kept)
        points = np.empty((len(kept), len(values)))
        height = max(256, BLOCK_CELLS // len(values))
        for top in range(0, len(kept), height):
            progress("Preparing the points", top / len(kept))
            block = np.array([column[kept[top : top + height]] for column in values]).T
            if self.fills is not None:
                block = np.where(np.isnan(block), self.fills, block)
            with np.errstate(over="ignore"):  # callers refuse points that are out of range
                points[top : top + height] = (block - self.scaling.origin) / self.scaling.unit
        points.flags.writeable = kept.flags.writeable = False
        return points, kept
