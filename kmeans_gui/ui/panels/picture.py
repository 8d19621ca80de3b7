"""A picture, repainted in its magnets' colours as the run goes."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, qGray
from PySide6.QtWidgets import QWidget

from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.theme import font

KEY = 24


class PicturePanel(QWidget):
    def __init__(self, live: LiveDocument) -> None:
        super().__init__()
        self.image = QImage()
        self._paints: list[QColor] = []
        self.setAccessibleName("The picture in the magnets' colours")
        self.hide()
        live.framed.connect(self._show)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(0, 0, -14, -KEY - 16)
        place = QRect()
        place.setSize(self.image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        with QPainter(self) as painter:
            is_shrunk = place.width() < self.image.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)
            painter.drawImage(place, self.image)
            self._paint_key(painter, QRectF(place.x(), place.bottom() + 7, place.width(), KEY))

    def _paint_key(self, painter: QPainter, strip: QRectF) -> None:
        """Each magnet's paint, with its number where there is room."""
        painter.setFont(font(12, bold=True))
        width = strip.width() / (len(self._paints) or 1)
        for index, paint in enumerate(self._paints):
            cell = QRectF(strip.x() + index * width, strip.y(), width, strip.height())
            painter.fillRect(cell, paint)
            if width >= 20:
                painter.setPen(QColor("black" if qGray(paint.rgb()) > 140 else "white"))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, str(index + 1))

    def _show(self, frame: Frame) -> None:
        self.setVisible(frame.picture is not None and len(frame.runs) == 1)
        self.image = QImage()
        if (pixels := frame.picture) is not None:
            height, width = pixels.shape[:2]
            rgb = QImage.Format.Format_RGB888
            self.image = QImage(pixels.tobytes(), width, height, 3 * width, rgb).copy()
            self._paints = [QColor(*each) for each in frame.paints]
            self.update()
