"""The card that describes the point under the pointer."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from kmeans_gui.document.hover import Hover
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.theme import Theme, faded, font

LINE, PADDING, OFFSET = 17, 8, 12


def paint_card(painter: QPainter, hover: Hover, view: View, theme: Theme, size: float) -> None:
    plain, bold = font(12 * size), font(12 * size, bold=True)
    measure = QFontMetricsF(plain).horizontalAdvance
    widths = [measure(name) + measure(value) + 16 * size for name, value in hover.cells]
    width = max([QFontMetricsF(bold).horizontalAdvance(hover.title), *widths]) + 2 * PADDING + 1
    height = (1 + len(hover.cells)) * LINE * size + PADDING

    # On the side away from the nearest magnet, clear of the path to it.
    at, area = view.pixel(hover.at), view.area
    magnet = view.pixel(hover.measures[0].path[-1]) if hover.measures else at
    left = at.x() + OFFSET if magnet.x() <= at.x() else at.x() - OFFSET - width
    top = at.y() + OFFSET if magnet.y() < at.y() else at.y() - OFFSET - height
    if not area.top() <= top <= area.bottom() - height:
        top = 2 * at.y() - top - height
    card = QRectF(max(area.left() + 2, min(left, area.right() - width - 2)), top, width, height)

    painter.setPen(QColor(theme.outline))
    painter.setBrush(faded(theme.card, 244))
    painter.drawRoundedRect(card, 6, 6)
    line = QRectF(card.x() + PADDING, card.y() + PADDING / 2, width - 2 * PADDING, LINE * size)
    middle = Qt.AlignmentFlag.AlignVCenter
    painter.setFont(bold)
    painter.setPen(QColor(theme.text))
    painter.drawText(line, middle, hover.title)
    painter.setFont(plain)
    for name, value in hover.cells:
        line.translate(0, LINE * size)
        painter.setPen(QColor(theme.muted))
        painter.drawText(line, middle, name)
        painter.setPen(QColor(theme.text))
        painter.drawText(line, middle | Qt.AlignmentFlag.AlignRight, value)
