"""Says what the points' colours mean when they are not those of the clusters."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QLinearGradient,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from kmeans_gui.document.tint import ColourKey
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import font

LINE, MARK, GAP, RAMP, LONGEST = 18, 14, 14, 130, 170
Item = tuple[str, tuple[str, ...]]  # a label, after no colour, one or a ramp


class ColourKeyStrip(QWidget):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._items: list[Item] = []
        self.hide()

    def show_key(self, key: ColourKey | None) -> None:
        items: list[Item] = []
        if key:
            items = [(f"{key.title}:", ())]
            items += [(key.ends[0], ()), (key.ends[1], key.ramp)] if key.ramp else []
            items += [(text, (colour,)) for text, colour in key.classes]
        self._items = items
        self.setAccessibleName(" ".join(text for text, _ in items))
        self.setVisible(bool(items))
        self._reserve()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reserve()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._preferences.size, self._preferences.size)
            painter.setFont(font(12))
            for box, text, colours in self._flow():
                painter.setPen(Qt.PenStyle.NoPen)
                if len(colours) == 1:
                    painter.setBrush(QColor(colours[0]))
                    painter.drawEllipse(QPointF(box.left() + 5, box.center().y()), 4.5, 4.5)
                elif colours:
                    bar = QRectF(box.left() - GAP / 2, box.center().y() - 4, RAMP, 8)
                    ramp = QLinearGradient(bar.topLeft(), bar.topRight())
                    ramp.setStops(
                        [(i / (len(colours) - 1), QColor(c)) for i, c in enumerate(colours)]
                    )
                    painter.setBrush(ramp)
                    painter.drawRoundedRect(bar, 4, 4)
                painter.setPen(QColor(self._preferences.theme.text))
                painter.drawText(
                    box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
                )

    def _reserve(self) -> None:
        bottom = max((box.bottom() for box, _, _ in self._flow()), default=0)
        self.setFixedHeight(round(bottom * self._preferences.size))
        self.update()

    def _flow(self) -> list[tuple[QRectF, str, tuple[str, ...]]]:
        metrics, x, y, placed = QFontMetricsF(font(12)), 0.0, 0.0, []
        for text, colours in self._items:
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, LONGEST)
            width = metrics.horizontalAdvance(shown) + 1 + (0, MARK, RAMP)[min(len(colours), 2)]
            if x and x + width > self.width() / self._preferences.size:
                x, y = 0, y + LINE
            placed.append((QRectF(x, y, width, LINE), shown, colours))
            x += width + GAP
        return placed
