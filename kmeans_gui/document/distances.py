"""A few distances for showing to people, by the engine's own definition of each metric."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.metrics import Metric


def distances(metric: Metric, first: ArrayLike, second: ArrayLike) -> list[float]:
    """Row by row; either side may be a single row."""
    differences: Any = np.atleast_2d(np.subtract(first, second))
    separations = np.sum(metric.term(differences), axis=1)
    return [metric.distance(separation) for separation in separations.tolist()]
