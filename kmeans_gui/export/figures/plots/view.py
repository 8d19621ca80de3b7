"""Which part of the plane a plot shows. One unit is as long across as up, always."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.table import Floats
from kmeans_gui.export.figures.box import Box


@dataclass(frozen=True)
class View:
    area: Box
    centre: tuple[float, float]
    scale: float  # the page's units for each of the plane's

    @classmethod
    def fitting(cls, area: Box, bounds: Bounds, margin: float) -> "View":
        left, bottom, right, top = bounds
        across, up = (max(side - 2 * margin, side / 2) for side in (area.width, area.height))
        scale = 1 / max((right - left) / across, (top - bottom) / up)
        return cls(area, ((left + right) / 2, (bottom + top) / 2), scale)

    @property
    def bounds(self) -> Bounds:
        x, y = self.centre
        across, up = self.area.width / self.scale / 2, self.area.height / self.scale / 2
        return x - across, y - up, x + across, y + up

    def at(self, places: ArrayLike) -> Floats:
        offsets = np.reshape(places, (-1, 2)) - self.centre
        return np.asarray(offsets * (self.scale, -self.scale) + self.area.centre)
