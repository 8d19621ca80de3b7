"""The plane along which the points vary most."""

from collections.abc import Iterator

import numpy as np

from kmeans_gui.data.table import Floats
from kmeans_gui.progress import Progress

BLOCK_CELLS = 1 << 19
WIDEST_EXACT = 800
SEARCHED_DIRECTIONS = 16
PASSES = 8


def principal_plane(points: Floats, progress: Progress) -> tuple[Floats, Floats, Floats, Floats]:
    """The projected points, their mean, the two directions and their shares of the variance."""
    count, width = points.shape
    centre = points.mean(axis=0)
    height = max(256, BLOCK_CELLS // width)

    def centred() -> Iterator[Floats]:
        for start in range(0, count, height):
            progress("Finding the best view", None)
            yield points[start : start + height] - centre

    if width <= WIDEST_EXACT:
        scatter = sum((block.T @ block for block in centred()), np.zeros((width, width)))
        total = float(np.trace(scatter))
        spreads, directions = np.linalg.eigh(scatter)
    else:
        # Subspace iteration, since the whole scatter matrix would take minutes to decompose.
        total = sum(float(np.vdot(block, block)) for block in centred())
        image = np.random.default_rng(0).standard_normal((width, SEARCHED_DIRECTIONS))
        for _ in range(PASSES):
            span = np.linalg.qr(image).Q
            image = sum((block.T @ (block @ span) for block in centred()), np.zeros_like(span))
        spreads, within = np.linalg.eigh(span.T @ image)
        directions = span @ within

    basis = directions[:, [-1, -2]]
    basis *= np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])  # the same way up everywhere
    xy = np.concatenate([block @ basis for block in centred()])
    return xy, centre, basis, spreads[[-1, -2]].clip(0) / (total or 1)
