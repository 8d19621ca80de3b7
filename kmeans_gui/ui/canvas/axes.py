"""Quiet axes: round numbers in the file's own units, a title, and no lines."""

import html
import math
from collections.abc import Iterable
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QSizePolicy

from kmeans_gui.data.projection import Axis
from kmeans_gui.data.wording import quoted
from kmeans_gui.document.ticks import axis_ticks
from kmeans_gui.ui.theme import Theme, font


class QuietAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self._axis, self._size = Axis(""), 1.0
        self._fitted: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=5, autoExpandTextSpace=False, tickTextWidth=0)

    def updateAutoSIPrefix(self) -> None:
        """There is none. pyqtgraph would set the title again at each change of range."""

    def restyle(self, theme: Theme, size: float) -> None:
        self._size = size
        self.setPen(pg.mkPen(None))
        self.setTickPen(theme.card)
        self.setTextPen(theme.muted)
        self.setStyle(tickFont=font(11 * size))
        self.label.setFont(font(12 * size))
        self.show_axis(self._axis)

    def show_axis(self, axis: Axis) -> None:
        self._axis = axis
        self.setLabel(html.escape(quoted(axis.title)[1:-1]))
        if self.orientation == "bottom":
            self.setHeight((40 if axis.title else 22) * self._size)
        self.resizeEvent()  # centres the new title

    def make_room_for(self, texts: Iterable[str], most_spare: float = 0) -> None:
        """pyqtgraph would measure them as it paints, and then lay out and paint all over again."""
        measure = QFontMetricsF(font(11 * self._size)).horizontalAdvance
        width = math.ceil(max(map(measure, texts), default=0))
        if not 0 <= self.style["tickTextWidth"] - width <= most_spare:
            self.setStyle(tickTextWidth=width)

    def make_room_between(self, low: float, high: float, length: float, most_spare: float) -> None:
        if (wanted := (self._axis, self._size, low, high, length)) != self._fitted:
            self._fitted = wanted
            self.tickValues(low, high, length)
            self.make_room_for(self._texts, most_spare)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        is_across = self.orientation == "bottom"
        ticks = axis_ticks(self._axis, minVal, maxVal, size / self._size, is_across)
        self._texts = [text for _, text in ticks]
        return [(1, [place for place, _ in ticks])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return self._texts


class QuietPlot(pg.GraphicsView):  # type: ignore[misc]
    """A plot with none of pyqtgraph's own menus, buttons or mouse handling."""

    def __init__(self, name: str, margins: tuple[int, ...] = (1, 1, 1, 1)) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.across, self.up = QuietAxis("bottom"), QuietAxis("left")
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False)
        self.box.disableAutoRange()
        grid = self.centralLayout
        grid.setContentsMargins(*margins)
        grid.setSpacing(0)
        for part, row, column in (self.up, 0, 0), (self.box, 0, 1), (self.across, 1, 1):
            grid.addItem(part, row, column)
        grid.setRowStretchFactor(0, 1)
        grid.setColumnStretchFactor(1, 1)
        for axis in self.across, self.up:
            axis.linkToView(self.box)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.viewport().setAcceptDrops(False)

    def restyle(self, theme: Theme, size: float) -> None:
        self.setBackground(theme.card)
        self.across.restyle(theme, size)
        self.up.restyle(theme, size)
