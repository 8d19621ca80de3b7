"""Many points, as a raster of every one."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.scene import Scene
from kmeans_gui.progress import Progress
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.jobs import Lane

if TYPE_CHECKING:
    from kmeans_gui.document.raster import Easel

Picture = tuple[QImage, Bounds]
MOST_AWAITED = 2_000_000


class Raster(QObject):
    """Drawn off the UI thread. Until the next is ready, the last moves and scales with the view."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane(self)
        self._picture: Picture | None = None
        self._easel: Easel | None = None
        self._scene: Scene | None = None
        self._view: tuple[View, float] | None = None

    @property
    def is_due(self) -> bool:
        """Whether a new picture will come within about a frame."""
        is_quick = self._scene is not None and len(self._scene.projection.xy) <= MOST_AWAITED
        return is_quick and self._picture is not None and self.lane.is_busy

    def show_scene(self, scene: Scene, view: View, dpr: float, size: float) -> None:
        before, self._scene = self._scene, scene
        same_points = before is not None and before.projection is scene.projection
        if scene.has_dots or not same_points:
            self.lane.cancel()
            self._picture = self._easel = None
        if scene.has_dots or (scene.has_same_points(before) and self._view == (view, dpr * size)):
            return
        self._view = view, dpr * size
        self.lane.submit(partial(self._draw, scene, view, dpr, size), self._keep, interrupt=False)

    def paint(self, painter: QPainter, view: View) -> None:
        if self._picture:
            image, (left, bottom, right, top) = self._picture
            painter.drawImage(QRectF(view.pixel((left, top)), view.pixel((right, bottom))), image)

    def _keep(self, picture: Picture) -> None:
        self._picture = picture
        self.changed.emit()

    def _draw(self, scene: Scene, view: View, dpr: float, size: float, _: Progress) -> Picture:
        from kmeans_gui.document.raster import Easel  # it needs Numba, which is slow to import

        self._easel = easel = self._easel or Easel()
        width, height = (max(1, round(side * dpr)) for side in view.area.size().toTuple())
        xy, bounds = scene.projection.xy, view.bounds
        palette = scene.palette[:, [2, 1, 0, 3]]  # the order of the bytes that Qt paints soonest
        pixels = easel.draw(xy, scene.inks, palette, bounds, (width, height), dpr * size)
        return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied), bounds
