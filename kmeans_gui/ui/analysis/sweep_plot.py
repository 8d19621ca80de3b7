"""Cost and silhouette against k, one above the other. Clicking picks a k."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from kmeans_gui.analysis.sweep import Panel, Sweep
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.ui.analysis.painting import CENTRE, LEFT, RIGHT, write
from kmeans_gui.ui.preferences import Preferences

TITLE, AXIS, GAP, INSET, MOST_DOTS = 26, 18, 14, 9, 30
KEYS = "Ctrl with an arrow key moves, and Enter picks."


class SweepPlot(QWidget):
    picked = Signal(int)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._sweep: Sweep | None = None
        self._panels: tuple[Panel, ...] = ()
        self._current: int | None = None
        self._pointed: int | None = None
        self._left = 0
        self.setAccessibleName("Cost and silhouette by k")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(140)
        self.setMouseTracking(True)

    def show_sweep(self, sweep: Sweep, current: int | None) -> None:
        """`current` is the k whose very run is on screen."""
        if sweep is not self._sweep:
            self._sweep, self._panels = sweep, sweep.panels
            texts = [text for panel in self._panels for _, text in panel.ticks]
            self._left = 8 + 6 * max(map(len, ["0.00", *texts])) + 2
            if self._pointed not in self._ks():
                self._pointed = None
        self._current = current
        self.update()

    def across(self, k: float) -> float:
        last = self._sweep.last if self._sweep else 2
        share = (k - 2) / (last - 2) if last > 2 else 0.5
        return self._left + INSET + share * (self.width() - self._left - 2 * INSET)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sweep := self._sweep) is None:
            return
        theme, bottom = self._preferences.theme, self.height() - AXIS
        suggested = sweep.suggestion.k if sweep.suggestion else None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, panel in enumerate(self._panels):
                area = QRectF(0, index * (bottom + GAP) / 2, self.width(), (bottom - GAP) / 2)
                self._paint_panel(painter, panel, area, suggested)
            marked = self._pointed or suggested or self._current
            ticks = round_ticks(2, sweep.last, (self.width() - self._left) / 20, least=1)
            for k, text in [*(ticks or [(2, "2")]), *([(marked, str(marked))] if marked else [])]:
                place = QRectF(self.across(k) - 20, bottom + 2, 40, AXIS - 2)
                if k == marked:
                    write(painter, place, text, theme.accent, CENTRE, 11, bold=True)
                elif not marked or abs(self.across(k) - self.across(marked)) > 17:
                    write(painter, place, text, theme.muted, CENTRE, 11)
            write(painter, QRectF(0, bottom + 2, self._left - 6, 16), "k", theme.muted, RIGHT, 11)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        self._point(min(self._ks(), key=lambda k: abs(self.across(k) - x), default=None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._pointed and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self._pointed)

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        suggestion = self._sweep and self._sweep.suggestion
        self._point(self._current or (suggestion and suggestion.k) or min(self._ks(), default=None))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ways, ks = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}, self._ks()
        if ks and (way := ways.get(Qt.Key(event.key()))):
            self._point(min(max((self._pointed or 1) + way, ks[0]), ks[-1]))
        elif self._pointed and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.picked.emit(self._pointed)
        else:
            event.ignore()

    def _ks(self) -> list[int]:
        return [score.k for score in self._sweep.scores] if self._sweep else []

    def _point(self, k: int | None) -> None:
        self._pointed = k
        facts = (f"{panel.title} {panel.texts[k - 2]}" for panel in self._panels if k)
        self.setAccessibleDescription(f"k {k}: {', '.join(facts)}. {KEYS}" if k else "")
        self.update()

    def _paint_panel(
        self, painter: QPainter, panel: Panel, area: QRectF, suggested: int | None
    ) -> None:
        theme, heading = self._preferences.theme, QRectF(0, area.y() + 3, area.width(), 16)
        write(painter, heading, panel.title, theme.muted, LEFT, 12, bold=True)
        if marked := self._pointed or suggested or self._current:
            write(painter, heading, f"{panel.texts[marked - 2]} at k = {marked}", theme.text, RIGHT)
        area = area.adjusted(self._left, TITLE + 4, 0, -6)
        painter.setPen(Qt.PenStyle.NoPen)
        for k, colour in ((self._pointed, theme.hover), (suggested, theme.accent_wash)):
            if k:
                half = min(max((self.across(3) - self.across(2)) / 2, 4), INSET)
                band = QRectF(self.across(k) - half, area.y() - 7, 2 * half, area.height() + 12)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(band, 4, 4)

        def up(height: float) -> float:
            return area.bottom() - height * area.height()

        written = math.inf
        for height, text in panel.ticks:
            if -0.03 <= height <= 1.06 and written - up(height) >= 15:
                written = y = round(up(height))
                painter.fillRect(QRectF(area.x(), y, area.width(), 1), QColor(theme.line))
                write(painter, QRectF(0, y - 8, self._left - 5, 16), text, theme.muted, RIGHT, 11)
        places = {
            k: QPointF(self.across(k), up(height))
            for k, height in enumerate(panel.heights, 2)
            if height is not None
        }
        painter.setPen(QPen(QColor(theme.accent), 1.8))
        painter.drawPolyline(list(places.values()))
        painter.setBrush(QColor(theme.accent))
        for k, place in places.items():
            if len(places) <= MOST_DOTS or k in (suggested, self._pointed):
                painter.drawEllipse(place, 1.8, 1.8)
        if self._current and self._current in places:
            painter.setBrush(QColor(theme.card))
            painter.drawEllipse(places[self._current], 4.6, 4.6)
