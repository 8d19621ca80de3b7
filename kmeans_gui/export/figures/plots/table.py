"""A table of coloured cells with a column for each cluster, and a last one for all together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_gui.document.legend import Legend
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import elided, width_of, wrapped
from kmeans_gui.export.figures.plots.keys import (
    DOT_ROOM,
    LINE,
    ROW,
    SIZE,
    Entry,
    Keys,
    numbered,
    paint_entry,
    paint_keys,
)
from kmeans_gui.export.figures.sheet import Colour, Sheet

HEAD, LOWEST, SMALLEST_TEXT = 24, 18, 8.5


@dataclass(frozen=True)
class TableRow:
    name: str
    texts: Sequence[str]
    fills: Sequence[Colour]


def rows_that_fit(box: Box) -> int:
    return max(1, int((box.height - HEAD) // LOWEST))


def paint_table(sheet: Sheet, box: Box, title: str, legend: Legend, rows: list[TableRow]) -> None:
    """Numbers are never cut short: where they cannot fit, the colours stand alone."""
    look, k = sheet.look, len(legend)
    names = max(width_of(title, SIZE, True), *(width_of(row.name) for row in rows)) + 12
    names = min(names, 0.3 * box.width)
    alls = max(width_of(text, SIZE) for text in ["All", *(row.texts[-1] for row in rows)]) + 14
    width = min((box.width - names) / (k + 1), (box.width - names - alls) / k)
    labels = [numbered(key) for key in legend]
    if any(width_of(label, SIZE) + DOT_ROOM + 6 > width for label in labels):
        named = tuple(Entry(numbered(key), key.colour) for key in legend if key.name)
        box, strip = box.over(Keys(named).height(box.width, box.height / 3), 6)
        paint_keys(sheet, strip, Keys(named))
        labels = [str(key.number) for key in legend]
    height = (box.height - HEAD) / len(rows)
    longest = max((text for row in rows for text in row.texts[:-1]), key=len)
    size = min(12.5, SIZE * (width - 6) / width_of(longest, SIZE))
    left, gap = box.left + names, min(1, width / 16)
    last = (left + k * width + box.right) / 2

    sheet.text(
        elided(title, names - 8, SIZE, True),
        box.left,
        box.top + ROW / 2,
        look.muted,
        SIZE,
        bold=True,
    )
    _paint_head(sheet, Box(left, box.top, width, ROW), legend, labels)
    sheet.text("All", last, box.top + ROW / 2, look.muted, SIZE, "center")
    for index, row in enumerate(rows):
        top = box.top + HEAD + index * height
        lines = wrapped(row.name, names - 8, most=max(1, int(height // LINE)))
        sheet.paragraph(lines, box.left, top + height / 2)
        sheet.text(row.texts[-1], last, top + height / 2, look.muted, SIZE, "center")
        for cluster, (text, fill) in enumerate(zip(row.texts, row.fills, strict=False)):
            cell = Box(left + cluster * width, top, width, height).padded(gap)
            for colour in (look.wash, fill):
                sheet.box(cell, colour, radius=3 * gap)
            if size >= SMALLEST_TEXT:
                sheet.text(text, *cell.centre, look.muted if text == "0" else None, size, "center")


def _paint_head(sheet: Sheet, first: Box, legend: Legend, labels: list[str]) -> None:
    widest = width_of(str(len(legend)), SIZE) + 6
    for index, (key, label) in enumerate(zip(legend, labels, strict=True)):
        x, y = first.centre[0] + index * first.width, first.centre[1]
        if first.width >= widest + DOT_ROOM:
            width = width_of(label, SIZE) + DOT_ROOM
            paint_entry(sheet, Box(x - width / 2, first.top, width, ROW), Entry(label, key.colour))
        else:
            sheet.box(Box(x - first.width / 2, first.bottom, first.width, 3), key.colour)
            if index % math.ceil(widest / first.width) == 0:
                sheet.text(str(key.number), x, y, size=SIZE, align="center")
