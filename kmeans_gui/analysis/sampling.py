"""Which points stand for a large dataset, and how a metric sees them."""

import numpy as np

from engine.metrics import Metric
from kmeans_gui.data.projection import directions
from kmeans_gui.data.table import Floats, Rows


def sample_of(count: int, most: int) -> Rows:
    """Rising indices, the same every time, so that a score is the same wherever it is shown."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def as_clustered(points: Floats, metric: Metric) -> Floats:
    return directions(points) if metric.on_sphere else points
