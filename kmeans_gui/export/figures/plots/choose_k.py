"""Cost and silhouette against k, with the suggested k marked."""

from collections.abc import Iterator

import numpy as np

from kmeans_gui.analysis.sweep import Sweep
from kmeans_gui.document.chart import CURVE_COLOURS
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.heading import caption, framed
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded
from kmeans_gui.export.figures.subject import Subject

ACROSS = "Number of clusters, k"


def choose_k(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    sweep = subject.result("choose_k", Sweep)
    best, title, reason = None, "Choose k", ""
    if suggestion := sweep.suggestion:
        best, reason = suggestion.k, suggestion.reason
        title = f"Suggested: k = {best}" if best else "No k stands out"
    around, box = framed(box, is_narrated, title, reason, sweep.note)
    yield from around
    ks = [score.k for score in sweep.scores]
    series = (
        ("Cost", sweep.measure, [score.cost for score in sweep.scores]),
        (
            "Silhouette",
            "Mean over the points; higher is better",
            [s.silhouette for s in sweep.scores],
        ),
    )
    cells = box.cells(1, 2, 30) if box.width > 1.25 * box.height else box.cells(2, 1, 10)
    for cell, (title, detail, values), colour in zip(
        cells, series, CURVE_COLOURS[::2], strict=False
    ):
        words, cell = caption(cell, title, detail)
        yield words
        yield Layer(_paint_series, cell, ks, values, best, colour)


def _paint_series(
    sheet: Sheet, box: Box, ks: list[int], scores: list[float | None], best: int | None, colour: str
) -> None:
    values = np.array(scores, float)
    low, high = np.nanmin([0, *values]), np.nanmax([0, *values])
    span = high - low or 1
    low, high = low - 0.04 * span, low + 1.1 * span
    up = Scale.of("", round_ticks(low, high, box.height / 45), low, high, has_grid=True)
    area = plot_area(box, ACROSS, up)
    margin = max(0.5, len(ks) / 40)
    first, last = min(ks, default=2) - margin, max(ks, default=2) + margin
    ticks = round_ticks(first, last, area.width / 26, least=1)
    paint_axes(sheet, box, area, Scale.of(ACROSS, ticks, first, last), up)
    places = area.at((np.array(ks) - first) / (last - first), (values - low) / (high - low))
    known = ~np.isnan(values)
    sheet.lines([places[known]], colour, 2)
    sheet.dots(places[known], min(6, 0.8 * area.width / (last - first)), colour)
    if best in ks:
        x, y = places[ks.index(best)]
        sheet.lines([[(x, area.top + 8), (x, area.bottom)]], faded(sheet.look.muted, 0.7), 1, True)
        sheet.dots([(x, y)], 10, sheet.look.paper, colour, 2)
        sheet.text(
            f"k = {best}", min(x, area.right - 18), area.top + 1, size=11, align="center", bold=True
        )
