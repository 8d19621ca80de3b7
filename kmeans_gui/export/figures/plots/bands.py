"""A band for each cluster along one axis, with its key on the left and a figure on the right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.document.legend import Legend
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import width_of, wrapped
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.keys import DOT_ROOM, ROW, SIZE, Entry, numbered, paint_entry
from kmeans_gui.export.figures.sheet import Sheet, faded

LINE, RULE_ROOM = 13, 16  # the least height of a label, and that of a rule's


@dataclass(frozen=True)
class Bands:
    legend: Legend
    figures: Sequence[str] = ()
    weights: Sequence[float] = ()  # of their heights, which are otherwise equal
    rule: tuple[float, str] | None = None  # a place from 0 to 1 to mark, and its label

    def area(self, box: Box, title: str) -> Box:
        keys = max(width_of(numbered(key), SIZE) for key in self.legend) + DOT_ROOM + 8
        figures = max((width_of(text, SIZE) + 10 for text in self.figures), default=0)
        room = box.inset(min(keys, 0.3 * box.width), RULE_ROOM * bool(self.rule), max(figures, 8))
        return plot_area(room, title, Scale())

    def boxes(self, area: Box) -> list[Box]:
        count = len(self.legend)
        weights = np.array(self.weights or [1] * count, float)
        least = min(LINE, area.height / count / 2)
        heights = least + (area.height - least * count) * weights / weights.sum()
        tops = area.top + np.cumsum(heights) - heights
        return [Box(area.left, y, area.width, h) for y, h in zip(tops, heights, strict=True)]

    def paint_frame(self, sheet: Sheet, box: Box, area: Box, across: Scale) -> None:
        """Where bands are thinner than a line of text, only some are labelled."""
        paint_axes(sheet, box, area, across, Scale())
        last = -np.inf
        for index, band in enumerate(self.boxes(area)):
            key, y = self.legend[index], band.centre[1]
            if y - last >= LINE:
                width, most = area.left - box.left - 8, max(1, int(band.height // (LINE + 2)))
                count = len(wrapped(numbered(key), width - DOT_ROOM, SIZE, most))
                cell = Box(box.left, y - (ROW + (count - 1) * LINE) / 2, width, count * ROW)
                last = y
                paint_entry(sheet, cell, Entry(numbered(key), key.colour))
                if self.figures:
                    sheet.text(self.figures[index], box.right, y, sheet.look.muted, SIZE, "right")

    def paint_rule(self, sheet: Sheet, area: Box) -> None:
        if self.rule:
            x = area.left + self.rule[0] * area.width
            sheet.lines([[(x, area.top), (x, area.bottom)]], faded(sheet.look.text, 0.8), 1, True)
            x = min(x, area.right - width_of(self.rule[1], 11) / 2 + 8)
            sheet.text(self.rule[1], x, area.top - 9, size=11, align="center")
