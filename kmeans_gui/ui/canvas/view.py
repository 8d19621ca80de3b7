"""Which part of the plane is on screen. One unit is as long across as up, always."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, starmap

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.table import Bools, Floats, Rows
from kmeans_gui.document.geometry import XY

MARGIN = 26  # pixels round the data, enough for a magnet on the outermost point
LEAST_ZOOM, MOST_ZOOM = 1 / 8, 1e7
FARTHEST_PAN = 8  # times the data's extent


def widened(bounds: Bounds, places: Floats, data: Bounds) -> Bounds:
    """To take in those places that are near enough not to shrink the data to a speck."""
    corners = np.reshape(data, (2, 2))
    reach = np.ptp(corners, axis=0).max()
    is_near = ((places >= corners[0] - reach) & (places <= corners[1] + reach)).all(axis=1)
    whole = np.vstack([np.reshape(bounds, (2, 2)), places[is_near]])
    (left, bottom), (right, top) = whole.min(axis=0).tolist(), whole.max(axis=0).tolist()
    return left, bottom, right, top


@dataclass(frozen=True)
class View:
    area: QRectF  # in pixels
    centre: XY
    scale: float  # pixels for each unit

    @classmethod
    def fitting(cls, area: QRectF, bounds: Bounds, margin: float = MARGIN) -> "View":
        left, bottom, right, top = bounds
        room = [max(side - 2 * margin, 0.85 * side, 1) for side in (area.width(), area.height())]
        scale = 1 / max((right - left) / room[0], (top - bottom) / room[1])
        return cls(area, ((left + right) / 2, (bottom + top) / 2), scale)

    @property
    def bounds(self) -> Bounds:
        return (*self.place(self.area.bottomLeft()), *self.place(self.area.topRight()))

    def pixels(self, places: ArrayLike) -> Floats:
        middle = self.area.center()
        offsets = np.reshape(places, (-1, 2)) - self.centre
        return np.asarray(offsets * (self.scale, -self.scale) + (middle.x(), middle.y()))

    def holds(self, places: Floats, margin: float = 1) -> Bools:
        area, pixels = self.area.adjusted(-margin, -margin, margin, margin), self.pixels(places)
        first, last = area.topLeft().toTuple(), area.bottomRight().toTuple()
        return np.asarray(((pixels >= first) & (pixels <= last)).all(axis=1))

    def pixel(self, place: ArrayLike) -> QPointF:
        return QPointF(*self.pixels(place)[0])

    def polygon(self, places: ArrayLike) -> QPolygonF:
        return QPolygonF(list(starmap(QPointF, self.pixels(places).tolist())))

    def path(self, shapes: Sequence[Sequence[XY]]) -> QPainterPath:
        if len(shapes) == 1:  # the usual case, and several times as quick
            (path := QPainterPath()).addPolygon(self.polygon(shapes[0]))
            return path
        lasts = np.cumsum([len(shape) for shape in shapes]) - 1
        return self.lines(list(chain.from_iterable(shapes)), lasts)

    def lines(self, places: ArrayLike, lasts: Rows) -> QPainterPath:
        """Through these places, lifting the pen after each of the `lasts`."""
        pixels = self.pixels(places)
        goes_on = np.ones(len(pixels), bool)
        goes_on[lasts] = False
        path: QPainterPath = arrayToQPath(*pixels.T, goes_on, finiteCheck=False)
        return path

    def places(self, pixels: Floats) -> Floats:
        offsets = pixels - self.area.center().toTuple()
        return np.asarray(offsets / (self.scale, -self.scale) + self.centre)

    def place(self, pixel: QPointF) -> XY:
        offset = pixel - self.area.center()
        return self.centre[0] + offset.x() / self.scale, self.centre[1] - offset.y() / self.scale

    def keeps_its_corner(self, area: QRectF) -> bool:
        """As it does when only the axis changes its width."""
        return area.bottomRight() == self.area.bottomRight()

    def within(self, area: QRectF) -> "View":
        """If only the axis has changed its width, every point stays where it is."""
        centre = self.place(area.center()) if self.keeps_its_corner(area) else self.centre
        return View(area, centre, self.scale)

    def panned(self, by: QPointF, data: Bounds) -> "View":
        reach = FARTHEST_PAN * max(data[2] - data[0], data[3] - data[1])
        x, y = self.place(self.area.center() - by)
        x = min(max(x, data[0] - reach), data[2] + reach)
        y = min(max(y, data[1] - reach), data[3] + reach)
        return View(self.area, (x, y), self.scale)

    def zoomed(self, factor: float, about: QPointF, data: Bounds) -> "View":
        whole = View.fitting(self.area, data).scale
        scale = min(max(self.scale * factor, whole * LEAST_ZOOM), whole * MOST_ZOOM)
        zoomed = View(self.area, self.centre, scale)
        return zoomed.panned(about - zoomed.pixel(self.place(about)), data)
