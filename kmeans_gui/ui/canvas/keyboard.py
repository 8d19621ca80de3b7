"""Does from the keyboard what the mouse does on the active plot."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QCursor

from kmeans_gui.ui.canvas.plot import Canvas
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument

DIRECTIONS = {
    "Left": QPointF(-1, 0),
    "Right": QPointF(1, 0),
    "Up": QPointF(0, -1),
    "Down": QPointF(0, 1),
}
NUDGE = 12
PAN = 60


class Keyboard:
    def __init__(self, live: LiveDocument, hand: Hand, canvas: Callable[[], Canvas]) -> None:
        self._live, self._hand, self._canvas = live, hand, canvas

    def zoom(self, factor: float) -> None:
        self._canvas().zoom(factor)

    def pan(self, way: QPointF) -> None:
        self._canvas().pan(way * -PAN)

    def select_next(self) -> None:
        canvas = self._canvas()
        if canvas.shown and (count := len(canvas.shown.magnets)):
            canvas.selected = 0 if canvas.selected is None else (canvas.selected + 1) % count
            canvas.redraw()

    def add_magnet(self) -> None:
        """Under the pointer, or else in the middle, from where it can be nudged."""
        canvas, at = self._canvas(), self._pointer()
        if not canvas.view.area.contains(at):
            at = canvas.view.area.center()
        if canvas.shown:
            self._hand.add(canvas.view.place(at))
            canvas.selected = len(canvas.shown.magnets)

    def remove(self) -> None:
        canvas = self._canvas()
        magnet = canvas.magnet_at(self._pointer()) if canvas.selected is None else canvas.selected
        canvas.selected = None
        if magnet is None:
            self._hand.refused.emit("Click a magnet first, or press M to select one.")
        else:
            self._hand.remove(magnet)

    def nudge(self, way: QPointF) -> None:
        canvas, frame = self._canvas(), self._live.settled_frame
        if canvas.selected is None:
            self.select_next()
        if frame and canvas.selected is not None and canvas.selected < len(frame.run.scene.magnets):
            at = canvas.view.pixel(frame.run.scene.magnets[canvas.selected])
            self._hand.begin_drag(canvas.selected)(canvas.view.place(at + way * NUDGE))

    def _pointer(self) -> QPointF:
        return QPointF(self._canvas().viewport().mapFromGlobal(QCursor.pos()))
