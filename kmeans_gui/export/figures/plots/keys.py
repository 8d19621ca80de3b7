"""Legends. Each has room of its own, so it hides no data."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from kmeans_gui.document.chart import Chart
from kmeans_gui.document.colours import palette
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.legend import Key
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import ROUNDING, elided, width_of, wrapped
from kmeans_gui.export.figures.shapes import OUTLINES
from kmeans_gui.export.figures.sheet import Sheet

ROW, LINE, GAP, SIZE = 19, 14.5, 16, 11.5
DOT_ROOM, LINE_ROOM, RAMP_WIDTH, NARROWEST = 15, 26, 150, 110


@dataclass(frozen=True)
class Entry:
    label: str
    colour: str
    mark: int | str = 0  # an index of the points' shapes, "line" or "dashes"
    detail: str = ""

    @property
    def indent(self) -> float:
        return DOT_ROOM if isinstance(self.mark, int) else LINE_ROOM


@dataclass(frozen=True)
class Keys:
    """Entries in even columns, as many as fit, under a title or after it."""

    entries: tuple[Entry, ...]
    title: str = ""
    detail_title: str = ""
    ramp: tuple[str, ...] = ()
    ends: tuple[str, str] = ("", "")
    pitch: float = 0  # the least room for an entry, which keeps an animation's legend still

    def height(self, width: float, most: float) -> float:
        if not (self.entries or self.title):
            return 0
        if self.fits_a_line(width):
            return ROW
        rows = self.head_rows + self.grid(width, most)[0] * self.entry_rows(width, most)
        return ROW * rows

    def fits(self, width: float, most: float) -> bool:
        """Whether no entry is left out."""
        return self.fits_a_line(width) or math.prod(self.grid(width, most)) >= len(self.entries)

    @property
    def head_rows(self) -> int:
        return bool(self.title) + bool(self.ramp)

    def entry_rows(self, width: float, height: float) -> int:
        """Two where one is too narrow, and all the entries would still fit."""
        needed = ROW * (self.head_rows + 2 * len(self.entries))
        return 1 + (self.widest() > width and needed <= height + ROUNDING)

    def widths(self) -> list[float]:
        return [
            entry.indent + width_of(entry.label, SIZE) + _after(entry.detail)
            for entry in self.entries
        ]

    def widest(self) -> float:
        return max([1, self.pitch, *self.widths()])

    def ramp_width(self) -> float:
        return (RAMP_WIDTH + sum(width_of(end, SIZE) + 6 for end in self.ends) + GAP) * bool(
            self.ramp
        )

    def fits_a_line(self, width: float) -> bool:
        needed = _after(self.title, True) + self.ramp_width() + sum(self.widths())
        return not self.detail_title and needed + GAP * (len(self.entries) - 1) <= width

    def grid(self, width: float, height: float) -> tuple[int, int]:
        """Rows and columns. Long names are cut short before any entry is left out."""
        count, widest = len(self.entries), self.widest()
        free = int((height + ROUNDING) // ROW - self.head_rows)
        most_rows = max(1, free // self.entry_rows(width, height))
        roomy, tight = (max(1, int((width + GAP) // (each + GAP))) for each in (widest, NARROWEST))
        needed = math.ceil(count / most_rows)
        columns = 1 if self.detail_title else max(roomy, min(needed, tight))
        return min(most_rows, math.ceil(count / columns)), columns


def paint_keys(sheet: Sheet, box: Box, keys: Keys) -> None:
    muted, x, y = sheet.look.muted, box.left, box.top + ROW / 2
    title = elided(keys.title, box.width - _after(keys.detail_title), SIZE, True)
    sheet.text(title, x, y, muted, SIZE, bold=True)
    sheet.text(keys.detail_title, box.right, y, muted, SIZE, "right")
    if keys.fits_a_line(box.width):
        x += _after(title, True)
        _paint_ramp(sheet, Box(x, box.top, keys.ramp_width() - GAP, ROW), keys)
        x += keys.ramp_width()
        for entry, width in zip(keys.entries, keys.widths(), strict=True):
            paint_entry(sheet, Box(x, box.top, width, ROW), entry)
            x += width + GAP
        return
    _paint_ramp(sheet, Box(x, box.top + ROW, min(box.width, keys.ramp_width()), ROW), keys)
    rows, columns = keys.grid(box.width, box.height)
    height = ROW * keys.entry_rows(box.width, box.height)
    pitch = (box.width + GAP) / columns
    pitch = pitch if keys.detail_title else min(pitch, keys.widest() + 1.5 * GAP)
    shown = len(keys.entries) if len(keys.entries) <= rows * columns else rows * columns - 1
    for index, entry in enumerate(keys.entries[: shown + 1]):
        row, column = divmod(index, columns)
        cell = Box(
            x + column * pitch, box.top + ROW * keys.head_rows + row * height, pitch - GAP, height
        )
        if index < shown:
            paint_entry(sheet, cell, entry)
        else:
            sheet.text(
                f"+{len(keys.entries) - shown:,}", cell.left, cell.top + ROW / 2, muted, SIZE
            )


def cluster_keys(run: RunFrame, with_sizes: bool = False) -> Keys:
    """What the points' colours mean."""
    scene = run.scene
    if key := scene.colour_key:
        classes = tuple(Entry(label, colour) for label, colour in key.classes)
        return Keys(classes, key.title, ramp=key.ramp, ends=key.ends)
    sizes = run.entry.step.sizes if run.entry and with_sizes else ()
    entries = [
        Entry(
            numbered(key),
            key.colour,
            index % len(OUTLINES) * scene.shapes,
            f"{sizes[index]:,}" if sizes else "",
        )
        for index, key in enumerate(scene.legend)
    ]
    return Keys(
        tuple(entries), "Cluster" * bool(entries), "Points" * (with_sizes and bool(entries))
    )


def curve_keys(chart: Chart, with_outcomes: bool) -> Keys:
    entries = tuple(
        Entry(
            curve.label,
            curve.colour,
            "dashes" if curve.is_pinned else "line",
            curve.outcome * with_outcomes,
        )
        for curve in chart.curves
    )
    return Keys(entries if len(entries) > 1 else ())


def numbered(key: Key) -> str:
    return f"{key.number} · {key.name}" if key.name else str(key.number)


def _after(text: str, bold: bool = False) -> float:
    return width_of(text, SIZE, bold) + 12 if text else 0


def paint_entry(sheet: Sheet, cell: Box, entry: Entry) -> None:
    x, y, is_tall = cell.left, cell.top + ROW / 2, cell.height > ROW
    if isinstance(entry.mark, int):
        sheet.dots([(x + 5, y)], 10, entry.colour, shapes=[OUTLINES[entry.mark]])
    else:
        is_dashed = entry.mark == "dashes"
        sheet.lines([[(x, y), (x + 19, y)]], entry.colour, 2 - 0.5 * is_dashed, is_dashed)
    x, room, muted = x + entry.indent, cell.width - entry.indent, sheet.look.muted
    if is_tall and entry.detail and isinstance(entry.mark, str):  # a curve's outcome goes beneath
        sheet.text(elided(entry.label, room, SIZE), x, y, size=SIZE)
        sheet.text(elided(entry.detail, room, SIZE), x, y + LINE, muted, SIZE)
        return
    lines = wrapped(entry.label, room - _after(entry.detail), SIZE, round(cell.height / ROW))
    for index, line in enumerate(lines):
        sheet.text(line, x, y + index * LINE, size=SIZE)
    sheet.text(entry.detail, cell.right, y, muted, SIZE, "right")


def _paint_ramp(sheet: Sheet, box: Box, keys: Keys) -> None:
    if not keys.ramp:
        return
    (low, high), y = keys.ends, box.centre[1]
    sheet.text(low, box.left, y, size=SIZE)
    sheet.text(high, box.right, y, size=SIZE, align="right")
    stops = palette([*keys.ramp], 255)
    levels = np.linspace(0, len(stops) - 1, 128)
    ramp = np.column_stack([np.interp(levels, range(len(stops)), each) for each in stops.T])
    bar = box.inset(width_of(low, SIZE) + 6, 5, width_of(high, SIZE) + 6, 5)
    sheet.picture(bar, lambda _: Image.fromarray(ramp[None].astype(np.uint8)))
