"""The silhouette plot, and the bars of stability."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from kmeans_gui.analysis.silhouette import Silhouette
from kmeans_gui.analysis.stability import STABLE, Stability
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.ticks import Ticks, round_ticks
from kmeans_gui.ui.analysis.cluster_rows import ClusterRows
from kmeans_gui.ui.theme import faded

ROOM, BAND = 170, 20


class SilhouettePlot(ClusterRows):
    _silhouette: Silhouette | None = None
    _low = 0.0

    def show_silhouette(self, silhouette: Silhouette, legend: Legend) -> None:
        self._silhouette, self._low, blades = silhouette, silhouette.axis_start, silhouette.blades
        heights = [max(BAND, round(ROOM * blade.count / silhouette.measured)) for blade in blades]
        self._show(legend, heights, silhouette.texts)

    def _share(self, value: float) -> float:
        return (value - self._low) / (1 - self._low)

    def _ticks(self, width: float) -> Ticks:
        return [(self._share(at), text) for at, text in round_ticks(self._low, 1, width / 34)]

    def _paint_band(self, painter: QPainter, cluster: int, band: QRectF) -> None:
        if self._silhouette is None or self._silhouette.blades[cluster].mean is None:
            return
        values = [0, *np.repeat(self._silhouette.blades[cluster].values, 2).tolist(), 0]
        levels = np.repeat(np.linspace(band.top() + 2, band.bottom() - 2, len(values) // 2), 2)
        across = (band.x() + self._share(value) * band.width() for value in values)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(self._legend[cluster].colour, 205))
        painter.drawPolygon(list(map(QPointF, across, levels.tolist())))

    def _paint_over(self, painter: QPainter, plot: QRectF) -> None:
        if self._silhouette:
            self._rule(painter, plot, self._share(self._silhouette.mean))


class StabilityPlot(ClusterRows):
    _overlaps: tuple[float | None, ...] = ()

    def show_stability(self, stability: Stability, legend: Legend) -> None:
        self._overlaps = stability.overlaps
        self._show(legend, [BAND] * len(legend), stability.texts)

    def _ticks(self, width: float) -> Ticks:
        return [(0, "0"), (0.5, "50%"), (1, "100%")]

    def _paint_band(self, painter: QPainter, cluster: int, band: QRectF) -> None:
        length = (self._overlaps[cluster] or 0) * band.width()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(self._legend[cluster].colour, 205))
        painter.drawRoundedRect(QRectF(band.x(), band.center().y() - 4, length, 8), 4, 4)

    def _paint_over(self, painter: QPainter, plot: QRectF) -> None:
        self._rule(painter, plot, STABLE)
