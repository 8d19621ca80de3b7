"""Distances for showing to people, by the engine's own definition of each metric."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.metrics import Metric
from kmeans_gui.data.projection import directions
from kmeans_gui.data.table import Floats

BLOCK_CELLS = 1 << 16


def distances(metric: Metric, first: ArrayLike, second: ArrayLike) -> list[float]:
    """Row by row; either side may be a single row."""
    differences: Any = np.atleast_2d(np.subtract(first, second))
    separations = np.sum(metric.term(differences), axis=1)
    return list(map(metric.distance, separations.tolist()))


def distances_to_own(metric: Metric, points: Floats, magnets: Floats, labels: np.ndarray) -> Floats:
    result, height = np.empty(len(points)), 1 + BLOCK_CELLS // points.shape[1]
    for start in range(0, len(points), height):
        span = slice(start, start + height)
        block = directions(points[span]) if metric.on_sphere else points[span]
        result[span] = distances(metric, block, magnets[labels[span]])
    return result
