"""Lays the clustered points on a plane, with equal scales so that near looks near."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.pca import principal_plane
from kmeans_gui.data.table import Floats
from kmeans_gui.progress import Progress, silent

Bounds = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Axis:
    """The place p on this axis is labelled origin + p * unit."""

    title: str
    origin: float = 0.0
    unit: float = 1.0


@dataclass(frozen=True, eq=False)
class Projection:
    """The point p is drawn at (p - centre) @ basis * zoom."""

    kind: Literal["line", "plane", "pca"]
    xy: Floats = field(repr=False)
    axes: tuple[Axis, Axis | None]
    bounds: Bounds
    centre: Floats
    basis: Floats
    zoom: float = 1.0
    ring: float | None = None
    """Where only direction counts, magnets are drawn this far from the origin."""

    @property
    def is_faithful(self) -> bool:
        """Whether the plane hides nothing, so that regions drawn on it are true."""
        return self.kind != "pca"

    def place(self, positions: ArrayLike) -> Floats:
        rows = np.asarray(positions, np.float64).reshape(-1, len(self.centre))
        return (rows * (self.ring or 1) - self.centre) @ self.basis * self.zoom

    def lift(self, xy: ArrayLike, like: ArrayLike) -> Floats:
        """The position that is drawn at xy and matches `like` in all that the plane hides."""
        shift = (np.asarray(xy) - self.place(like)[0]) / self.zoom
        return np.asarray(np.multiply(like, self.ring or 1) + self.basis @ shift)


def project(dataset: Dataset, on_sphere: bool, progress: Progress = silent) -> Projection:
    points = dataset.points
    if points.shape[1] > 2:
        projection = _principal(_directions(points) if on_sphere else points, progress)
    else:
        projection = _direct(dataset, on_sphere)
    return _within_reach(projection, keep_origin=on_sphere and projection.is_faithful)


def _direct(dataset: Dataset, on_sphere: bool) -> Projection:
    points, width = dataset.points, len(dataset.columns)
    origins, units = dataset.scaling.origin, dataset.scaling.unit
    axes = [Axis(name, origins[i], units[i]) for i, name in enumerate(dataset.columns)]
    xy = points
    if width == 1:
        # Shaken up and down, so that equal values do not hide each other.
        shake = np.random.default_rng(0).uniform(-0.15, 0.15, len(points))
        xy = np.column_stack([points, shake * (np.ptp(points) or 1)])
    bounds, ring = _bounds(xy), None
    if on_sphere and len(points):
        ring = float(np.median(np.linalg.norm(points[:: 1 + len(points) // 10_000], axis=1))) or 1
        bounds = _bounds(np.array([bounds[:2], bounds[2:], (0, 0)]))
    if width == 1:
        return Projection("line", xy, (axes[0], None), bounds, np.zeros(1), np.eye(1, 2), 1, ring)
    return Projection("plane", xy, (axes[0], axes[1]), bounds, np.zeros(2), np.eye(2), 1, ring)


def _principal(points: Floats, progress: Progress) -> Projection:
    xy, centre, basis, shares = principal_plane(points, progress)
    across, up = (Axis(f"PC{i + 1} · {shares[i]:.1%} of the variance") for i in range(2))
    return Projection("pca", xy, (across, up), _bounds(xy), centre, basis)


def _directions(points: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return np.asarray(points / np.where(lengths > 0, lengths, 1)[:, None])


def _bounds(xy: Floats) -> Bounds:
    if not len(xy):
        return -1.0, -1.0, 1.0, 1.0
    x, y = xy.T
    left, bottom, right, top = float(x.min()), float(y.min()), float(x.max()), float(y.max())
    if left == right and bottom == top:
        margin = max(abs(left), abs(top)) or 1.0
        return left - margin, bottom - margin, right + margin, top + margin
    return left, bottom, right, top


def _within_reach(projection: Projection, keep_origin: bool) -> Projection:
    """Bring very large, tiny or distant data near 1: Qt's transforms fail on such numbers."""
    corners = np.reshape(projection.bounds, (2, 2))
    extent = float(np.ptp(corners, axis=0).max())
    if 1e-3 <= extent <= 1e6 and np.abs(corners).max() <= 1e4 * extent:
        return projection
    middle = np.zeros(2) if keep_origin else corners.mean(axis=0) * projection.basis.any(axis=0)
    across, up = projection.axes

    def shifted(axis: Axis, by: float) -> Axis:
        return Axis(axis.title, axis.origin + by * axis.unit, axis.unit * extent)

    return replace(
        projection,
        xy=(projection.xy - middle) / extent,
        axes=(shifted(across, middle[0]), up and shifted(up, middle[1])),
        bounds=_bounds((corners - middle) / extent),
        centre=projection.centre + projection.basis @ middle,
        zoom=1 / extent,
    )
