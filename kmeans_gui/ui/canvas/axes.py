"""Quiet axes: round numbers in the file's own units, a title, and no lines."""

import html
from typing import Any

import pyqtgraph as pg

from kmeans_gui.data.projection import Axis
from kmeans_gui.data.wording import quoted
from kmeans_gui.document.ticks import axis_ticks
from kmeans_gui.ui.theme import Theme, font


class QuietAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self._axis, self._size = Axis(""), 1.0
        self.enableAutoSIPrefix(False)
        self.setStyle(tickTextOffset=5)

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

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        is_across = self.orientation == "bottom"
        ticks = axis_ticks(self._axis, minVal, maxVal, size / self._size, is_across)
        self._texts = [text for _, text in ticks]
        return [(1, [place for place, _ in ticks])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return self._texts


class QuietPlot(pg.PlotWidget):  # type: ignore[misc]
    """A plot with none of pyqtgraph's own menus, buttons or mouse handling."""

    def __init__(self, name: str) -> None:
        self.across, self.up = QuietAxis("bottom"), QuietAxis("left")
        super().__init__(axisItems={"bottom": self.across, "left": self.up}, enableMenu=False)
        self.setAccessibleName(name)
        self.box = self.plotItem.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.plotItem.hideButtons()
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.viewport().setAcceptDrops(False)

    def restyle(self, theme: Theme, size: float) -> None:
        self.setBackground(theme.card)
        self.across.restyle(theme, size)
        self.up.restyle(theme, size)
