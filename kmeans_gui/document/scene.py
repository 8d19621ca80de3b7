"""Plain data that says what one frame of one run shows. Whatever draws it decides nothing."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from engine.metrics import Metric
from kmeans_gui.data.projection import Projection
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.document import colours
from kmeans_gui.document.distances import distances
from kmeans_gui.document.geometry import GEOMETRIES, XY
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.membership import Inks, Membership
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.regions import Polygon, regions
from kmeans_gui.document.timeline import Entry

MOST_DOTS = 5_000  # past this the points are a raster
MOST_RINGS = 400  # past this the points that changed sides are darkened instead
MOST_PULLS = 800
MOST_MOVING_REGIONS = 24  # more would take longer than a frame of a glide
NO_ROWS: Rows = np.empty(0, np.intp)


@dataclass(frozen=True)
class Measure:
    """A path from a point to a magnet, and its length."""

    path: list[XY]
    magnet: int
    label: str


@dataclass(frozen=True, eq=False)
class Scene:
    projection: Projection
    metric: Metric
    palette: colours.Palette
    inks: Inks | None = field(default=None, repr=False)
    """Each point's row of the palette; None for its first."""
    magnets: Floats = field(default_factory=lambda: np.empty((0, 2)))
    legend: Legend = ()
    """A key for each magnet."""
    trails: list[Floats] = field(default_factory=list)
    """Where each magnet has been before."""
    regions: list[Polygon] = field(default_factory=list)
    ringed: Rows = field(default_factory=lambda: NO_ROWS)
    pulled: Rows = field(default_factory=lambda: NO_ROWS)
    measure: Measure | None = None
    shapes: bool = False

    @classmethod
    def bare(cls, projection: Projection, metric: Metric) -> "Scene":
        return cls(projection, metric, colours.palette([colours.UNASSIGNED]))

    @property
    def has_dots(self) -> bool:
        return len(self.projection.xy) <= MOST_DOTS

    def has_same_points(self, other: "Scene | None") -> bool:
        """Whether the points look as they do in the other scene, and need no redrawing."""
        return (
            other is not None
            and (self.projection, self.shapes) == (other.projection, other.shapes)
            and self.inks is other.inks
            and np.array_equal(self.palette, other.palette)
        )

    def on_the_way(self, origins: Floats, share: float) -> "Scene":
        """With the magnets this share of the way here from their origins, regions and all."""
        count = len(origins)
        if share >= 1 or count > len(self.magnets):
            return self
        magnets = self.magnets.copy()
        magnets[:count] += (1 - share) * (origins - magnets[:count])
        if self.projection.ring:
            lengths = np.hypot(*magnets.T)[:, None]
            magnets *= np.hypot(*self.magnets[0]) / np.where(lengths > 0, lengths, 1)
        moving = self.regions
        if moving and len(magnets) <= MOST_MOVING_REGIONS:
            moving = regions(self.metric.name, magnets, self.projection.bounds)
        return replace(self, magnets=magnets, regions=moving)

    def path(self, point: XY, magnet: XY) -> list[XY]:
        """The metric's own path where the plane can show it, and otherwise a straight line."""
        geometry = GEOMETRIES.get(self.metric.name)
        if geometry and self.projection.kind == "plane":
            return geometry.path(point, magnet)
        return [point, magnet]


def placing_scene(bare: Scene, entry: Entry, is_farthest: bool, odds: Floats | None) -> Scene:
    """While the magnets go down: the odds of the next draw, or the distance that won."""
    positions = np.asarray(entry.step.centroids)
    scene = replace(bare, magnets=bare.projection.place(positions))
    if odds is not None:
        levels = np.ceil(odds * ((colours.ODDS_LEVELS - 1) / (odds.max() or 1)))
        inks = levels.clip(max=colours.ODDS_LEVELS - 1).astype(np.uint16)
        scene = replace(scene, inks=inks, palette=colours.odds_palette())
    if is_farthest and len(positions) > 1:
        gaps = distances(bare.metric, positions[-1], positions[:-1])
        nearest = int(np.argmin(gaps))
        path = scene.path(tuple(scene.magnets[-1]), tuple(scene.magnets[nearest]))
        scene = replace(scene, measure=Measure(path, nearest, readable(gaps[nearest])))
    return scene


def clustered_scene(
    bare: Scene, entries: list[Entry], membership: Membership, layers: frozenset[str]
) -> Scene:
    projection = bare.projection
    magnets = projection.place(entries[-1].step.centroids)
    palette = colours.palette([key.colour for key in bare.legend])
    inks, ringed = membership.labels, membership.switched
    if len(ringed) > MOST_RINGS and not bare.has_dots:
        inks = inks.copy()
        inks[ringed] += len(palette)
        darker = palette * (0.62, 0.62, 0.62, 1)
        palette, ringed = np.vstack([palette, darker.astype(np.uint8)]), NO_ROWS
    has_regions = "regions" in layers and projection.is_faithful
    stride = -(-len(inks) // MOST_PULLS)
    return replace(
        bare,
        palette=palette,
        inks=inks,
        magnets=magnets,
        trails=_trails(projection, entries) if "trails" in layers else [],
        regions=regions(bare.metric.name, magnets, projection.bounds) if has_regions else [],
        ringed=ringed,
        pulled=np.arange(0, len(inks), stride) if "pulls" in layers else NO_ROWS,
        shapes="shapes" in layers,
    )


def _trails(projection: Projection, entries: list[Entry]) -> list[Floats]:
    visits: list[NDArray[np.float64]] = []
    for entry in entries:
        if entry.step.kind == "assign" and not entry.edit:
            continue
        places = projection.place(entry.step.centroids)
        # Magnets are renumbered when their count changes, so the trails begin again.
        visits = [*visits, places] if visits and len(visits[0]) == len(places) else [places]
    paths = np.stack(visits, axis=1)
    return [path[:-1][(path[:-1] != path[1:]).any(axis=1)] for path in paths]
