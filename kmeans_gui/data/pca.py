"""The directions along which the points vary most."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kmeans_gui.data.table import Floats
from kmeans_gui.progress import Progress

DOING = "Finding the best view"
COMPONENTS = 10
BLOCK_CELLS = 1 << 17
FEWEST_BLOCK_ROWS = 128
PROBED_ROWS = 256
NEAR_ORIGIN = 30  # in deviations. Centring after multiplying then costs 3 of float64's 16 digits.
LARGEST_EXACT = 800
SPARE_DIRECTIONS = 6
MOST_PASSES = 40
SETTLED = 1e-7  # the residual at which a direction is found, as a share of the largest spread
LEVEL = 1e-3  # or the gain in a pass at which directions of nearly equal spread are as good


class Axes(NamedTuple):
    centre: Floats
    directions: Floats  # orthonormal columns, the widest first
    shares: Floats  # of the variance


def principal_plane(
    points: Floats, progress: Progress, components: tuple[int, int] = (0, 1)
) -> tuple[Floats, Floats, Floats, Floats]:
    """The projected points, their mean, the two directions and their shares of the variance."""
    most = min(COMPONENTS, points.shape[1])
    if not all(0 <= component < most for component in components):
        raise ValueError(f"components is {components}. Choose two from 0 to {most - 1}.")
    centre, directions, shares = principal_axes(points, max(components) + 1, progress)
    basis = np.ascontiguousarray(directions[:, list(components)])
    return projected(points, centre, basis, progress), centre, basis, shares[list(components)]


def projected(points: Floats, centre: Floats, basis: Floats, progress: Progress) -> Floats:
    """(points - centre) @ basis, without a copy of the points."""
    xy = np.empty((len(points), basis.shape[1]))
    rows = _Rows(points, progress)
    # Tiled, since NumPy is slow to broadcast over rows of two.
    shift = np.tile((centre - rows.origin) @ basis, (min(rows.height, len(points)), 1))
    for span, block in rows:
        np.matmul(block, basis, out=xy[span])
        xy[span] -= shift[: len(block)]
    return xy


def principal_axes(points: Floats, count: int, progress: Progress) -> Axes:
    """The first `count` components, which must be no more than the columns."""
    rows = _Rows(points, progress)
    if points.shape[1] <= LARGEST_EXACT:
        centre, scatter = scatter_of(points, progress)
        total = float(np.trace(scatter))
        spreads, directions = _widest(scatter, count)
    else:
        mean, total = _mean_and_total(rows)
        centre = rows.origin + mean
        find = _by_rows if len(points) <= LARGEST_EXACT else _by_iteration
        spreads, directions = find(rows, mean, count)
    return Axes(centre, upright(directions), spreads.clip(0) / (total if total > 0 else 1))


def scatter_of(points: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The mean, and the sums of products of the columns about it."""
    count, width = points.shape
    rows = _Rows(points, progress)
    sums, products, ones = np.zeros(width), np.zeros((width, width)), np.ones(rows.height)
    for _, block in rows:
        sums += ones[: len(block)] @ block
        products += block.T @ block
    mean = sums / max(count, 1)
    return rows.origin + mean, products - np.outer(sums, mean)


def upright(directions: Floats) -> Floats:
    """Each with its largest part positive, so that a view is the same way up everywhere."""
    largest = directions[np.abs(directions).argmax(axis=0), range(directions.shape[1])]
    return np.asarray(directions * np.where(largest < 0, -1, 1))


class _Rows:
    """Blocks that fit the cache, measured from an origin near enough to keep their digits."""

    def __init__(self, points: Floats, progress: Progress) -> None:
        self.points, self.progress = points, progress
        self.height = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // points.shape[1])
        self.origin = np.zeros(points.shape[1])
        if len(points):
            probe = points[:: 1 + len(points) // PROBED_ROWS]
            about_first = probe - probe[0]  # exactly zero in a constant column
            middle = probe[0] + about_first.mean(axis=0)
            if (np.abs(middle) > NEAR_ORIGIN * about_first.std(axis=0)).any():
                self.origin = middle

    def __iter__(self) -> Iterator[tuple[slice, Floats]]:
        is_shifted = self.origin.any()
        for start in range(0, len(self.points), self.height):
            self.progress(DOING, None)
            span = slice(start, start + self.height)
            yield span, self.points[span] - self.origin if is_shifted else self.points[span]


def _widest(scatter: Floats, count: int) -> tuple[Floats, Floats]:
    spreads, directions = np.linalg.eigh(scatter)
    return spreads[::-1][:count], directions[:, ::-1][:, :count]


def _mean_and_total(rows: _Rows) -> tuple[Floats, float]:
    sums, squares = np.zeros_like(rows.origin), 0.0
    for _, block in rows:
        sums += np.ones(len(block)) @ block
        squares += float(np.vdot(block, block))
    mean = sums / max(len(rows.points), 1)
    return mean, squares - float(sums @ mean)


def _by_rows(rows: _Rows, mean: Floats, count: int) -> tuple[Floats, Floats]:
    """With few rows, their products with each other have the same spreads as the scatter."""
    points, centre = rows.points, rows.origin + mean
    spans = [slice(at, at + LARGEST_EXACT) for at in range(0, len(centre), LARGEST_EXACT)]
    products = np.zeros((max(len(points), count),) * 2)
    for span in spans:
        rows.progress(DOING, None)
        part = points[:, span] - centre[span]
        products[: len(points), : len(points)] += part @ part.T
    spreads, weights = _widest(products, count)
    parts = [(points[:, span] - centre[span]).T @ weights[: len(points)] for span in spans]
    return spreads, np.linalg.qr(np.concatenate(parts)).Q


def _by_iteration(rows: _Rows, mean: Floats, count: int) -> tuple[Floats, Floats]:
    """Block Lanczos, since the whole scatter matrix would take minutes to decompose."""
    width, size = len(mean), count + SPARE_DIRECTIONS
    span = images = np.empty((0, width))
    image = np.random.default_rng(0).standard_normal((size, width))
    before = np.zeros(count)
    for _ in range(min(MOST_PASSES, width // size)):
        for _again in range(2):  # once is not enough when little of the image is new
            image = np.linalg.qr((image - image @ span.T @ span).T).Q.T
        fresh = np.ascontiguousarray(image)
        image = -len(rows.points) * np.outer(fresh @ mean, mean)
        for _span, block in rows:
            image += (block @ fresh.T).T @ block
        span, images = np.vstack([span, fresh]), np.vstack([images, image])
        spreads, within = _widest(span @ images.T, count)
        directions = span.T @ within
        residual = np.linalg.norm((images.T @ within - directions * spreads) / (spreads[0] or 1))
        is_level = residual > LEVEL and (spreads - before <= LEVEL * spreads).all()
        if residual <= SETTLED or is_level:
            break
        before = spreads
    return spreads, directions
