"""Whether to believe the clusters: their silhouette, their stability, and any known classes."""

import numpy as np

from kmeans_gui.analysis.silhouette import Silhouette
from kmeans_gui.analysis.stability import STABLE, Stability
from kmeans_gui.analysis.trust import Trust
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.numbers import fixed
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale
from kmeans_gui.export.figures.plots.bands import Bands
from kmeans_gui.export.figures.plots.heading import framed
from kmeans_gui.export.figures.plots.table import TableRow, paint_table, rows_that_fit
from kmeans_gui.export.figures.shapes import polygon
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded
from kmeans_gui.export.figures.subject import Subject

OPACITY, STRONGEST = 0.85, 0.6
NOTE_ROOM = 40


def silhouette(subject: Subject, box: Box, is_narrated: bool) -> list[Layer]:
    found = subject.result("trust", Trust).silhouette
    assert found
    words, box = framed(box, is_narrated, "Silhouette", found.summary, found.note)
    return [*words, Layer(_paint_silhouette, box, subject.legend(len(found.blades)), found)]


def stability(subject: Subject, box: Box, is_narrated: bool) -> list[Layer]:
    found = subject.result("trust", Trust).stability
    assert found
    words, box = framed(box, is_narrated, "Stability", found.summary, found.note)
    return [*words, Layer(_paint_stability, box, subject.legend(len(found.overlaps)), found)]


def cross_table(subject: Subject, box: Box, is_narrated: bool) -> list[Layer]:
    found = subject.result("trust", Trust).agreement
    assert found and found.adjusted_rand is not None
    counts, title = found.counts, "Clusters against known classes"
    legend, sizes = subject.legend(counts.shape[1]), counts.sum(axis=0).clip(1)
    room = framed(box, is_narrated, title, found.summary, "")[1].inset(bottom=NOTE_ROOM)
    shown = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: rows_that_fit(room)])
    note = f"Adjusted Rand index {fixed(found.adjusted_rand, 2)}. {found.note}"
    note += f" The {len(shown)} largest of {len(counts):,} classes." * (len(shown) < len(counts))
    words, box = framed(box, is_narrated, title, found.summary, note)
    rows = [
        TableRow(
            found.classes[at],
            found.texts(at),
            [
                faded(key.colour, STRONGEST * share)
                for key, share in zip(legend, counts[at] / sizes, strict=True)
            ],
        )
        for at in shown.tolist()
    ]
    return [*words, Layer(paint_table, box, found.column, legend, rows)]


def _paint_silhouette(sheet: Sheet, box: Box, legend: Legend, found: Silhouette) -> None:
    low, title = found.axis_start, "Silhouette of each point"
    bands = Bands(
        legend,
        found.texts,
        [blade.count for blade in found.blades],
        ((found.mean - low) / (1 - low), f"mean {fixed(found.mean, 2)}"),
    )
    area = bands.area(box, title)
    across = Scale.of(title, round_ticks(low, 1, area.width / 45), low, 1, has_grid=True)
    bands.paint_frame(sheet, box, area, across)
    for key, blade, band in zip(legend, found.blades, bands.boxes(area), strict=True):
        if blade.mean is not None:
            values = np.r_[0, np.repeat(blade.values, 2), 0]
            levels = np.repeat(np.linspace(1, 0, len(blade.values) + 1), 2)
            inner = band.inset(top=min(4, band.height / 6))
            outline = inner.at((values - low) / (1 - low), levels)
            sheet.shape(polygon(outline), faded(key.colour, OPACITY))
    bands.paint_rule(sheet, area)


def _paint_stability(sheet: Sheet, box: Box, legend: Legend, found: Stability) -> None:
    bands, title = Bands(legend, found.texts, rule=(STABLE, "stable")), "Mean Jaccard overlap"
    area = bands.area(box, title)
    ticks = [(at, f"{text}%") for at, text in round_ticks(0, 100, area.width / 50)]
    bands.paint_frame(sheet, box, area, Scale.of(title, ticks, 0, 100, has_grid=True))
    for key, overlap, band in zip(legend, found.overlaps, bands.boxes(area), strict=True):
        if overlap:
            height = min(0.65 * band.height, 26)
            bar = Box(band.left, band.centre[1] - height / 2, overlap * band.width, height)
            sheet.box(bar, faded(key.colour, OPACITY), radius=3)
    bands.paint_rule(sheet, area)
