"""A picture, repainted in its magnets' colours as the run goes."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.live import LiveDocument


class PicturePanel(QWidget):
    def __init__(self, live: LiveDocument) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("The picture in the magnets' colours")
        self.hide()
        live.framed.connect(self._show)

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.rect().adjusted(0, 0, -14, -10)
        place = QRect()
        place.setSize(self.image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        place.moveCenter(room.center())
        with QPainter(self) as painter:
            is_shrunk = place.width() < self.image.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)
            painter.drawImage(place, self.image)

    def _show(self, frame: Frame) -> None:
        self.setVisible(frame.picture is not None and len(frame.runs) == 1)
        self.image = QImage()
        if (pixels := frame.picture) is not None:
            height, width = pixels.shape[:2]
            rgb = QImage.Format.Format_RGB888
            self.image = QImage(pixels.tobytes(), width, height, 3 * width, rgb).copy()
            self.update()
