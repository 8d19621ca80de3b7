"""The few marks that every plot is made of, drawn by any of matplotlib's renderers.

There are no matplotlib axes: they take most of its time, and shift as their labels change.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform, Transform
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import font_for, plain, width_of
from kmeans_gui.export.figures.page import POINTS_PER_INCH, TEXT, Page
from kmeans_gui.export.figures.shapes import CIRCLE, rounded

Colour = str | tuple[float, float, float, float]
Pixels = NDArray[np.uint8]
Align = Literal["left", "center", "right"]
SHARES = {"left": 0, "center": 0.5, "right": 1}
CAPITALS = 0.727  # their height, as a share of the text's size
# All the rasters of a vector page together, which keeps even pure noise under 5 MB.
MOST_EMBEDDED_PIXELS = 2_900_000


def faded(colour: Colour, opacity: float) -> Colour:
    return to_rgba(colour, opacity)


def pixel_surface(size: tuple[int, int], dpi: float) -> tuple[Figure, Any]:
    """A figure of exactly so many pixels, and the renderer that holds them."""
    renderer = RendererAgg(*size, dpi)  # type: ignore[no-untyped-call]
    return Figure((size[0] / dpi, size[1] / dpi), dpi), renderer


class Sheet:
    def __init__(
        self,
        figure: Figure,
        renderer: RendererBase,
        page: Page,
        corner: tuple[float, float] = (0, 0),
    ) -> None:
        self.look = page.look
        self.letters: set[str] = set()  # all that have been written
        self._figure, self._renderer, self._page = figure, renderer, page
        self._is_vector = renderer.option_scale_image()
        self._points = POINTS_PER_INCH / page.units_per_inch
        self._scale = scale = figure.dpi / page.units_per_inch
        scaled = Affine2D().translate(-corner[0], -corner[1]).scale(scale, -scale)
        self._unscrolled = scaled.translate(0, figure.bbox.height).frozen()
        self._transform: Transform = self._unscrolled
        self._clip: Bbox | None = None
        self._stamps: dict[Layer, Pixels] = {}
        self._pictures: dict[Box, Image.Image] = {}

    def scrolled(self, tops: Iterable[int]) -> Iterator[int]:
        """Bring each of these rows of pixels to the top in turn, to paint the same marks again."""
        self._pictures.clear()
        for top in tops:
            self._transform = Affine2D(self._unscrolled.get_matrix()).translate(0, top)
            yield top

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        self._clip = self._on_canvas(box)
        try:
            yield
        finally:
            self._clip = None

    def shape(
        self,
        path: Path,
        fill: Colour | None = None,
        edge: Colour | None = None,
        width: float = 1,
        dashed: bool = False,
        crisp: bool = False,
    ) -> None:
        """A crisp shape is moved onto whole pixels, which suits level and upright lines."""
        pen = self._pen()
        pen.set_snap(crisp)
        pen.set_linewidth(width * self._points if edge else 0)
        pen.set_foreground(to_rgba(edge or "none"))
        if dashed:
            pen.set_dashes(0, [each * max(width, 1) * self._points for each in (4, 2.5)])
        self._renderer.draw_path(pen, path, self._transform, to_rgba(fill) if fill else None)
        pen.restore()

    def lines(
        self,
        lines: Iterable[ArrayLike],
        colour: Colour,
        width: float = 1,
        dashed: bool = False,
        crisp: bool = False,
    ) -> None:
        paths = [Path(np.asarray(line, float)) for line in lines if np.size(line) >= 4]
        if paths:
            self.shape(Path.make_compound_path(*paths), None, colour, width, dashed, crisp)

    def box(
        self, box: Box, fill: Colour | None, edge: Colour | None = None, radius: float = 0
    ) -> None:
        self.shape(rounded(box, radius), fill, edge, crisp=not radius)

    def dots(
        self,
        places: ArrayLike,
        diameter: float,
        fills: Any = "none",
        edges: Any = "none",
        width: float = 1,
        shapes: Sequence[Path] = (CIRCLE,),
    ) -> None:
        """Fills, edges and shapes are one for all, or one for each."""
        if np.size(places):
            dots = PathCollection(
                shapes,
                sizes=[(diameter * self._points) ** 2],
                offsets=np.reshape(places, (-1, 2)),
                offset_transform=self._transform,
                transform=IdentityTransform(),
                facecolors=fills,
                edgecolors=edges,
                linewidths=width * self._points,
                antialiaseds=True,
                snap=False,
            )
            self._draw(dots)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        colour: Colour | None = None,
        size: float = TEXT,
        align: Align = "left",
        bold: bool = False,
        angle: float = 0,
    ) -> None:
        """`y` is the middle of the capitals. The text is never read as mathematics."""
        if not (text := plain(text)):
            return
        self.letters.update(text)
        font, colour = font_for(text, size * self._points, bold), colour or self.look.text
        along = np.array([np.cos(np.radians(angle)), -np.sin(np.radians(angle))])
        anchor = (x, y) + size * CAPITALS / 2 * along[::-1] * (-1, 1)
        if self._is_vector:  # the file keeps the alignment, for a reader with other fonts
            label = Text(
                anchor[0], anchor[1], text, color=colour, fontproperties=font, parse_math=False
            )
            label.set(ha=align, rotation=angle, rotation_mode="anchor", usetex=False)
            label.set_transform(self._transform)
            self._draw(label)
            return
        start = anchor - along * SHARES[align] * width_of(text, size, bold)
        (left, baseline), pen = self._transform.transform(start), self._pen()
        pen.set_foreground(to_rgba(colour))
        self._renderer.draw_text(pen, left, self._figure.bbox.height - baseline, text, font, angle)

    def paragraph(
        self, lines: Sequence[str], x: float, y: float, size: float = TEXT, align: Align = "left"
    ) -> None:
        """`y` is the middle of all the lines."""
        for index, line in enumerate(lines):
            self.text(line, x, y + (index - (len(lines) - 1) / 2) * 1.2 * size, None, size, align)

    def picture(self, box: Box, make: Callable[[tuple[int, int]], Image.Image]) -> None:
        """`make` is told how many pixels the box has, and may give a picture of any other size."""
        area, pen = self._on_canvas(box), self._pen()
        if self._is_vector:
            left, bottom, width, height = area.bounds
            fine = self._page.dpi / POINTS_PER_INCH
            fine = min(fine, (MOST_EMBEDDED_PIXELS / np.prod(self._figure.bbox.size)) ** 0.5)
            image = make((max(1, round(width * fine)), max(1, round(height * fine))))
            stretch = Affine2D().scale(width, height)
            self._renderer.draw_image(pen, left, bottom, _bottom_up(image), stretch)
        else:
            left, bottom, right, top = (round(edge) for edge in area.extents)
            size = max(1, right - left), max(1, top - bottom)
            low, high = max(bottom, 0), min(top, round(self._figure.bbox.height))
            if low < high:
                if box not in self._pictures:
                    self._pictures[box] = make(size).resize(size, Image.Resampling.BOX)
                part = self._pictures[box].crop((0, top - high, size[0], top - low))
                self._renderer.draw_image(pen, left, low, _bottom_up(part))
        pen.restore()

    def flattened(self, box: Box, paint: Callable[["Sheet"], None]) -> None:
        """Paint marks that are too many to keep as vectors."""

        self.picture(box, lambda size: Image.fromarray(self._pixels(box, paint, size)))

    def stamp(self, mark: "Layer", x: float, y: float, reach: float) -> None:
        """A mark that is painted about (0, 0). In pixels it is drawn once, and then copied."""
        if self._is_vector:
            usual, self._transform = self._transform, Affine2D().translate(x, y) + self._transform
            mark.paint(self)
            self._transform = usual
            return
        half = math.ceil(reach * self._scale)
        if mark not in self._stamps:
            box = Box(0, 0, 0, 0).padded(-half / self._scale)
            self._stamps[mark] = self._pixels(box, mark.paint, (2 * half, 2 * half))[::-1].copy()
        left, bottom = self._transform.transform((x, y)).round() - half
        self._renderer.draw_image(self._pen(), left, bottom, self._stamps[mark])

    def _pixels(self, box: Box, paint: Callable[["Sheet"], None], size: tuple[int, int]) -> Pixels:
        figure, renderer = pixel_surface(size, size[0] / box.width * self._page.units_per_inch)
        paint(Sheet(figure, renderer, self._page, (box.left, box.top)))
        return np.array(renderer.buffer_rgba())

    def _on_canvas(self, box: Box) -> Bbox:
        return Bbox(self._transform.transform([(box.left, box.bottom), (box.right, box.top)]))

    def _pen(self) -> GraphicsContextBase:
        pen = self._renderer.new_gc()
        pen.set_clip_rectangle(self._clip)
        pen.set_joinstyle("round")
        return pen

    def _draw(self, artist: Artist) -> None:
        artist.set_figure(self._figure)
        artist.set_clip_box(self._clip)
        artist.draw(self._renderer)


def _bottom_up(image: Image.Image) -> Pixels:
    return np.array(image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM))


class Layer:
    """A part of a figure, as a function and its arguments. Equal layers look the same."""

    def __init__(self, paint: Callable[..., None], *arguments: object) -> None:
        self._call = paint, arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layer) and self._call == other._call

    def __hash__(self) -> int:
        return hash(self._call)

    def paint(self, sheet: Sheet) -> None:
        paint, arguments = self._call
        paint(sheet, *arguments)
