"""Paints everything of a scene but its points, in pixels."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from kmeans_gui.document.geometry import XY
from kmeans_gui.document.hover import Hover, shortened
from kmeans_gui.document.scene import Measure, Scene
from kmeans_gui.document.sizes import LARGEST_MAGNET, dot_diameter
from kmeans_gui.ui.canvas.card import paint_card
from kmeans_gui.ui.canvas.magnet import LEAST_LEGIBLE, magnet_picture, stamp_discs
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.theme import Theme, faded, font

LABEL_PLACES = np.array([0.5, 0.62, 0.38, 0.74, 0.26])  # shares of the way along a path
MOST_TRAIL_STOPS = 300  # past this only the lines are drawn


@dataclass(frozen=True)
class Marks:
    painter: QPainter
    scene: Scene
    view: View
    theme: Theme
    size: float

    def regions(self) -> None:
        painter, alike = self.painter, defaultdict(list)
        for region, key in zip(self.scene.regions, self.scene.legend, strict=False):
            if region:
                alike[key.colour].append(region + region[:1])
        paths = {colour: self.view.path(regions) for colour, regions in alike.items()}
        # The borders hide the fills' hard edges, which are much quicker than smooth ones.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for colour, path in paths.items():
            painter.fillPath(path, faded(colour, self.theme.region_opacity))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._pen(QColor(self.theme.outline), 0)
        for path in paths.values():
            painter.drawPath(path)

    def directions(self) -> None:
        """Where only direction counts: the origin, and a ray through each magnet."""
        projection = self.scene.projection
        if projection.ring is None:
            return
        origin = self.view.pixel((0, 0))
        self._pen(faded(self.theme.muted, 150), 0, Qt.PenStyle.DashLine)
        for magnet in self.scene.magnets:
            self.painter.drawLine(origin, self.view.pixel(magnet))
        self._pen(QColor(self.theme.text), 1.5)
        for arm in (QPointF(6, 0), QPointF(0, 6)):
            self.painter.drawLine(origin - arm, origin + arm)

    def pull_lines(self) -> None:
        scene = self.scene
        if scene.labels is None or not len(scene.pulled):
            return
        starts = scene.projection.xy[scene.pulled]
        owners = np.where(np.isnan(starts).any(axis=1), -1, scene.labels[scene.pulled].astype(int))
        ends, lines = scene.magnets.tolist(), defaultdict(list)
        for start, owner in zip(starts.tolist(), owners.tolist(), strict=True):
            if owner >= 0:
                lines[scene.legend[owner].colour].append((start, ends[owner]))
        for colour, alike in lines.items():
            self._pen(faded(colour, 75), 0)
            self.painter.drawPath(self.view.path(alike))

    def rings(self, size: float) -> None:
        scene = self.scene
        if scene.inks is None or not len(scene.ringed):
            return
        radius = (dot_diameter(len(scene.inks)) / 2 + 3) * size
        places = self.view.pixels(scene.projection.xy[scene.ringed]).tolist()
        pens = [QPen(QColor(*rgba[:3]), size) for rgba in scene.palette.tolist()]
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for place, ink in zip(places, scene.inks[scene.ringed].tolist(), strict=True):
            if not math.isnan(sum(place)):
                self.painter.setPen(pens[ink])
                self.painter.drawEllipse(QPointF(*place), radius, radius)

    def trails(self) -> None:
        trails = self.scene.trails
        is_crowded = sum(map(len, trails)) > MOST_TRAIL_STOPS
        self._pen(faded(self.theme.text, 150), 0 if is_crowded else 1.5)
        if not trails:
            return
        ends = np.cumsum([len(trail) for trail in trails])
        stops = np.insert(np.vstack(trails), ends, self.scene.magnets[: len(trails)], axis=0)
        self.painter.drawPath(self.view.lines(stops, ends + np.arange(len(ends))))
        if not is_crowded:
            visited = np.vstack(trails)
            pixels = self.view.pixels(visited[self.view.holds(visited, 8)]).tolist()
            discs = ((at, self.theme.card) for at in pixels)
            stamp_discs(self.painter, discs, self.theme.text, 2.8 * self.size)

    def magnets(self, radius: float, growth: float, first_new: int, selected: int | None) -> None:
        """Those from `first_new` on have just been placed, and are `growth` times their size."""
        dpr = self.painter.device().devicePixelRatioF()
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        is_legible = radius / self.size >= LEAST_LEGIBLE
        pixels = self.view.pixels(self.scene.magnets).tolist()
        for index in np.flatnonzero(self.view.holds(self.scene.magnets, 2 * radius)).tolist():
            x, y = pixels[index]
            if index == selected:
                self._pen(QColor(self.theme.text), 2.5)
                self.painter.drawEllipse(QPointF(x, y), radius + 4, radius + 4)
            picture = magnet_picture(self.scene.legend[index], is_legible, radius, dpr)
            side = picture.width() / dpr * (growth if index >= first_new else 1)
            left, top = (round((middle - side / 2) * dpr) / dpr for middle in (x, y))
            self.painter.drawPixmap(QRectF(left, top, side, side), picture, picture.rect())

    def names(self, radius: float) -> None:
        for key, place in zip(self.scene.legend, self.scene.magnets, strict=True):
            if key.name and self.view.area.contains(at := self.view.pixel(place)):
                below = QPointF(0, radius + 13 * self.size)
                middle = self._clearest(key.name, [at + below, at - below], radius)
                self._tag(key.name, middle, key.colour, True)

    def marked(self) -> None:
        scene = self.scene
        if scene.inks is None:
            return
        places = self.view.pixels(scene.projection.xy[scene.marked]).tolist()
        self._pen(QColor(self.theme.text), 1.6)
        for place, ink in zip(places, scene.inks[scene.marked].tolist(), strict=True):
            if not math.isnan(sum(place)):
                self.painter.setBrush(QColor(*scene.palette[ink, :3].tolist()))
                self.painter.drawEllipse(QPointF(*place), 5 * self.size, 5 * self.size)

    def arrows(self) -> None:
        origin = self.view.pixel((0, 0))
        labelled: list[tuple[str, QRectF]] = []
        for name, tip in self.scene.arrows:
            shaft = QLineF(self.view.pixel(tip), origin)
            self._pen(faded(self.theme.text, 190), 1.2)
            self.painter.drawLine(shaft)
            for turn in (-24, 24):
                barb = QLineF.fromPolar(8 * self.size, shaft.angle() + turn)
                self.painter.drawLine(barb.translated(shaft.p1()))
            box = self._tag_box(name, shaft.p1(), False)
            away = QLineF.fromPolar(1, shaft.angle() + 180).p2()
            box.translate(away.x() * (box.width() / 2 + 3), away.y() * (box.height() / 2 + 3))
            while any(box.intersects(other) for _, other in labelled):
                box.translate(0, math.copysign(4, away.y()))
            labelled.append((name, box))
        for name, box in labelled:
            self._tag(name, box.center(), self.theme.line, False)

    def lasso(self, outline: list[XY]) -> None:
        self._pen(QColor(self.theme.accent), 1.4)
        self.painter.setBrush(faded(self.theme.accent, 28))
        self.painter.drawPolygon(self.view.polygon(outline))

    def measure(self, measure: Measure, is_winner: bool = True) -> None:
        style = Qt.PenStyle.SolidLine if is_winner else Qt.PenStyle.DashLine
        self._pen(
            QColor(self.scene.legend[measure.magnet].colour), 2.4 if is_winner else 1.5, style
        )
        self.painter.drawPolyline(self.view.polygon(measure.path))

    def measure_label(self, measure: Measure, is_winner: bool = True) -> None:
        pixels = self.view.pixels(measure.path)
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(pixels, axis=0).T))])
        sides = (np.interp(along[-1] * LABEL_PLACES, along, side).tolist() for side in pixels.T)
        middle = self._clearest(
            measure.label, list(map(QPointF, *sides)), LARGEST_MAGNET * self.size
        )
        self._tag(measure.label, middle, self.scene.legend[measure.magnet].colour, is_winner)

    def focus(self) -> None:
        self._pen(QColor(self.theme.accent), 3)
        self.painter.drawRect(self.view.area)

    def hovered(self, hover: Hover) -> None:
        at = self.view.pixel(hover.at)
        self._pen(QColor(self.theme.text), 1.6)
        self.painter.drawEllipse(at, 7 * self.size, 7 * self.size)
        for rank, measure in reversed(list(enumerate(hover.measures))):
            self.measure_label(measure, rank == 0)
        paint_card(self.painter, hover, self.view, self.theme, self.size)

    def brush(self, at: QPointF, radius: float) -> None:
        self._pen(QColor(self.theme.muted), 1.2, Qt.PenStyle.DashLine)
        self.painter.drawEllipse(at, radius, radius)

    def _clearest(self, text: str, middles: list[QPointF], radius: float) -> QPointF:
        """The first place where a tag would touch no magnet, or else the first."""
        reach = np.add((self._tag_box(text, QPointF(), True).size() / 2).toTuple(), radius - 2)
        magnets = self.view.pixels(self.scene.magnets)
        clear = (at for at in middles if (np.abs(magnets - at.toTuple()) > reach).any(axis=1).all())
        return next(clear, middles[0])

    def _tag_box(self, text: str, middle: QPointF, is_bold: bool) -> QRectF:
        self.painter.setFont(font(12 * self.size, is_bold))
        width = QFontMetricsF(self.painter.font()).horizontalAdvance(shortened(text))
        box = QRectF(0, 0, width + 14 * self.size, 20 * self.size)
        box.moveCenter(middle)
        return box

    def _tag(self, text: str, middle: QPointF, outline: str, is_bold: bool) -> None:
        painter, area, box = self.painter, self.view.area, self._tag_box(text, middle, is_bold)
        box.moveLeft(max(area.left() + 2, min(box.left(), area.right() - box.width() - 2)))
        box.moveTop(max(area.top() + 2, min(box.top(), area.bottom() - box.height() - 2)))
        self._pen(QColor(outline), 1.2)
        painter.setBrush(QColor(self.theme.card))
        painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        painter.setPen(QColor(self.theme.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shortened(text))

    def _pen(
        self, colour: QColor, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> None:
        """A width of 0 is one pixel, which Qt draws several times as fast as any other."""
        pen = QPen(colour, width * self.size, style)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
