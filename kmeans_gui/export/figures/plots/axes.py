"""Quiet axes: round numbers and a title, with at most a faint grid."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import elided, width_of
from kmeans_gui.export.figures.sheet import Sheet

TICK, TICK_GAP, TICKS_ROOM, TITLE_ROOM = 11, 6, 20, 19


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


def plot_area(box: Box, across_title: str, up: Scale) -> Box:
    """What is left of the box inside the axes."""
    widest = max((width_of(text, TICK) + TICK_GAP for _, text in up.ticks), default=0)
    left = math.ceil(widest + TITLE_ROOM * bool(up.title))
    return box.inset(left=left, bottom=TICKS_ROOM + TITLE_ROOM * bool(across_title))


def paint_axes(sheet: Sheet, box: Box, area: Box, across: Scale, up: Scale) -> None:
    """Every label stays within `box`."""
    muted, (middle, level) = sheet.look.muted, area.centre
    grid = [area.at([0, 1], at) for at, _ in up.ticks if up.has_grid]
    grid += [area.at(at, [0, 1]) for at, _ in across.ticks if across.has_grid]
    sheet.lines(grid, sheet.look.line)
    for at, text in across.ticks:
        x, half = area.left + at * area.width, width_of(text, TICK) / 2
        if box.left - 4 <= x - half and x + half <= box.right + 4:
            sheet.text(text, x, area.bottom + 12, muted, TICK, "center")
    for at, text in up.ticks:
        sheet.text(text, area.left - TICK_GAP, area.bottom - at * area.height, muted, TICK, "right")
    sheet.text(elided(across.title, area.width), middle, box.bottom - 8, align="center")
    sheet.text(elided(up.title, area.height), box.left + 6, level, align="center", angle=90)
