"""Does from the keyboard what the mouse does on the active plot."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QCursor

from kmeans_gui.ui.canvas.plot import BRUSH_RADIUS, Canvas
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
SPIRAL = 30, 137.5  # pixels and degrees: a sunflower's, which leaves no two places close
DABS = 4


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

    def add(self) -> None:
        """A dab of the brush, if one is held. Otherwise a magnet, which can then be nudged."""
        canvas = self._canvas()
        if self._hand.holds_brush:
            at = canvas.view.place(self._brush_moved(QPointF()))
            self._hand.begin_stroke()([at] * DABS, BRUSH_RADIUS / canvas.view.scale)
        elif canvas.shown:
            self._hand.add(canvas.view.place(self._free_place()))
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
        if self._hand.holds_brush:
            self._brush_moved(way * BRUSH_RADIUS)
            return
        if canvas.selected is None:
            self.select_next()
        if frame and canvas.selected is not None and canvas.selected < len(frame.run.scene.magnets):
            at = canvas.view.pixel(frame.run.scene.magnets[canvas.selected])
            self._hand.begin_drag(canvas.selected)(canvas.view.place(at + way * NUDGE))

    def _brush_moved(self, by: QPointF) -> QPointF:
        canvas = self._canvas()
        at = canvas.view.area.center() if canvas.brush_at is None else canvas.brush_at
        canvas.brush_at = at + by if canvas.view.area.contains(at + by) else at
        canvas.redraw()
        return canvas.brush_at

    def _free_place(self) -> QPointF:
        """Under the pointer, or else in the middle; and beside any magnet that is there."""
        canvas, wanted = self._canvas(), self._pointer()
        if not canvas.view.area.contains(wanted):
            wanted = canvas.view.area.center()
        turns = (QLineF.fromPolar(SPIRAL[0] * turn**0.5, SPIRAL[1] * turn) for turn in range(50))
        places = (wanted + turn.p2() for turn in turns)
        return next((each for each in places if canvas.magnet_at(each) is None), wanted)

    def _pointer(self) -> QPointF:
        return QPointF(self._canvas().viewport().mapFromGlobal(QCursor.pos()))
