"""Distances for showing to people, by the engine's own definition of each metric."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.metrics import Metric, half, root, unchanged
from kmeans_gui.data.projection import directions
from kmeans_gui.data.table import Floats

BLOCK_CELLS = 1 << 16
QUICK: dict[Any, Any] = {root: np.sqrt, half: half, unchanged: unchanged}


def on_arrays(metric: Metric) -> Any:
    """The metric's `distance`, for an array of separations."""
    return QUICK.get(metric.distance) or np.vectorize(metric.distance, [float])


def distances(metric: Metric, first: ArrayLike, second: ArrayLike) -> list[float]:
    """Row by row; either side may be a single row."""
    lengths: list[float] = _lengths(metric, np.atleast_2d(np.subtract(first, second))).tolist()
    return lengths


def distances_to_own(metric: Metric, points: Floats, magnets: Floats, labels: np.ndarray) -> Floats:
    result, height = np.empty(len(points)), 1 + BLOCK_CELLS // points.shape[1]
    for start in range(0, len(points), height):
        span = slice(start, start + height)
        block = directions(points[span]) if metric.on_sphere else points[span]
        result[span] = _lengths(metric, block - magnets.take(labels[span], axis=0))
    return result


def _lengths(metric: Metric, differences: Any) -> Floats:
    return np.asarray(on_arrays(metric)(np.sum(metric.term(differences), axis=1)))
