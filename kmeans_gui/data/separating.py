"""The plane on which the clusters lie farthest apart for their spread: Fisher's discriminants."""

import numpy as np

from kmeans_gui.data.means import cluster_means
from kmeans_gui.data.pca import (
    LARGEST_EXACT,
    principal_axes,
    projected,
    scatter_of,
    upright,
)
from kmeans_gui.data.table import Floats, Labels
from kmeans_gui.progress import Progress

MOST_MEAN_DIRECTIONS = 30
NEGLIGIBLE = 1e-9


def separating_plane(points: Floats, labels: Labels, progress: Progress) -> tuple[Floats, Floats]:
    """The mean, and two orthonormal directions; with one column, the second is zero.

    Where the clusters differ in fewer than two directions, the rest are those of most variance.
    """
    width = points.shape[1]
    if width == 1:
        return points.mean(axis=0), np.eye(1, 2)
    sizes, means = cluster_means(points, labels, progress)
    sizes, means = sizes[sizes > 0], means[sizes > 0]
    if width <= LARGEST_EXACT:
        centre, scatter = scatter_of(points, progress)
        offsets = (means - centre) * np.sqrt(sizes)[:, None]
        return centre, upright(_discriminants(scatter, offsets, len(points)))

    # Too wide to solve whole, so search where the means differ and where the points vary most.
    centre, widest, _ = principal_axes(points, 2, progress)
    offsets = (means - centre) * np.sqrt(sizes)[:, None]
    apart = principal_axes(means, min(len(means), MOST_MEAN_DIRECTIONS), progress).directions
    span = np.linalg.qr(np.hstack([apart, widest])).Q
    _, scatter = scatter_of(projected(points, centre, span, progress), progress)
    return centre, upright(span @ _discriminants(scatter, offsets @ span, len(points)))


def _discriminants(scatter: Floats, offsets: Floats, count: int) -> Floats:
    """`offsets.T @ offsets` is the part of the scatter that lies between the clusters."""
    width, total = len(scatter), float(np.trace(scatter))
    if total <= 0:
        return np.eye(width, 2)
    scatter, offsets = scatter / total, offsets / np.sqrt(total)
    within, axes = np.linalg.eigh(scatter - offsets.T @ offsets)
    within = within.clip(0)
    # With few rows for the columns, some direction separates any labels by chance. The ridge
    # grows with that risk, and also keeps a singular scatter invertible.
    whitening = axes / np.sqrt(within + within.mean() * width / count + NEGLIGIBLE)
    _, strengths, turns = np.linalg.svd(offsets @ whitening, full_matrices=False)
    useful = np.count_nonzero(strengths**2 > NEGLIGIBLE * max(strengths[0] ** 2, 1))
    found = whitening @ turns[: min(useful, 2)].T
    whole = np.linalg.qr(found, mode="complete").Q if useful else np.eye(width)
    basis, rest = np.hsplit(whole, [found.shape[1]])
    widest = rest @ np.linalg.eigh(rest.T @ scatter @ rest).eigenvectors[:, ::-1]
    return np.hstack([basis, widest])[:, :2]
