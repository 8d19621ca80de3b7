"""One column's histogram in each cluster, with the middle half and the median marked."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from kmeans_gui.analysis.profiles import Profile
from kmeans_gui.data.projection import Axis
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.ticks import Ticks, axis_ticks
from kmeans_gui.ui.analysis.cluster_rows import ClusterRows
from kmeans_gui.ui.theme import faded

ROOM, LOWEST, TALLEST = 230, 26, 56


class Distributions(ClusterRows):
    tallest = 520
    profile: Profile | None = None

    def show_profile(self, profile: Profile, legend: Legend) -> None:
        self.profile = profile
        height = min(max(ROOM // len(legend), LOWEST), TALLEST)
        self._show(legend, [height] * len(legend), profile.medians)

    def _ticks(self, width: float) -> Ticks:
        if self.profile is None:
            return []
        low, high = self.profile.edges[[0, -1]].tolist()
        return axis_ticks(Axis("", low, high - low), 0, 1, width * 1.4, is_across=True)

    def _paint_band(self, painter: QPainter, cluster: int, band: QRectF) -> None:
        profile, colour = self.profile, self._legend[cluster].colour
        if profile is None or np.isnan(profile.means[cluster]):
            return
        bars, floor = profile.histograms[cluster], band.bottom() - 7
        sides = np.linspace(band.left(), band.right(), len(bars) + 1).round().tolist()
        for left, right, share in zip(sides, sides[1:], bars.tolist(), strict=False):
            height = share and max(round(share * (band.height() - 12)), 1)
            bar = QRectF(left, floor - height, right - left - (right - left > 4), height)
            painter.fillRect(bar, faded(colour, 150))
        places = np.interp(
            profile.quartiles[cluster], profile.edges[[0, -1]], [sides[0], sides[-1]]
        )
        low, median, high = (QPointF(x, floor + 2) for x in places.tolist())
        painter.setPen(QPen(QColor(colour), 3, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(low, high)
        painter.setPen(QPen(QColor(colour), 1.6))
        painter.setBrush(QColor(self._preferences.theme.card))
        painter.drawEllipse(median, 3, 3)
