"""Plain data that says what one frame of one run shows. Whatever draws it decides nothing."""

from dataclasses import dataclass, field, replace

import numpy as np

from engine.metrics import Metric
from kmeans_gui.data.projection import Projection
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.document import colours
from kmeans_gui.document.geometry import GEOMETRIES, XY
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.membership import Inks
from kmeans_gui.document.regions import Polygon, regions
from kmeans_gui.document.tint import ColourKey

MOST_DOTS = 5_000  # past this the points are a raster
MOST_MOVING_REGIONS = 24  # more would take longer than a frame of a glide
MOST_MORPHING = 2_500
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
    colour_key: ColourKey | None = None
    """Set where the points are coloured by a column."""
    magnets: Floats = field(default_factory=lambda: np.empty((0, 2)))
    legend: Legend = ()
    """A key for each magnet."""
    labels: Inks | None = field(default=None, repr=False)
    """Each point's magnet, once they have been assigned."""
    trails: list[Floats] = field(default_factory=list)
    """Where each magnet has been before."""
    regions: list[Polygon] = field(default_factory=list)
    ringed: Rows = field(default_factory=lambda: NO_ROWS)
    pulled: Rows = field(default_factory=lambda: NO_ROWS)
    marked: Rows = field(default_factory=lambda: NO_ROWS)
    """The selected points, where they are so few that a magnet could hide them."""
    measure: Measure | None = None
    shapes: bool = False
    arrows: tuple[tuple[str, XY], ...] = ()
    """Columns' names, and the tips of their arrows from the origin."""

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
            and (self.labels is other.labels or not self.shapes)
            and np.array_equal(self.palette, other.palette)
        )

    def path(self, point: XY, magnet: XY) -> list[XY]:
        """The metric's own path where the plane can show it, and otherwise a straight line."""
        geometry = GEOMETRIES.get(self.metric.name)
        if geometry and self.projection.kind == "plane":
            return geometry.path(point, magnet)
        return [point, magnet]

    def on_the_way(self, origins: Floats, share: float) -> "Scene":
        """With the magnets this share of the way here from their origins, regions and all."""
        count = len(origins)
        if share >= 1 or count > len(self.magnets):
            return self
        magnets = self.magnets.copy()
        magnets[:count] += (1 - share) * (origins - magnets[:count])
        if self.projection.ring and count:
            lengths = np.hypot(*magnets.T)[:, None]
            magnets *= np.hypot(*self.magnets[0]) / np.where(lengths > 0, lengths, 1)
        moving = self.regions
        if moving and len(magnets) <= MOST_MOVING_REGIONS:
            moving = regions(self.metric.name, magnets, self.projection.bounds)
        return replace(self, magnets=magnets, regions=moving)

    @property
    def morphing(self) -> slice:
        """The points that are seen to travel when the view changes."""
        return slice(None, None, 1 + len(self.projection.xy) // (MOST_MORPHING + 1))

    def morphed(self, points: Floats, magnets: Floats, share: float) -> "Scene":
        """Just points and magnets, this share of the way here from where another view had them."""
        if share >= 1:
            return self
        xy = points + share * (self.projection.xy[self.morphing] - points)
        magnets = magnets if magnets.shape == self.magnets.shape else self.magnets
        inks, labels = (
            each if each is None else each[self.morphing] for each in (self.inks, self.labels)
        )
        return replace(
            Scene(replace(self.projection, xy=xy), self.metric, self.palette, inks),
            magnets=magnets + share * (self.magnets - magnets),
            legend=self.legend,
            labels=labels,
            shapes=self.shapes,
        )
