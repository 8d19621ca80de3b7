"""Turns the mouse on a canvas into pans, zooms, edits and brush strokes."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from kmeans_gui.document.hover import Hover, hover
from kmeans_gui.ui.canvas.plot import BRUSH_RADIUS, Canvas
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.jobs import Lane

SHAKE = 6  # pixels that a click may wander
HOVER_REACH = 9
DAB_SPACING = 7
WHEEL_ZOOM = 1.0016  # for each eighth of a degree


class Gestures(QObject):
    def __init__(self, canvas: Canvas, hand: Hand, run: int) -> None:
        super().__init__(canvas)
        self._canvas, self._hand, self._run = canvas, hand, run
        self._pressed_at: QPointF | None = None
        self._last_at = QPointF()
        self._follow: Callable[[QPointF], None] | None = None
        self._mode: Literal["click", "drag"] = "click"
        self.lane = Lane(self)
        canvas.viewport().setMouseTracking(True)
        canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._mouse(event)
        elif isinstance(event, QWheelEvent):
            self._canvas.zoom(WHEEL_ZOOM ** event.angleDelta().y(), event.position())
        elif isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._canvas.zoom(1 + event.value(), event.position())
        elif isinstance(event, QContextMenuEvent):
            self._menu(event)
        else:
            if event.type() == QEvent.Type.Leave:
                self._canvas.brush_at = None
                self._unhover()
            return False
        return True

    def _mouse(self, event: QMouseEvent) -> None:
        at, kind = event.position(), event.type()
        is_left = event.button() == Qt.MouseButton.LeftButton
        if kind == QEvent.Type.MouseMove:
            self._move(at)
        elif kind == QEvent.Type.MouseButtonRelease:
            self._release(is_left, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.button() != Qt.MouseButton.RightButton:
            self._press(at, is_left, kind == QEvent.Type.MouseButtonDblClick)

    def _press(self, at: QPointF, is_left: bool, is_double: bool) -> None:
        canvas, hand = self._canvas, self._hand
        canvas.setFocus()
        hand.select_run(self._run)
        self._unhover()
        self._pressed_at = self._last_at = at
        self._mode, self._follow = "click", self._pan
        if not is_left:
            return
        if hand.holds("lasso"):
            self._follow, canvas.lasso = self._extend_lasso, [canvas.view.place(at)]
            return
        if not hand.holds("move"):
            self._mode, self._follow = "drag", partial(self._brush, hand.begin_stroke())
            self._last_at = at + QPointF(1.5 * DAB_SPACING, 0)  # one dab, however it rounds
            self._follow(at)
            return
        magnet = canvas.selected = canvas.magnet_at(at)
        if magnet is not None and canvas.shown:
            grip = canvas.view.pixel(canvas.shown.magnets[magnet]) - at
            self._follow = partial(self._drag, hand.begin_drag(magnet), grip)
        elif is_double:
            self._pressed_at = None
            if not hand.places_on_click:
                self._add(at)

    def _move(self, at: QPointF) -> None:
        canvas = self._canvas
        canvas.brush_at = at if self._hand.holds_brush else None
        if self._pressed_at is None or self._follow is None:
            self._look(at)
        elif self._mode == "drag" or QLineF(self._pressed_at, at).length() > SHAKE:
            self._mode = "drag"
            self._follow(at)
        if canvas.brush_at is not None:
            canvas.redraw()

    def _release(self, is_left: bool, adds: bool) -> None:
        at, canvas, hand = self._pressed_at, self._canvas, self._hand
        outline, canvas.lasso = canvas.lasso, []
        self._pressed_at = self._follow = None
        canvas.redraw()
        if at is None or not is_left:
            return
        if len(outline) > 2:
            hand.picker.lasso(outline, adds)
        elif outline:
            hand.picker.point_at(outline[0], HOVER_REACH / canvas.view.scale, adds)
        elif self._mode == "click" and canvas.selected is None and hand.places_on_click:
            self._add(at)

    def _add(self, at: QPointF) -> None:
        if self._canvas.view.area.contains(at):
            self._hand.add(self._canvas.view.place(at))

    def _extend_lasso(self, at: QPointF) -> None:
        self._canvas.lasso.append(self._canvas.view.place(at))
        self._canvas.redraw()

    def _pan(self, at: QPointF) -> None:
        self._canvas.pan(at - self._last_at)
        self._last_at = at

    def _drag(self, drag: Callable[..., None], grip: QPointF, at: QPointF) -> None:
        view, to = self._canvas.view, at + grip
        to.setX(min(max(to.x(), view.area.left()), view.area.right()))
        to.setY(min(max(to.y(), view.area.top()), view.area.bottom()))
        drag(view.place(to))

    def _brush(self, dab: Callable[..., None], at: QPointF) -> None:
        """Dabs are evenly spaced along the stroke, however fast the hand moves."""
        view, stroke = self._canvas.view, QLineF(self._last_at, at)
        if count := int(stroke.length() / DAB_SPACING):
            dabs = [stroke.pointAt((index + 1) / count) for index in range(count)]
            dab([view.place(each) for each in dabs], BRUSH_RADIUS / view.scale)
            self._last_at = at

    def _look(self, at: QPointF) -> None:
        canvas, frame = self._canvas, self._hand.frame
        is_moving = self._hand.tool == "move"
        on_magnet = is_moving and canvas.magnet_at(at) is not None
        shape = Qt.CursorShape
        cursor = (
            shape.ArrowCursor if is_moving and not self._hand.places_on_click else shape.CrossCursor
        )
        canvas.viewport().setCursor(shape.OpenHandCursor if on_magnet else cursor)
        if (
            on_magnet
            or canvas.brush_at is not None
            or frame is None
            or self._run >= len(frame.runs)
        ):
            self._unhover()
            return
        run, place = frame.runs[self._run], canvas.view.place(at)
        reach = HOVER_REACH / canvas.view.scale

        def show(found: Hover | None) -> None:
            if self._hand.frame is frame and found != canvas.hover:
                canvas.hover = found
                canvas.redraw()

        self.lane.submit(lambda _: hover(frame.dataset, run, place, reach), show, interrupt=False)

    def _unhover(self) -> None:
        self.lane.cancel()
        self._canvas.hover = None
        self._canvas.redraw()

    def _menu(self, event: QContextMenuEvent) -> None:
        canvas, hand, at = self._canvas, self._hand, QPointF(event.pos())
        hand.select_run(self._run)
        menu = QMenu(canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (magnet := canvas.magnet_at(at)) is not None:
            menu.addAction(f"Remove Magnet {magnet + 1}", partial(hand.remove, magnet))
            menu.addAction("Select Its Points", partial(hand.picker.cluster, magnet))
        else:
            menu.addAction("Add a Magnet Here", partial(hand.add, canvas.view.place(at)))
        menu.addAction("Reset View", partial(canvas.view_changed.emit, None))
        menu.popup(event.globalPos())
