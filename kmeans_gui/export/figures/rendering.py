"""Turns a plot into layers, and layers into pixels or a matplotlib figure."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from PIL import Image

from kmeans_gui.document.compiling import RASTER, ensure_compiled
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.catalogue import PLOTS
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.sheet import Layer, Sheet, pixel_surface
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress

# What matplotlib takes only from its global settings. Unhinted text is as wide as it measures.
SETTINGS: dict[Any, Any] = {
    "font.stretch": "normal",
    "font.style": "normal",
    "path.effects": [],
    "path.sketch": None,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "savefig.transparent": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "kmeans-magnets",
    "svg.image_inline": True,
    "text.hinting": "no_hinting",
}
_in_use = threading.RLock()


@contextmanager
def drawing(also: dict[str, Any] | None = None) -> Iterator[None]:
    """One thread at a time. Unlike `rc_context`, it puts back only the settings that it changed."""
    settings: dict[Any, Any] = SETTINGS | (also or {})
    with _in_use:
        before = {name: matplotlib.rcParams[name] for name in settings}
        matplotlib.rcParams.update(settings)
        try:
            yield
        finally:
            matplotlib.rcParams.update(before)


def layers_of(subject: Subject, plot: str, page: Page, progress: Progress) -> list[Layer]:
    if PLOTS[plot].follows_run and not subject.shown.run.scene.has_dots:
        ensure_compiled([RASTER], progress)
    width, height = (side * page.units_per_inch for side in page.inches)
    box = Box(0, 0, width, height).padded(20 if page.is_narrated else 6)
    lay_out = resolve_name(f"{__package__}.plots.{PLOTS[plot].function}")
    with drawing():
        return list(lay_out(subject, box, page.is_narrated))


class Canvas:
    """Draws layers in pixels, on nothing."""

    def __init__(self, page: Page) -> None:
        if page.excess:
            raise ValueError(page.excess)
        self._size = page.pixels
        self._figure, self._renderer = pixel_surface(page.pixels, page.dpi)
        self._sheet = Sheet(self._figure, self._renderer, page)

    def drawn(self, layers: list[Layer]) -> Image.Image:
        """Good until the next call, which draws on the same memory."""
        self._renderer.clear()
        with drawing():
            for layer in layers:
                layer.paint(self._sheet)
        pixels = self._renderer.buffer_rgba()
        return Image.frombuffer("RGBA", self._size, pixels, "raw", "RGBA", 0, 1)


def picture_of(subject: Subject, plot: str, page: Page, progress: Progress) -> Image.Image:
    layers = layers_of(subject, plot, page, progress)
    progress("Drawing", None)
    drawn = Canvas(page).drawn(layers)
    if page.background == "transparent":
        return drawn.copy()
    picture = Image.new("RGB", drawn.size, page.look.paper)
    picture.paste(drawn, mask=drawn)
    return picture


class Drawing(Artist):
    """Layers on a figure of their own, for the vector formats. Save it within `drawing()`."""

    def __init__(self, layers: list[Layer], page: Page) -> None:
        super().__init__()
        self._layers, self._page = layers, page
        self.letters: set[str] = set()  # those written, once it is saved
        is_opaque = page.background != "transparent"
        self.whole = Figure(page.inches, facecolor=page.look.paper, frameon=is_opaque)
        self.whole.set_layout_engine("none")
        self.whole.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        sheet = Sheet(self.whole, renderer, self._page)
        for layer in self._layers:
            layer.paint(sheet)
        self.letters = sheet.letters
