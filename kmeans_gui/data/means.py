"""The size and mean of each cluster, for a view or a score. Magnets are the engine's affair."""

import numpy as np

from kmeans_gui.data.pca import BLOCK_CELLS
from kmeans_gui.data.table import Floats, Labels, Rows
from kmeans_gui.progress import Progress


def cluster_means(
    points: Floats, labels: Labels, progress: Progress, k: int = 0
) -> tuple[Rows, Floats]:
    """The size and mean of each cluster, of which there are at least k. An empty one's is NaN."""
    sizes = np.bincount(labels, minlength=k)
    width = points.shape[1]
    sums, columns = np.zeros(len(sizes) * width), np.arange(width)
    height = max(len(sizes), BLOCK_CELLS // width)
    for start in range(0, len(points), height):
        progress("Averaging the clusters", None)
        span = slice(start, start + height)
        cells = labels[span, None].astype(np.intp) * width + columns
        sums += np.bincount(cells.ravel(), (points[span] - points[0]).ravel(), len(sums))
    return sizes, points[0] + sums.reshape(-1, width) / np.where(sizes, sizes, np.nan)[:, None]
