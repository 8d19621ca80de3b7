"""A run as pictures and how long each is shown, with the magnets gliding between steps."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from kmeans_gui.document.frame import Frame
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.rendering import Canvas, layers_of
from kmeans_gui.export.figures.sheet import Layer
from kmeans_gui.export.figures.steps import Steps
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

Cel = tuple[Image.Image, tuple[int, int]]  # a see-through picture, and where its corner goes
TICK_MS = 40  # every duration is a multiple of this
GLIDE_TICKS, STEP_TICKS, PLACING_TICKS, ALL_PLACING_TICKS = 13, 28, 16, 80
OPENING_TICKS, CLOSING_TICKS = 25, 80
LEISURELY_ITERATIONS = 3  # after these the pace picks up, so that a long run is not a long film
SHORTEST_STRIDE = 1 / 300  # of the plot, between two frames of a glide


def shots(steps: Steps) -> Iterator[tuple[Subject, int]]:
    """What each picture shows, and for how many milliseconds."""
    before: Frame | None = None
    for subject in steps:
        frame = subject.shown
        pace = min(1, LEISURELY_ITERATIONS / max(frame.moment.iteration, 1))
        if before:
            count = _glide_ticks(subject, before, pace)
            for tick in range(1, count):
                share = (1 - np.cos(np.pi * tick / count)) / 2
                yield replace(subject, frame=_on_the_way(before, frame, share)), TICK_MS
        if frame.coming is None:
            ticks = CLOSING_TICKS
        elif before is None:
            ticks = OPENING_TICKS
        elif frame.coming_kind == "place":
            ticks = min(PLACING_TICKS, ALL_PLACING_TICKS // max(frame.run.k, 1))
        else:
            ticks = round(STEP_TICKS * pace * (0.6 if frame.moment.kind == "move" else 1))
        yield subject, TICK_MS * max(ticks, 1)
        before = frame


def _glide_ticks(subject: Subject, before: Frame, pace: float) -> int:
    farthest = 0.0
    for index, (old, new) in enumerate(zip(before.runs, subject.shown.runs, strict=True)):
        if old.scene.magnets.shape == new.scene.magnets.shape:
            left, bottom, right, top = subject.zoom(index) or new.scene.projection.bounds
            moves = np.hypot(*(new.scene.magnets - old.scene.magnets).T)
            farthest = max(farthest, moves.max(initial=0) / max(right - left, top - bottom))
    return round(min(GLIDE_TICKS * pace**0.5, farthest / SHORTEST_STRIDE))


def _on_the_way(before: Frame, frame: Frame, share: float) -> Frame:
    runs = (
        replace(new, scene=new.scene.on_the_way(old.scene.magnets, share))
        for old, new in zip(before.runs, frame.runs, strict=True)
    )
    return replace(frame, runs=tuple(runs))


class Camera:
    """Keeps the picture of each layer, and draws again only those that have changed."""

    def __init__(self, plot: str, page: Page, progress: Progress) -> None:
        self._plot, self._page, self._progress = plot, page, progress
        self._canvas = Canvas(page)
        self._paper = Image.new("RGB", page.pixels, page.look.paper)
        self._kept: list[tuple[Layer, list[Cel]]] = []

    def picture(self, subject: Subject) -> Image.Image:
        layers = layers_of(subject, self._plot, self._page, self._progress)
        self._kept = [(layer, self._cels(layer)) for layer in layers]
        picture = self._paper.copy()
        for _, cels in self._kept:
            for cel, corner in cels:
                picture.paste(cel, corner, cel)
        return picture

    def _cels(self, layer: Layer) -> list[Cel]:
        for kept, cels in self._kept:
            if kept == layer:
                return cels
        return [
            (strip.crop(used), (used[0], top + used[1]))
            for top, strip in self._canvas.strips([layer])
            if (used := strip.getbbox())
        ]
