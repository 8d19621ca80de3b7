"""The cost at each iteration, for the runs on screen and those that are pinned."""

import numpy as np

from kmeans_gui.document.chart import Chart
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.shapes import DIAMOND
from kmeans_gui.export.figures.sheet import Layer, Sheet

LOW, HIGH = -0.04, 1.07  # room for a dot on the least and the greatest height
LEAST_DOT_GAP = 8


def cost_layers(chart: Chart, whole: Chart, box: Box, title: str = "") -> list[Layer]:
    """As much of the whole chart as `chart` has reached, on the whole one's scales."""
    last, up = whole.last_iteration, Scale.of(title, whole.drawn()[1], LOW, HIGH, has_grid=True)
    up = up.thinned(box.height)
    area = plot_area(box, "Iteration", up)
    margin = last * 9 / max(area.width - 18, 1)
    ticks = round_ticks(0, last, area.width / 36, least=1)
    across = Scale.of("Iteration", ticks, -margin, last + margin)
    reached = tuple(len(curve.costs) for curve in chart.curves)
    return [
        Layer(paint_axes, box, area, across, up),
        Layer(_paint_curves, area.inset(left=9, right=9), whole, reached),
    ]


def _paint_curves(sheet: Sheet, area: Box, chart: Chart, reached: tuple[int, ...]) -> None:
    look, last = sheet.look, chart.last_iteration
    curves = list(enumerate(zip(chart.curves, chart.drawn()[0], reached, strict=True)))
    for index, (curve, heights, count) in reversed(curves):  # pinned ones underneath
        iterations = np.array(curve.iterations[:count])
        places = area.at(iterations / last, (heights[:count] - LOW) / (HIGH - LOW))
        sheet.lines([places], curve.colour, 1.5 if curve.is_pinned else 2, curve.is_pinned)
        if curve.is_pinned:
            continue
        if index == chart.active and area.width / last >= LEAST_DOT_GAP:
            sheet.dots(places, 5.5, curve.colour)
        sheet.dots(places[-1:], 9, look.paper, curve.colour, 1.8)
        sheet.dots(places[np.isin(iterations, curve.edits)], 11, look.text, shapes=[DIAMOND])
