"""Each point's mean distance to its own cluster and to the nearest other, in no more memory."""

from collections.abc import Callable
from functools import cache

import numpy as np

from engine.backends.fast.jit import inline, kernel
from engine.backends.fast.threads import in_chunks
from engine.metrics import METRICS, Metric
from kmeans_gui.data.table import Floats, Rows

TILE_CELLS = 4096  # of the points compared at once, which then stay in the fastest cache
AT_ONCE = 4  # columns


def mean_distances(
    points: Floats, ends: Rows, metric: Metric, tell: Callable[[float], None]
) -> tuple[Floats, Floats]:
    """The points are in order of cluster, and `ends` says where each cluster stops."""
    count, width = points.shape
    padded = np.zeros((count, -(-width // AT_ONCE) * AT_ONCE))
    padded[:, :width] = points
    own, other = np.empty(count), np.full(count, np.inf)
    measure = _kernel(metric.name)

    def tile(start: int, stop: int) -> None:
        tell(start / count)
        columns = np.ascontiguousarray(padded[start:stop].T)
        measure(padded, ends, columns, start, own[start:stop], other[start:stop])

    in_chunks(tile, count, min(max(TILE_CELLS // padded.shape[1] // 64, 1), 4) * 64)
    return own, other


def warm_up() -> None:
    for metric in METRICS.values():
        mean_distances(np.eye(2), np.array([1, 2]), metric, lambda _: None)


@cache
def _kernel(name: str) -> Callable[[Floats, Rows, Floats, int, Floats, Floats], None]:
    term, distance = inline(METRICS[name].term), inline(METRICS[name].distance)

    @kernel
    def measure(
        points: Floats, ends: Rows, tile: Floats, first: int, own: Floats, other: Floats
    ) -> None:
        """The inner loops run across the tile's points, so they vectorise with no sum reordered."""
        size = tile.shape[1]
        separations, totals = np.zeros(size), np.zeros(size)
        start = 0
        for end in ends:
            for row in range(start, end):
                for at in range(0, len(tile), AT_ONCE):
                    a, b = points[row, at], points[row, at + 1]
                    c, d = points[row, at + 2], points[row, at + 3]
                    for i in range(size):
                        near = term(tile[at, i] - a) + term(tile[at + 1, i] - b)
                        far = term(tile[at + 2, i] - c) + term(tile[at + 3, i] - d)
                        separations[i] += near + far
                for i in range(size):
                    totals[i] += distance(separations[i])
                    separations[i] = 0.0
            for i in range(size):
                if start <= first + i < end:
                    own[i] = totals[i] / max(end - start - 1, 1)
                else:
                    other[i] = min(other[i], totals[i] / (end - start))
                totals[i] = 0.0
            start = end

    return measure
