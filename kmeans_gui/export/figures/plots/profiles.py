"""What each cluster is: a heat map of its means, and each column's distribution in it."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from kmeans_gui.analysis.profiles import HIGH, LOW, Profile, Profiles, columns_note
from kmeans_gui.data.projection import Axis
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.ticks import axis_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale
from kmeans_gui.export.figures.plots.bands import Bands
from kmeans_gui.export.figures.plots.heading import CAPTION_ROOM, caption, framed
from kmeans_gui.export.figures.plots.keys import ROW, Entry, Keys, paint_keys
from kmeans_gui.export.figures.plots.table import TableRow, paint_table, rows_that_fit
from kmeans_gui.export.figures.shapes import polygon
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded
from kmeans_gui.export.figures.subject import Subject

STRONGEST = 0.65
NARROWEST_CELL, LOWEST_BAND, GAP = 240, 18, 22
HEAT_KEYS = Keys((Entry("Above the overall mean", HIGH), Entry("Below", LOW)))


def heat_map(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    found = subject.result("profiles", Profiles)
    story = "Each column's mean in each cluster, in its own units."
    frame = partial(framed, box, is_narrated, "What each cluster is", story)
    columns = found.columns[: rows_that_fit(frame("")[1].inset(bottom=2 * ROW + 16))]
    words, box = frame(_left_out(subject, len(columns)))
    box, strip = box.over(ROW, 6)
    rows = [
        TableRow(
            column.name,
            column.texts,
            [faded(HIGH if h > 0 else LOW, STRONGEST * abs(h)) for h in np.nan_to_num(column.heat)],
        )
        for column in columns
    ]
    legend = subject.legend(len(found.portraits))
    yield Layer(paint_table, box, "Cluster", legend, rows)
    yield from (*words, Layer(paint_keys, strip, HEAT_KEYS))


def distributions(subject: Subject, box: Box, is_narrated: bool) -> Iterator[Layer]:
    found = subject.result("profiles", Profiles)
    legend = subject.legend(len(found.portraits))
    story = "Under each histogram, a line spans the middle half and a ring marks the median."
    frame = partial(framed, box, is_narrated, "Each column in each cluster", story)
    box = frame("")[1]
    across = max(1, min(int(box.width // NARROWEST_CELL), len(found.columns)))
    down = max(1, int(box.height // (CAPTION_ROOM + 2 * GAP + LOWEST_BAND * len(legend))))
    columns = found.columns[: across * down]
    down = math.ceil(len(columns) / across)
    around, box = frame(_left_out(subject, len(columns)))
    yield from around
    cells = box.cells(down, math.ceil(len(columns) / down), GAP)
    for column, cell in zip(columns, cells, strict=False):
        detail = f"The clusters explain {column.explained:.0%} of its variance"
        words, cell = caption(cell, column.name, detail)
        yield from (words, Layer(_paint_distribution, cell, legend, column))


def _left_out(subject: Subject, shown: int) -> str:
    return columns_note(shown, len(subject.shown.dataset.columns))


def _paint_distribution(sheet: Sheet, box: Box, legend: Legend, column: Profile) -> None:
    bands = Bands(legend, column.medians)
    area, (low, high) = bands.area(box, ""), column.edges[[0, -1]].tolist()
    ticks = axis_ticks(Axis("", low, high - low), 0, 1, 1.4 * area.width, is_across=True)
    bands.paint_frame(sheet, box, area, Scale.of("", ticks, 0, 1, has_grid=True))
    for cluster, band in enumerate(bands.boxes(area)):
        if np.isnan(column.means[cluster]):
            continue
        colour, size = legend[cluster].colour, min(1, band.height / 28)
        bars = band.inset(top=3 * size, bottom=8 * size)
        sides = np.repeat((column.edges - low) / (high - low), 2)
        heights = np.r_[0, np.repeat(column.histograms[cluster], 2), 0]
        sheet.shape(polygon(bars.at(sides, heights)), faded(colour, 0.6))
        shares = ((column.quartiles[cluster] - low) / (high - low)).clip(0, 1)
        quartiles = band.inset(bottom=5 * size).at(shares, 0)
        sheet.lines([quartiles], colour, 3 * size)
        sheet.dots(quartiles[1], 6.5 * size, sheet.look.paper, colour, 1.6 * size)
