"""Shows one scene, gliding to it from the one before."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import (
    QAbstractAnimation,
    QEasingCurve,
    QPointF,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent

from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.hover import Hover
from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sizes import crowding, magnet_radius
from kmeans_gui.ui.canvas.axes import QuietPlot
from kmeans_gui.ui.canvas.dots import paint_dots
from kmeans_gui.ui.canvas.marks import Marks
from kmeans_gui.ui.canvas.raster import Raster
from kmeans_gui.ui.canvas.view import View, widened
from kmeans_gui.ui.preferences import Preferences

BRUSH_RADIUS = 26
MOST_WHILE_RESIZING = 100  # magnets. One change of layout resizes a plot many times over
SPARE_AXIS = 10  # pixels, so that the plot's edge does not shift at every turn of the wheel
SETTLING_MS = 30
POP = QEasingCurve(QEasingCurve.Type.OutBack)


class Canvas(QuietPlot):
    view_changed = Signal(object)  # by the user: the new view, or None for the whole data

    def __init__(self, preferences: Preferences) -> None:
        super().__init__("Points and magnets", margins=(4, 6, 0, 4))
        self.shown: Scene | None = None  # as on screen, so perhaps in mid-glide
        self.hover: Hover | None = None
        self.selected: int | None = None
        self.brush_at: QPointF | None = None
        self.lasso: list[XY] = []
        self.view = View(QRectF(0, 0, 1, 1), (0, 0), 1)
        self.raster = Raster(self)
        self._preferences = preferences
        self._target: Scene | None = None
        self._has_axes, self._was_tabbed_to = True, False
        self._extent: Bounds | None = None  # of the points, and of any magnets placed beside them
        self._tween: Callable[[float], Scene] | None = None
        self._first_new = 0
        self._chosen_view: View | None = None
        self._is_painted = True
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._glide_to)
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self._fit)
        self._settling.timeout.connect(self.redraw)

        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.box.setAspectLocked(True)
        self.box.sigResized.connect(self._fit)
        self.raster.changed.connect(self.redraw)
        preferences.changed.connect(self._restyle)
        self._restyle()

    @property
    def is_busy(self) -> bool:
        handle = self.window().windowHandle()
        owes_paint = not self._is_painted and self.isVisible() and handle and handle.isExposed()
        is_changing = self._is_gliding or self._settling.isActive()
        return bool(is_changing or self.raster.lane.is_busy or owes_paint)

    @property
    def _is_gliding(self) -> bool:
        return self._glide.state() == QAbstractAnimation.State.Running

    @property
    def zoomed_to(self) -> Bounds | None:
        is_whole = self._target is None or self._extent == self._target.projection.bounds
        return None if is_whole and not self._chosen_view else self.view.bounds

    @property
    def _room(self) -> float:
        return min(self.view.area.width(), self.view.area.height()) / self._preferences.size

    @property
    def _dot_size(self) -> float:
        return self._preferences.size * crowding(self._room)

    def show_scene(self, scene: Scene, glide_ms: int, same_rows: bool) -> None:
        """With the same rows in another view, the points themselves travel."""
        before, view, projection = self.shown, self.view, scene.projection
        is_new_view = self._target is None or self._target.projection is not projection
        self._glide.stop()
        self.shown = self._target = scene
        self.hover = None
        if self.selected is not None and self.selected >= len(scene.magnets):
            self.selected = None
        if before is None or before.projection.axes != projection.axes:
            self.across.show_axis(projection.axes[0])
            if projection.axes[1]:
                self.up.show_axis(projection.axes[1])
            self.show_axes(self._has_axes)
            self._chosen_view = self._extent = None
        if before is None or before.projection.bounds != projection.bounds:
            self._chosen_view = self._extent = None
        self._fit()
        if before and glide_ms and same_rows and self.isVisible():
            self._start_glide(before, view, scene, is_new_view, glide_ms)

    def _start_glide(self, before: Scene, view: View, scene: Scene, morphs: bool, ms: int) -> None:
        self._first_new = len(scene.magnets)
        if morphs:
            points = before.projection.xy[before.morphing]
            points, magnets = (self.view.places(view.pixels(xy)) for xy in (points, before.magnets))
            self._tween = partial(scene.morphed, points, magnets)
        elif _has_moved(before, scene):
            self._tween, self._first_new = (
                partial(scene.on_the_way, before.magnets),
                len(before.magnets),
            )
        else:
            return
        self._glide.setDuration(ms if self._first_new == len(scene.magnets) else ms // 2)
        self._glide.start()
        self._glide_to(0)

    def show_axes(self, has_axes: bool) -> None:
        self._has_axes = has_axes
        has_height = self._target is not None and self._target.projection.axes[1] is not None
        for axis, is_shown in ((self.across, has_axes), (self.up, has_axes and has_height)):
            if axis.isVisible() != is_shown:
                (axis.show if is_shown else axis.hide)()  # only these give up its room

    def zoom_to(self, bounds: Bounds) -> None:
        self.view_changed.emit(View.fitting(self.view.area, bounds, margin=0))

    def look(self, view: View | None) -> None:
        self._chosen_view, self._extent, self.hover = view, None, None
        self._fit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if self.shown:
            about = self.view.area.center() if about is None else about
            self.view_changed.emit(self.view.zoomed(factor, about, self.shown.projection.bounds))

    def pan(self, by: QPointF) -> None:
        if self.shown:
            self.view_changed.emit(self.view.panned(by, self.shown.projection.bounds))

    def magnet_at(self, pixel: QPointF) -> int | None:
        if self.shown is None or not len(magnets := self.shown.magnets):
            return None
        gaps = np.hypot(*(self.view.pixels(magnets) - pixel.toTuple()).T)
        reach = self._magnet_radius(self.shown) + 3
        return int(gaps.argmin()) if gaps.min() <= reach else None

    def redraw(self) -> None:
        self._is_painted = False
        self.viewport().update()

    def stop(self) -> None:
        self._glide.stop()
        self._settling.stop()
        self.raster.lane.cancel()

    def focusInEvent(self, event: QFocusEvent) -> None:
        reasons = Qt.FocusReason
        self._was_tabbed_to = event.reason() in (reasons.TabFocusReason, reasons.BacktabFocusReason)
        if self._was_tabbed_to:  # only then is its focus shown
            self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._was_tabbed_to:
            self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._is_painted = True

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawBackground(painter, rect)
        if marks := self._begin(painter):
            marks.regions()
            marks.pull_lines()
            if marks.scene.has_dots:
                paint_dots(painter, marks.scene, self.view, self._dot_size)
            else:
                self.raster.paint(painter, self.view)
            painter.restore()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if not (marks := self._begin(painter)):
            return
        marks.directions()
        marks.rings(self._dot_size)
        marks.trails()
        measure = marks.scene.measure
        for rank, each in enumerate(self.hover.measures if self.hover else []):
            marks.measure(each, rank == 0)
        if measure:
            marks.measure(measure)
        growth = POP.valueForProgress(self._glide.currentValue()) if self._is_gliding else 1
        radius = self._magnet_radius(marks.scene)
        marks.names(radius)
        marks.magnets(radius, growth, self._first_new, self.selected)
        marks.marked()
        if self._was_tabbed_to and self.hasFocus():
            marks.focus()
        marks.arrows()
        if measure:
            marks.measure_label(measure)
        if self.hover:
            marks.hovered(self.hover)
        if self.lasso:
            marks.lasso(self.lasso)
        if self.brush_at is not None:
            marks.brush(self.brush_at, BRUSH_RADIUS)
        painter.restore()

    def _magnet_radius(self, scene: Scene) -> float:
        count = len(scene.magnets)
        if self._chosen_view:  # zooming in makes room for their numbers
            count = int(self.view.holds(scene.magnets).sum())
        radius = magnet_radius(count, len(scene.projection.xy), self._room)
        return self._preferences.size * radius

    def _begin(self, painter: QPainter) -> Marks | None:
        if self.shown is None or self._settling.isActive():
            return None
        painter.save()
        painter.setClipRect(self.view.area)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        preferences = self._preferences
        return Marks(painter, self.shown, self.view, preferences.theme, preferences.size)

    def _glide_to(self, share: float) -> None:
        if self._tween:
            self.shown = self._tween(share)
            self.redraw()

    def _fit(self) -> None:
        area = QRectF(self.box.geometry().toRect())
        if self._target is None or area.isEmpty():
            return
        is_resized = area != self.view.area
        is_by_axis = is_resized and self.view.keeps_its_corner(area)
        if is_resized and len(self._target.magnets) > MOST_WHILE_RESIZING:
            self._settling.start()
        view = self._view_of(self._target, area)
        if has_moved := view != self.view:
            self.view = view
            left, bottom, right, top = view.bounds
            self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)
        # If the axis shrank on a resize that it had caused, that could go on for ever.
        spare = np.inf if is_by_axis or not has_moved else SPARE_AXIS if self._chosen_view else 0
        self.up.make_room_between(view.bounds[1], view.bounds[3], area.height(), spare)
        if self._settling.isActive():
            return
        self.raster.show_scene(self._target, view, self.devicePixelRatioF(), self._preferences.size)
        if has_moved or not self.raster.is_due:  # or else the marks wait for their points
            self.redraw()

    def _view_of(self, scene: Scene, area: QRectF) -> View:
        """The user's own, or else one of all the points, which widens to take in the magnets."""
        data = scene.projection.bounds
        self._extent = self._extent or data
        if self._chosen_view:
            return self._chosen_view.within(area)
        view = View.fitting(area, self._extent)
        if view.holds(scene.magnets).all():
            return view
        self._extent = widened(self._extent, scene.magnets, data)
        return View.fitting(area, self._extent)

    def _restyle(self) -> None:
        self.restyle(self._preferences.theme, self._preferences.size)
        self._fit()


def _has_moved(before: Scene, scene: Scene) -> bool:
    has_moved = not np.array_equal(before.magnets, scene.magnets)
    return has_moved and len(before.magnets) <= len(scene.magnets)
