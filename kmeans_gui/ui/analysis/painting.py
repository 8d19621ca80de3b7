"""Text and cluster keys, for the plots that paint themselves."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.ui.panels.grid import LEFT, RIGHT
from kmeans_gui.ui.theme import font

__all__ = ["CENTRE", "LEFT", "RIGHT", "key_width", "short_title", "write", "write_key"]

CENTRE = Qt.AlignmentFlag.AlignCenter
DOT = 15  # the width that a key's dot takes


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str,
    alignment: Qt.AlignmentFlag = LEFT,
    pixels: int = 12,
    bold: bool = False,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """One line, cut short if it does not fit."""
    painter.save()
    painter.setFont(font(pixels, bold))
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(" ".join(text.split()), cut, int(area.width()) + 1)
    painter.drawText(area, alignment | Qt.TextFlag.TextSingleLine, shown)
    painter.restore()


def short_title(key: Key) -> str:
    return key.name or str(key.number)


def write_key(painter: QPainter, area: QRectF, key: Key, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(key.colour))
    painter.drawEllipse(QPointF(area.x() + 5, area.center().y()), 5, 5)
    write(painter, area.adjusted(DOT, 0, 0, 0), short_title(key), colour, bold=True)


def key_width(legend: Legend, most: int) -> int:
    measure = QFontMetrics(font(12, bold=True)).horizontalAdvance
    return min(DOT + 2 + max((measure(short_title(key)) for key in legend), default=0), most)
