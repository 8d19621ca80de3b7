"""Lays the points on a plane. In the clustered space the scales are equal, so near looks near."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.data.wording import counted
from kmeans_gui.progress import Progress

Bounds = tuple[float, float, float, float]  # left, bottom, right, top
COLUMNS_ASPECT = 1.3


@dataclass(frozen=True)
class Axis:
    """The place p on this axis is labelled origin + p * unit."""

    title: str
    origin: float = 0.0
    unit: float = 1.0


@dataclass(frozen=True, eq=False)
class Projection:
    """Where it is linear, the point p is drawn at (p - centre) @ basis * zoom."""

    kind: Literal["line", "plane", "pca", "separating", "columns", "tsne"]
    xy: Floats = field(repr=False)
    """NaN for a point with a gap in a column that is shown but not clustered."""
    axes: tuple[Axis, Axis | None]
    bounds: Bounds
    centre: Floats = field(default_factory=lambda: np.empty(0))
    basis: Floats = field(default_factory=lambda: np.empty((0, 2)))
    zoom: float = 1.0
    ring: float | None = None
    """Where only direction counts, magnets are drawn this far from the origin."""
    note: str = ""
    """What the view hides, and where it puts magnets if it is not linear."""

    @property
    def is_faithful(self) -> bool:
        """Whether the plane hides nothing, so that regions drawn on it are true."""
        return self.kind in ("line", "plane")

    @property
    def is_linear(self) -> bool:
        return len(self.basis) > 0

    def place(self, positions: ArrayLike) -> Floats:
        rows = np.asarray(positions, np.float64).reshape(-1, len(self.centre))
        return (rows * (self.ring or 1) - self.centre) @ self.basis * self.zoom

    def lift(self, xy: ArrayLike, like: ArrayLike) -> Floats:
        """The position that is drawn at xy and matches `like` in all that the plane hides."""
        shift = (np.asarray(xy) - self.place(like)[0]) / self.zoom
        lengths = np.square(self.basis).sum(axis=0)  # its two directions are at right angles
        step = self.basis @ (shift / np.where(lengths > 0, lengths, 1))
        return np.asarray(np.multiply(like, self.ring or 1) + step)


def direct(dataset: Dataset, on_sphere: bool) -> Projection:
    """One or two columns, as they are clustered."""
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
    plane = Projection("plane", xy, (axes[0], axes[-1]), bounds, np.zeros(width), np.eye(width, 2))
    if width == 1:
        note = "One column: the points are spread up and down only to keep them apart."
        plane = replace(plane, kind="line", axes=(axes[0], None), note=note)
    return _within_reach(replace(plane, ring=ring))


def principal(
    dataset: Dataset, on_sphere: bool, components: tuple[int, int], progress: Progress
) -> Projection:
    from kmeans_gui.data.pca import principal_plane

    xy, centre, basis, shares = principal_plane(_space(dataset, on_sphere), progress, components)
    across, up = (
        Axis(f"PC{index + 1} · {share:.1%} of the variance")
        for index, share in zip(components, shares, strict=True)
    )
    hidden = 1 - sum(dict(zip(components, shares, strict=True)).values())
    note = f"Clustered on {len(dataset.columns):,} columns. This plane hides " + (
        "under 1% of their variance."
        if hidden < 0.01
        else f"{hidden:.0%} of their variance, so near here may be far apart."
    )
    return _within_reach(Projection("pca", xy, (across, up), _bounds(xy), centre, basis, note=note))


def separating(
    dataset: Dataset, on_sphere: bool, labels: np.ndarray, progress: Progress
) -> Projection:
    from kmeans_gui.data.pca import projected
    from kmeans_gui.data.separating import separating_plane

    points = _space(dataset, on_sphere)
    centre, basis = separating_plane(points, labels, progress)
    xy, axes = projected(points, centre, basis, progress), (Axis("Best"), Axis("Second best"))
    note = "The plane that best parts the run's final clusters. It flatters them, by design."
    return _within_reach(Projection("separating", xy, axes, _bounds(xy), centre, basis, note=note))


def embedded(dataset: Dataset, metric: str, progress: Progress) -> Projection:
    from kmeans_gui.data.tsne import tsne

    xy, remark = tsne(dataset.points, metric, progress)
    note = "Keeps neighbours, but not distances or sizes. Each magnet sits on its nearest point."
    axes = Axis("t-SNE 1"), Axis("t-SNE 2")
    return Projection("tsne", xy, axes, _bounds(xy), note=f"{note} {remark}".strip())


def two_columns(dataset: Dataset, on_sphere: bool, names: tuple[str, ...]) -> Projection:
    """Any two columns in their own units, each stretched to fill the plot."""
    columns = dataset.table.numbers
    is_linear = not on_sphere and set(names) <= set(dataset.columns)
    xy, axes = np.empty((len(dataset.kept), 2)), []
    centre, basis = np.zeros(len(dataset.columns)), np.zeros((len(dataset.columns), 2))
    for side, (name, length) in enumerate(zip(names, (COLUMNS_ASPECT, 1), strict=True)):
        origin, unit, values = 0.0, 1.0, columns[name]
        if name in dataset.columns:
            index = dataset.columns.index(name)
            origin, unit = dataset.scaling.origin[index], dataset.scaling.unit[index]
            values = dataset.points[:, index]
        else:
            values = values[dataset.kept]
        low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)])
        stretch = (high - low) / length or 1.0
        xy[:, side] = (values - low) / stretch
        axes.append(Axis(name, origin + low * unit, stretch * unit))
        if is_linear:
            centre[index], basis[index, side] = low, 1 / stretch
    hidden = len(set(dataset.columns) - set(names))
    note = "Each axis has its own scale"
    note += f", and this view hides {counted(hidden, 'clustered column')}." if hidden else "."
    bounds = 0, 0, COLUMNS_ASPECT, 1
    if is_linear:
        return Projection("columns", xy, (axes[0], axes[1]), bounds, centre, basis, note=note)
    note += " Magnets are drawn at the mean of their points."
    return Projection("columns", xy, (axes[0], axes[1]), bounds, note=note)


def loading_arrows(
    projection: Projection, names: tuple[str, ...], most: int = 8
) -> tuple[tuple[str, tuple[float, float]], ...]:
    """The columns that weigh most in the plane, as arrows that fit within the points."""
    left, bottom, right, top = projection.bounds
    lengths = np.hypot(*projection.basis.T)
    tips = projection.basis * (0.42 * min(right - left, top - bottom) / lengths.max())
    return tuple((names[i], (tips[i, 0], tips[i, 1])) for i in np.argsort(-lengths)[:most])


def directions(points: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return np.asarray(points / np.where(lengths > 0, lengths, 1)[:, None])


def _space(dataset: Dataset, on_sphere: bool) -> Floats:
    return directions(dataset.points) if on_sphere else dataset.points


def _bounds(xy: Floats) -> Bounds:
    if not len(xy):
        return -1.0, -1.0, 1.0, 1.0
    x, y = xy.T
    left, bottom, right, top = float(x.min()), float(y.min()), float(x.max()), float(y.max())
    if left == right and bottom == top:
        margin = max(abs(left), abs(top)) or 1.0
        return left - margin, bottom - margin, right + margin, top + margin
    return left, bottom, right, top


def _within_reach(projection: Projection) -> Projection:
    """Bring very large, tiny or distant data near 1: Qt's transforms fail on such numbers."""
    corners = np.reshape(projection.bounds, (2, 2))
    extent = float(np.ptp(corners, axis=0).max())
    if 1e-3 <= extent <= 1e6 and np.abs(corners).max() <= 1e4 * extent:
        return projection
    # The origin matters where only direction counts, and where arrows start from it.
    is_movable = projection.is_faithful and not projection.ring
    middle = corners.mean(axis=0) * projection.basis.any(axis=0) * is_movable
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
