"""The points: crisp dots when they are few, and a raster of every one when they are many."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sizes import SHAPES, dot_diameter
from kmeans_gui.progress import Progress
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.jobs import Lane

_SYMBOLS = {
    "circle": "o",
    "square": "s",
    "triangle": "t1",
    "diamond": "d",
    "plus": "+",
    "wedge": "t",
    "star": "star",
    "cross": "x",
    "pentagon": "p",
}
SYMBOLS = np.array([_SYMBOLS[shape] for shape in SHAPES], object)


class Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(pen=None)
        self._brushes: dict[tuple[int, ...], QBrush] = {}
        self._scene: Scene | None = None
        self._size = 1.0

    def show_scene(self, scene: Scene, size: float) -> None:
        self.setVisible(scene.has_dots)
        is_drawn = scene.has_same_points(self._scene) and size == self._size
        self._scene, self._size = scene, size
        if is_drawn or not scene.has_dots:
            return
        xy = scene.projection.xy
        inks = np.zeros(len(xy), int) if scene.inks is None else scene.inks
        # Faint points go underneath, and those with no place are left out.
        order = np.argsort(scene.palette[inks, 3], kind="stable")
        order = order[~np.isnan(xy[order]).any(axis=1)]
        labels = scene.labels if scene.shapes else None
        symbols = "o" if labels is None else SYMBOLS[labels[order] % len(SHAPES)]
        # pyqtgraph keeps a sprite for each brush object, so the same ones are used again.
        brushes = [
            self._brushes.setdefault(tuple(rgba), QBrush(QColor(*rgba)))
            for rgba in scene.palette.tolist()
        ]
        self.setData(
            x=xy[order, 0],
            y=xy[order, 1],
            brush=np.array(brushes, object)[inks[order]],
            symbol=symbols,
            size=dot_diameter(len(xy)) * size * (1.25 if scene.shapes else 1),
        )


class Raster(QObject):
    """Drawn off the UI thread. Until the next is ready, the last moves and scales with the view."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane(self)
        self._picture: tuple[QImage, Bounds] | None = None
        self._scene: Scene | None = None
        self._view: tuple[View, float] | None = None

    def show_scene(self, scene: Scene, view: View, dpr: float, size: float) -> None:
        before, self._scene = self._scene, scene
        same_points = before is not None and before.projection is scene.projection
        if scene.has_dots or not same_points:
            self.lane.cancel()
            self._picture = None
        if scene.has_dots or (scene.has_same_points(before) and self._view == (view, dpr * size)):
            return
        self._view = view, dpr * size
        self.lane.submit(partial(_draw, scene, view, dpr, size), self._keep, interrupt=False)

    def paint(self, painter: QPainter, view: View) -> None:
        if self._picture:
            image, (left, bottom, right, top) = self._picture
            painter.drawImage(QRectF(view.pixel((left, top)), view.pixel((right, bottom))), image)

    def _keep(self, picture: tuple[QImage, Bounds]) -> None:
        self._picture = picture
        self.changed.emit()


def _draw(scene: Scene, view: View, dpr: float, size: float, _: Progress) -> tuple[QImage, Bounds]:
    from kmeans_gui.document.raster import raster

    width, height = (max(1, round(side * dpr)) for side in (view.area.width(), view.area.height()))
    xy, bounds = scene.projection.xy, view.bounds
    picture = raster(xy, scene.inks, scene.palette, bounds, (width, height), dpr * size)
    image = QImage(picture.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), bounds
