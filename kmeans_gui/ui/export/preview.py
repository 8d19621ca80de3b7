"""Shows a figure as it will be written."""

from functools import partial

from PySide6.QtCore import QMargins, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.export.figures.catalogue import roomy
from kmeans_gui.export.figures.page import MM_PER_INCH, Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.preferences import Preferences

CHECK, CHECK_COLOUR = 8, "#ECEEF2"
REST_MS = 50  # so that the dialog is painted before the worker competes for the GIL
_BORDER = QMargins(1, 1, 1, 1)


def image_of(subject: Subject, plot: str, page: Page, progress: Progress) -> QImage:
    """For a worker thread."""
    from kmeans_gui.export.figures.rendering import picture_of

    picture = picture_of(subject, plot, roomy(page, subject, plot), progress).convert("RGBA")
    pixels = picture.tobytes()
    image = QImage(pixels, *picture.size, QImage.Format.Format_RGBA8888).copy()
    per_metre = round(1000 * page.dpi / MM_PER_INCH)
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    return image


class Preview(QWidget):
    def __init__(self, subject: Subject, preferences: Preferences) -> None:
        super().__init__()
        self.lane = Lane(self)
        self.image: QImage | None = None
        self._subject, self._preferences = subject, preferences
        self._wanted: tuple[str, Page] | None = None
        self.setAccessibleName("Preview")
        self.setMinimumSize(320, 240)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._redraw)

    @property
    def is_busy(self) -> bool:
        return self._rest.isActive() or self.lane.is_busy

    def show_figure(self, plot: str, page: Page) -> None:
        self._wanted = plot, page
        self._rest.start()

    def stop(self) -> None:
        self._rest.stop()
        self.lane.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rest.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._preferences.theme
        with QPainter(self) as painter:
            if self.image is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            room = self.size().shrunkBy(_BORDER)
            size = self.image.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            area = QRect(QPoint(), size)
            area.moveCenter(self.rect().center())
            painter.fillRect(area.marginsAdded(_BORDER), QColor(theme.outline))
            painter.fillRect(area, _checks())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)

    def _redraw(self) -> None:
        if self._wanted:
            plot, page = self._wanted
            room = (self.size().shrunkBy(_BORDER) * self.devicePixelRatioF()).toTuple()
            self.lane.submit(partial(image_of, self._subject, plot, page.within(*room)), self._keep)

    def _keep(self, image: QImage) -> None:
        self.image = image
        self.update()


def _checks() -> QBrush:
    """What shows through a transparent background."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(Qt.GlobalColor.white)
    for corner in (0, 1):
        tile.setPixelColor(corner, corner, QColor(CHECK_COLOUR))
    return QBrush(tile.scaled(2 * CHECK, 2 * CHECK))
