"""Quiet axes: round numbers in the file's own units, a title, and no lines."""

import html
import math
from typing import Any

import pyqtgraph as pg

from kmeans_gui.data.projection import Axis
from kmeans_gui.data.wording import quoted
from kmeans_gui.document.numbers import tick
from kmeans_gui.ui.theme import Theme, font


def round_ticks(low: float, high: float, most: float, least: float = 0) -> list[tuple[float, str]]:
    """About `most` multiples of 1, 2 or 5 times a power of ten, and no closer than `least`."""
    rough = max((high - low) / max(most, 2), least)
    if not 0 < rough < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    spacing = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    counts = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
    return [(count * spacing, tick(count * spacing, spacing)) for count in counts]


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
        self.picture = None

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Any:
        origin, unit = self._axis.origin, self._axis.unit
        low, high = sorted((origin + minVal * unit, origin + maxVal * unit))
        ticks = round_ticks(low, high, size / (60 * self._size))
        if ticks and self.orientation == "bottom":
            longest = max(len(text) for _, text in ticks)
            ticks = round_ticks(low, high, size / (max(60, 9 * longest + 12) * self._size))
        self._texts = [text for _, text in ticks]
        return [(1, [(value - origin) / unit for value, _ in ticks])]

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
