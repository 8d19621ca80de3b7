"""Cost and silhouette against k, with the suggested k marked."""

from collections.abc import Iterator

import numpy as np

from kmeans_gui.analysis.sweep import Panel, Sweep
from kmeans_gui.document.chart import CURVE_COLOURS
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.heading import caption, framed
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded
from kmeans_gui.export.figures.subject import Subject

ACROSS = "Number of clusters, k"
LOW, HIGH, MARK_ROOM = -0.05, 1.06, 14


def choose_k(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    sweep = subject.result("choose_k", Sweep)
    best, title, reason = None, "Choose k", ""
    if suggestion := sweep.suggestion:
        best, reason = suggestion.k, suggestion.reason
        title = f"Suggested: k = {best}" if best else "No k stands out"
    around, box = framed(box, is_narrated, title, reason, sweep.note)
    yield from around
    ks = [score.k for score in sweep.scores]
    details = sweep.measure, "Mean over the points; higher is better"
    cells = box.cells(1, 2, 30) if box.is_wide else box.cells(2, 1, 10)
    parts = zip(cells, sweep.panels, details, CURVE_COLOURS[::2], strict=False)
    for cell, panel, detail, colour in parts:
        words, cell = caption(cell, panel.title, detail)
        yield words
        yield Layer(_paint_panel, cell.inset(top=MARK_ROOM * bool(best)), ks, panel, best, colour)


def _paint_panel(
    sheet: Sheet, box: Box, ks: list[int], panel: Panel, best: int | None, colour: str
) -> None:
    heights = (np.array(panel.heights, float) - LOW) / (HIGH - LOW)
    up = Scale.of("", panel.ticks, LOW, HIGH, has_grid=True).thinned(box.height)
    area = plot_area(box, ACROSS, up)
    margin = max(0.5, len(ks) / 40)
    first, last = min(ks, default=2) - margin, max(ks, default=2) + margin
    ticks = round_ticks(first, last, area.width / 26, least=1)
    paint_axes(sheet, box, area, Scale.of(ACROSS, ticks, first, last), up)
    places = area.at((np.array(ks) - first) / (last - first), heights)
    known = places[~np.isnan(heights)]
    sheet.lines([known], colour, 2)
    sheet.dots(known, min(6, 0.8 * area.width / (last - first)), colour)
    if best in ks:
        x, y = places[ks.index(best)]
        sheet.lines([[(x, area.top), (x, area.bottom)]], faded(sheet.look.muted, 0.7), 1, True)
        sheet.dots([(x, y)], 10, sheet.look.paper, colour, 2)
        x = min(x, area.right - 18)
        sheet.text(f"k = {best}", x, area.top - 8, size=11, align="center", bold=True)
