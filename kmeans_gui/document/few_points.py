"""The textbook back end with its inner loop done by NumPy, so that dragging stays smooth."""

import numpy as np

from engine.backends import python
from engine.magnets import Magnets


class FewPoints(python.Points):
    """The metric's own terms are added in the same order, so every bit is the textbook's."""

    def __init__(self, checked: python.Points) -> None:
        super().__init__(checked.points, checked.objective)
        self._columns = np.array(checked.points).T[:, :, None].copy()

    def nearest(self, magnets: Magnets) -> tuple[list[int], list[float]]:
        separation = self.objective.metric.separation
        to_each = np.asarray(separation(self._columns, np.asarray(magnets).T))  # type: ignore[arg-type]
        return to_each.argmin(axis=1).tolist(), to_each.min(axis=1).tolist()
