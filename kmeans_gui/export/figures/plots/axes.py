"""Quiet axes: round numbers and a title, with at most a faint grid."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import width_of, wrapped
from kmeans_gui.export.figures.sheet import Sheet

TICK, TICK_GAP, TICKS_ROOM = 11, 6, 20
TITLE_LINE, TITLE_GAP, MOST_LINES = 14, 5, 3


@dataclass(frozen=True)
class Scale:
    """One axis. Its ticks lie from 0 at its start to 1 at its end."""

    title: str = ""
    ticks: tuple[tuple[float, str], ...] = ()
    has_grid: bool = False

    @classmethod
    def of(
        cls,
        title: str,
        ticks: Iterable[tuple[float, str]],
        low: float,
        high: float,
        has_grid: bool = False,
    ) -> "Scale":
        shares = (((at - low) / (high - low), text) for at, text in ticks)
        return cls(title, tuple(tick for tick in shares if -1e-9 <= tick[0] <= 1 + 1e-9), has_grid)

    def thinned(self, height: float) -> "Scale":
        """With as many of its ticks as fit up the side of a box this high."""
        room = max(height - TICKS_ROOM - TITLE_GAP - TITLE_LINE, 1)
        return replace(self, ticks=self.ticks[:: max(1, math.ceil(len(self.ticks) * 16 / room))])


def plot_area(box: Box, across_title: str, up: Scale) -> Box:
    """What is left of the box inside the axes."""
    widest = max((width_of(text, TICK) + TICK_GAP for _, text in up.ticks), default=0)
    return inside_titles(box, across_title, up.title).inset(math.ceil(widest), bottom=TICKS_ROOM)


def inside_titles(box: Box, across: str, up: str) -> Box:
    below, beside = (
        TITLE_GAP * bool(lines) + TITLE_LINE * len(lines) for lines in _lines(box, across, up)
    )
    return box.inset(left=beside, bottom=below)


def paint_axes(sheet: Sheet, box: Box, area: Box, across: Scale, up: Scale) -> None:
    """Every label stays within `box`."""
    muted = sheet.look.muted
    grid = [area.at([0, 1], at) for at, _ in up.ticks if up.has_grid]
    grid += [area.at(at, [0, 1]) for at, _ in across.ticks if across.has_grid]
    sheet.lines(grid, sheet.look.line, crisp=True)
    for at, text in across.ticks:
        x, half = area.left + at * area.width, width_of(text, TICK) / 2
        if box.left - 4 <= x - half and x + half <= box.right + 4:
            sheet.text(text, x, area.bottom + 12, muted, TICK, "center")
    for at, text in up.ticks:
        sheet.text(text, area.left - TICK_GAP, area.bottom - at * area.height, muted, TICK, "right")
    paint_titles(sheet, box, area, across.title, up.title)


def paint_titles(sheet: Sheet, box: Box, area: Box, across: str, up: str) -> None:
    """Each is centred on the area, as nearly as the box allows."""
    (middle, level), (below, beside) = area.centre, _lines(box, across, up)
    x = min(middle, box.right - max(map(width_of, below), default=0) / 2)
    for index, line in enumerate(reversed(below)):
        sheet.text(line, x, box.bottom - 8 - index * TITLE_LINE, align="center")
    half = max(map(width_of, beside), default=0) / 2
    y = max(box.top + half, min(level, box.bottom - TITLE_GAP - TITLE_LINE * len(below) - half))
    for index, line in enumerate(beside):
        sheet.text(line, box.left + 6 + index * TITLE_LINE, y, align="center", angle=90)


def _lines(box: Box, across: str, up: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Both keep clear of the corner, where they would cross."""
    widest = TITLE_GAP + MOST_LINES * TITLE_LINE
    below = wrapped(across, box.width - widest * bool(up), most=MOST_LINES)
    return below, wrapped(up, box.height - TITLE_GAP - TITLE_LINE * len(below), most=MOST_LINES)
