"""The scatter matrix. Clicking a cell opens its two columns."""

from itertools import product

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.data.table import Floats
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.matrix import Matrix
from kmeans_gui.ui.canvas.magnet import stamp_discs
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import font

MARGIN, GAP, INSET = 14, 4, 7


class MatrixPanel(QWidget):
    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__()
        self._live, self._preferences = live, preferences
        self._matrix: Matrix | None = None
        self.setAccessibleName("Scatter matrix")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        live.framed.connect(self._show)

    def cells(self) -> dict[tuple[int, int], QRect]:
        """By the columns that run across and up each."""
        count = len(self._matrix.columns) if self._matrix else 1
        width = (self.width() - 2 * MARGIN + GAP) // count
        height = (self.height() - 8 + GAP) // count
        return {
            (across, up): QRect(MARGIN + across * width, up * height, width - GAP, height - GAP)
            for across, up in product(range(count), repeat=2)
        }

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for (across, up), cell in self.cells().items():
            if self._matrix and across != up and cell.contains(event.position().toPoint()):
                names = self._matrix.columns
                self._live.look(kind="columns", columns=(names[across], names[up]))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (matrix := self._matrix) is None:
            return
        theme, size = self._preferences.theme, self._preferences.size
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12 * size, bold=True))
            for (across, up), cell in self.cells().items():
                painter.setClipRect(cell)
                painter.setPen(QColor(theme.line))
                painter.setBrush(QColor(theme.window if across == up else theme.card))
                painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
                if across == up:
                    painter.setPen(QColor(theme.text))
                    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                    name = matrix.columns[across].replace("_", "_\u200b")  # lets it wrap there
                    painter.drawText(cell.adjusted(3, 3, -3, -3), flags, name)
                    continue
                painter.drawImage(cell, self._dots(matrix, [across, up], cell))
                places = _pixels(matrix.magnets[:, [across, up]], cell.width(), cell.height())
                pixels, fills = (places + cell.topLeft().toTuple()).tolist(), matrix.legend
                discs = ((at, key.colour) for at, key in zip(pixels, fills, strict=False))
                stamp_discs(painter, discs, theme.text, 4 * size)

    def _dots(self, matrix: Matrix, pair: list[int], cell: QRect) -> QImage:
        """Stamped straight into pixels at twice the size: a painter takes ten times as long."""
        zoom = 2
        width, height = (zoom * max(side, 2 * INSET + 1) for side in (cell.width(), cell.height()))
        radius = float(np.interp(len(matrix.points), (100, 1000, 4000), (4.2, 2.4, 1.5)))
        down, across = np.nonzero(np.hypot(*np.ogrid[-4:5, -4:5]) <= radius)
        order = np.argsort(matrix.palette[matrix.inks, 3], kind="stable")  # faint ones underneath
        places = zoom * _pixels(matrix.points[order][:, pair], width / zoom, height / zoom)
        x, y = places.astype(np.intp).T
        pixels = np.zeros(height * width, np.uint32)
        colours = np.ascontiguousarray(matrix.palette).view(np.uint32)[matrix.inks[order]]
        pixels[(y * width + x)[:, None] + (down - 4) * width + across - 4] = colours
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888)
        smooth = Qt.TransformationMode.SmoothTransformation
        return image.scaled(cell.size() * self.devicePixelRatioF(), mode=smooth).copy()

    def _show(self, frame: Frame) -> None:
        self._matrix = frame.matrix
        self.setVisible(frame.matrix is not None)
        self.update()


def _pixels(shares: Floats, width: float, height: float) -> Floats:
    return np.asarray((INSET, height - INSET) + shares * (width - 2 * INSET, 2 * INSET - height))
