"""The picture of a magnet: a horseshoe on a disc, with its number. Or a small disc."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap

from kmeans_gui.document.geometry import XY
from kmeans_gui.document.legend import Key
from kmeans_gui.ui.theme import LIGHT, faded, font

RADIUS = 18  # of the disc as it is drawn below, before scaling
LEAST_LEGIBLE = 8
REACH = 34  # half the side of the picture


def magnet_picture(key: Key, is_legible: bool, radius: float, dpr: float) -> QPixmap:
    """One too small for its number to be read is a ringed dot, which hides fewer points."""
    return _picture(key.colour, key.number if is_legible else None, radius, dpr)


def stamp_discs(
    painter: QPainter, discs: Iterable[tuple[XY, str]], edge: str, radius: float
) -> None:
    """Each at its pixel and in its colour. Stamping is quicker than drawing."""
    dpr = painter.device().devicePixelRatioF()
    for (x, y), fill in discs:
        picture = _disc_picture(fill, edge, radius, dpr)
        half = picture.width() / 2
        painter.drawPixmap(QPointF(round(x * dpr - half), round(y * dpr - half)) / dpr, picture)


@lru_cache(maxsize=2048)
def _disc_picture(fill: str, edge: str, radius: float, dpr: float) -> QPixmap:
    with _drawing(radius + 2, 1, dpr) as (picture, painter):
        painter.setPen(QPen(QColor(edge), 0.4 * radius))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(QPointF(), radius, radius)
    return picture


@contextmanager
def _drawing(reach: float, scale: float, dpr: float) -> Iterator[tuple[QPixmap, QPainter]]:
    """A clear square picture, and a painter whose origin is its middle."""
    side = round(2 * reach * scale * dpr)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(scale * dpr, scale * dpr)
        yield picture, painter
    picture.setDevicePixelRatio(dpr)


@lru_cache(maxsize=2048)
def _picture(colour: str, number: int | None, radius: float, dpr: float) -> QPixmap:
    scale = radius / RADIUS
    with _drawing(REACH, scale, dpr) as (picture, painter):
        if number is None:
            _ringed_dot(painter, colour)
        else:
            _disc(painter)
            _horseshoe(painter, colour)
            _badge(painter, str(number), min(1.45, max(1, 0.88 / scale)))
    return picture


def _ringed_dot(painter: QPainter, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for paint, radius in ((LIGHT.text, 14), (LIGHT.card, 11), (colour, 7.5)):
        painter.setBrush(QColor(paint))
        painter.drawEllipse(QPointF(), radius, radius)


def _disc(painter: QPainter) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded("#000000", 16))
    for spread in (1, 2, 3):
        painter.drawEllipse(QPointF(0, 1.5), RADIUS + spread, RADIUS + spread)
    painter.setPen(QPen(QColor(LIGHT.text), 1.4))
    painter.setBrush(QColor(LIGHT.card))
    painter.drawEllipse(QPointF(), RADIUS, RADIUS)


def _horseshoe(painter: QPainter, colour: str) -> None:
    path = QPainterPath(QPointF(-7, -10))
    path.arcTo(QRectF(-7, -4.5, 14, 14), 180, 180)
    path.lineTo(7, -10)
    painter.strokePath(path, QPen(QColor(colour), 6, c=Qt.PenCapStyle.FlatCap))
    for left in (-10, 4):
        painter.fillRect(QRectF(left, -10.2, 6, 4.6), QColor(LIGHT.text))


def _badge(painter: QPainter, number: str, scale: float) -> None:
    painter.translate(14, -14)
    painter.scale(scale, scale)
    painter.setFont(font(11, bold=True))
    width = max(17, QFontMetricsF(painter.font()).horizontalAdvance(number) + 6)
    badge = QRectF(-width / 2, -8.5, width, 17)
    painter.setPen(QPen(QColor(LIGHT.card), 1))
    painter.setBrush(QColor(LIGHT.text))
    painter.drawRoundedRect(badge, 8.5, 8.5)
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, number)
