"""A plot with a band for each cluster, above an axis that stays in view while they scroll."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy

from kmeans_gui.document.legend import Legend
from kmeans_gui.document.ticks import Ticks
from kmeans_gui.ui.analysis.painting import CENTRE, RIGHT, key_width, write, write_key
from kmeans_gui.ui.preferences import Preferences

AXIS, GAP = 20, 10


class ClusterRows(QAbstractScrollArea):
    """A subclass paints each band, and says what its axis and its right-hand figures are."""

    tallest = 330

    def __init__(self, name: str, preferences: Preferences) -> None:
        super().__init__()
        self.figures: Sequence[str] = ()
        self._preferences = preferences
        self._legend: Legend = ()
        self._tops = np.zeros(1)
        self._key_width = self._figure_width = 0
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.verticalScrollBar().setSingleStep(20)
        self.viewport().setAutoFillBackground(False)

    def sizeHint(self) -> QSize:
        return QSize(200, min(round(self._tops[-1]), self.tallest) + AXIS)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, min(self.sizeHint().height(), 110))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, view = self._preferences.theme, self.viewport()
        offset, bottom = self.verticalScrollBar().value(), view.height() - AXIS
        bottom = min(bottom, round(self._tops[-1]))
        left = min(self._key_width, view.width() // 4) + GAP
        plot = QRectF(left, 0, view.width() - left - self._figure_width - GAP, bottom)
        with QPainter(view) as painter:
            for share, text in self._ticks(plot.width()):
                x = round(plot.x() + share * plot.width())
                painter.fillRect(QRectF(x, 0, 1, bottom), QColor(theme.line))
                write(painter, QRectF(x - 50, bottom + 3, 100, 16), text, theme.muted, CENTRE, 11)
            painter.setClipRect(0, 0, view.width(), bottom)
            first, last = np.searchsorted(self._tops, [offset, offset + bottom], "right")
            for cluster in range(first - 1, min(last, len(self._legend))):
                top, end = self._tops[cluster : cluster + 2] - offset
                key = self._legend[cluster]
                write_key(painter, QRectF(0, top, left - GAP, end - top), key, theme.text)
                line = QRectF(0, top, view.width() - 2, end - top)
                write(painter, line, self.figures[cluster], theme.text, RIGHT)
                self._paint_band(painter, cluster, QRectF(left, top, plot.width(), end - top))
            self._paint_over(painter, plot)

    def _show(self, legend: Legend, heights: Sequence[float], figures: Sequence[str]) -> None:
        self._legend, self.figures, self._tops = legend, figures, np.cumsum([0, *heights])
        self._key_width = key_width(legend, 160)
        self._figure_width = max(map(self.fontMetrics().horizontalAdvance, figures)) + 4
        told = (f"{key.title}: {figure}" for key, figure in zip(legend, figures, strict=True))
        self.setAccessibleDescription(". ".join(told))
        self.updateGeometry()
        self._fit()
        self.viewport().update()

    def _fit(self) -> None:
        room = self.viewport().height() - AXIS
        self.verticalScrollBar().setRange(0, max(0, round(self._tops[-1]) - room))
        self.verticalScrollBar().setPageStep(room)

    def _ticks(self, width: float) -> Ticks:
        """As shares of the way across."""
        raise NotImplementedError

    def _paint_band(self, painter: QPainter, cluster: int, band: QRectF) -> None:
        raise NotImplementedError

    def _paint_over(self, painter: QPainter, plot: QRectF) -> None:
        """Whatever crosses all the bands."""

    def _rule(self, painter: QPainter, plot: QRectF, share: float) -> None:
        x = plot.x() + share * plot.width()
        painter.setPen(QPen(QColor(self._preferences.theme.text), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(round(x) + 0.5, 0, round(x) + 0.5, plot.bottom()))
