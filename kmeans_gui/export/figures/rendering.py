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
STRIP_PIXELS = 2_500_000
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
    """Draws layers in pixels, on nothing.

    A large page is drawn in strips, since matplotlib holds the GIL for all the pixels it fills.
    """

    def __init__(self, page: Page) -> None:
        if page.excess:
            raise ValueError(page.excess)
        across, self._height = page.pixels
        # An even height, so that a half pixel rounds the same way in every strip.
        self._size = across, min(self._height, STRIP_PIXELS // across // 2 * 2)
        figure, self._renderer = pixel_surface(self._size, page.dpi)
        self._sheet = Sheet(figure, self._renderer, page)

    def strips(self, layers: list[Layer]) -> Iterator[tuple[int, Image.Image]]:
        """Each one's top row, and its picture, which the next is drawn over."""
        for top in self._sheet.scrolled(range(0, self._height, self._size[1])):
            self._renderer.clear()
            with drawing():
                for layer in layers:
                    layer.paint(self._sheet)
            pixels = self._renderer.buffer_rgba()
            yield top, Image.frombuffer("RGBA", self._size, pixels, "raw", "RGBA", 0, 1)


def picture_of(subject: Subject, plot: str, page: Page, progress: Progress) -> Image.Image:
    canvas, layers = Canvas(page), layers_of(subject, plot, page, progress)
    is_clear = page.background == "transparent"
    picture = Image.new("RGBA" if is_clear else "RGB", page.pixels, None)
    for top, strip in canvas.strips(layers):
        progress("Drawing", top / picture.height)
        if not is_clear:
            picture.paste(page.look.paper, (0, top, strip.width, top + strip.height))
        picture.paste(strip, (0, top), None if is_clear else strip)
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
