"""Single numbers for a whole clustering. Each is None where its formula divides by zero."""

import math
from dataclasses import dataclass

import numpy as np

from kmeans_gui.data.means import cluster_means
from kmeans_gui.data.pca import BLOCK_CELLS
from kmeans_gui.data.table import Floats, Labels
from kmeans_gui.document.numbers import readable
from kmeans_gui.progress import Progress


@dataclass(frozen=True)
class Compactness:
    """Both are defined on means and Euclidean distances, whatever the run's metric."""

    calinski_harabasz: float | None
    davies_bouldin: float | None

    @property
    def summary(self) -> str:
        scores = (
            ("Calinski–Harabasz", self.calinski_harabasz, "higher"),
            ("Davies–Bouldin", self.davies_bouldin, "lower"),
        )
        return "\n".join(
            f"{name}: {readable(value)} ({way} is better)"
            for name, value, way in scores
            if value is not None
        )


def compactness(points: Floats, labels: Labels, progress: Progress) -> Compactness:
    sizes, means = cluster_means(points, labels, progress)
    count, k = len(points), np.count_nonzero(sizes)
    if not 1 < k < count:
        return Compactness(None, None)
    within, radii = 0.0, np.zeros(len(sizes))
    height = 1 + BLOCK_CELLS // points.shape[1]
    for start in range(0, count, height):
        progress("Scoring the clusters", start / count)
        chosen = labels[start : start + height]
        offsets = points[start : start + height] - means[chosen]
        squares = np.einsum("ij,ij->i", offsets, offsets)
        within += float(squares.sum())
        radii += np.bincount(chosen, np.sqrt(squares), len(radii))

    filled = sizes > 0
    sizes, means, radii = sizes[filled], means[filled], radii[filled] / sizes[filled]
    between = float(sizes @ np.square(means - sizes @ means / count).sum(axis=1))
    worst = []
    for mean, radius in zip(means, radii, strict=True):
        progress("Scoring the clusters", None)
        apart = np.linalg.norm(means - mean, axis=1)
        worst.append(((radius + radii) / np.where(apart > 0, apart, np.inf)).max())
    ratio = between * (count - k) / (within * (k - 1)) if within else None
    return Compactness(None if ratio is None else float(ratio), float(np.mean(worst)))


def cross_table(first: Labels, second: Labels, shape: tuple[int, int]) -> Labels:
    cells = first.astype(np.intp) * shape[1] + second
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def adjusted_rand(counts: Labels) -> float:
    """Of a cross-table (Hubert and Arabie 1985): 1 for the same grouping, near 0 by chance."""

    def pairs(sizes: Labels) -> int:  # Python's integers, since their products overflow 64 bits
        return int((sizes * (sizes - 1) // 2).sum())

    both, first, second = pairs(counts), pairs(counts.sum(axis=1)), pairs(counts.sum(axis=0))
    if both == first == second:
        return 1.0
    every = math.comb(int(counts.sum()), 2)
    return 2 * (both * every - first * second) / ((first + second) * every - 2 * first * second)
