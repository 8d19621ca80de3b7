"""The final costs of many seeds of each start."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from engine.starts import STARTS
from kmeans_gui.document.chart import cost_title
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.document.trials import NEAR_BEST, Trial
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.heading import framed
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded
from kmeans_gui.export.figures.subject import Subject

GOLDEN = 0.618034  # its multiples spread evenly, so that equal costs do not hide each other
TITLE_ROOM = 22


def trials(subject: Subject, box: Box, is_narrated: bool) -> list[Layer]:
    found = list(cast(Sequence[Trial], subject.results["trials"]))
    settings = subject.shown.run.settings
    story = f"Each dot is the final cost of one seed, with k = {settings.k:,}."
    words, box = framed(box, is_narrated, "How much the start matters", story, "")
    title = f"Final cost: {cost_title(settings)[0].lower()}{cost_title(settings)[1:]}"
    return [*words, Layer(_paint_trials, box, found, title)]


def _paint_trials(sheet: Sheet, box: Box, found: list[Trial], title: str) -> None:
    look, area = sheet.look, plot_area(box, title, Scale())
    best, worst = (pick(trial.cost for trial in found) for pick in (min, max))
    margin = max((worst - best) * 0.04, worst * 0.002) or 1
    low, high = best - margin, worst + margin
    across = Scale.of(title, round_ticks(low, high, area.width / 80), low, high)
    paint_axes(sheet, box, area, across, Scale())
    for start, cell in zip(STARTS.values(), area.cells(len(STARTS), 1, 8), strict=True):
        own = [trial for trial in found if trial.start == start.name]
        costs, strip = np.array([trial.cost for trial in own]), cell.inset(top=TITLE_ROOM)
        wins = f"{np.count_nonzero(costs <= best * NEAR_BEST)} of {len(own)} reach the best"
        sheet.text(start.title, cell.left, cell.top + 10, size=13, bold=True)
        sheet.text(wins, cell.right, cell.top + 10, look.muted, align="right")
        sheet.box(strip, look.wash, radius=4)
        sheet.lines([strip.at(at, [0, 1]) for at, _ in across.ticks], look.line, crisp=True)
        shake = np.array([trial.seed * GOLDEN % 1 for trial in own])
        places = strip.inset(top=7, bottom=7).at((costs - low) / (high - low), shake)
        sheet.dots(places, np.clip(strip.height / 10, 4.5, 7), faded(look.accent, 0.5))
