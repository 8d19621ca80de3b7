"""The clusters on screen: all that an analysis needs of a frame."""

from dataclasses import dataclass, field

import numpy as np

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Labels, Rows
from kmeans_gui.document.frame import Frame


@dataclass(frozen=True, eq=False)
class Clustering:
    dataset: Dataset
    settings: Settings
    magnets: Magnets
    labels: Labels = field(repr=False)
    is_final: bool = True  # whether the run has stopped

    @classmethod
    def of(cls, frame: Frame) -> "Clustering | None":
        """None until the points have been assigned."""
        run = frame.run
        if run.entry is None or run.labels is None:
            return None
        step = run.entry.step
        return cls(frame.dataset, run.settings, step.centroids, run.labels, step.stop is not None)

    @property
    def k(self) -> int:
        return len(self.magnets)

    @property
    def sizes(self) -> Rows:
        return np.bincount(self.labels, minlength=self.k)

    def is_same(self, other: "Clustering | None") -> bool:
        return (
            other is not None
            and (self.dataset, self.settings) == (other.dataset, other.settings)
            and (self.magnets, self.is_final) == (other.magnets, other.is_final)
            and (self.labels is other.labels or np.array_equal(self.labels, other.labels))
        )
