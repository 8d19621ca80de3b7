"""The picture of a magnet: a horseshoe on a disc, with its number."""

import math

from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from kmeans_gui.data.table import Floats
from kmeans_gui.document.legend import Key
from kmeans_gui.document.sizes import LARGEST_MAGNET, magnet_radius
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import width_of
from kmeans_gui.export.figures.page import LIGHT
from kmeans_gui.export.figures.plots.points import fineness
from kmeans_gui.export.figures.shapes import rounded
from kmeans_gui.export.figures.sheet import Layer, Sheet, faded

MOST_COVER = 0.08  # the share of a plot that magnets may hide
SMALLEST_NUMBERED = 6.5
# As drawn on the largest disc.
_BEND = Path.arc(0, 180).transformed(Affine2D().scale(7).translate(0, 2.5))
_HORSESHOE = Path(
    [(7, -10), *_BEND.vertices, (-7, -10)],  # type: ignore[misc]
    [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * (len(_BEND) - 1), Path.LINETO],
)
_POLES = Path.make_compound_path(*(rounded(Box(left, -10.2, 6, 4.6), 0) for left in (-10, 4)))
_DISC = Path.circle((0, 0), LARGEST_MAGNET)
_SHADOW = Path.circle((0, 1.5), LARGEST_MAGNET + 2)


def radius_on(area: Box, k: int, points: int) -> float:
    usual = magnet_radius(k, points, min(area.width, area.height)) * max(fineness(area), 0.8)
    largest = math.sqrt(MOST_COVER * area.width * area.height / (math.pi * max(k, 1)))
    return max(2, min(max(usual, SMALLEST_NUMBERED + 1), largest))


def paint_magnets(sheet: Sheet, keys: list[Key], places: Floats, radius: float) -> None:
    """Those too small for their numbers to be read are only ringed dots."""
    if radius >= SMALLEST_NUMBERED:
        for key, (x, y) in zip(keys, places.tolist(), strict=True):
            sheet.stamp(Layer(_paint_magnet, key, radius), x, y, reach=2 * radius + 4)
    else:
        paint_ringed_dots(sheet, keys, places, min(radius, 4))


def paint_ringed_dots(sheet: Sheet, keys: list[Key], places: Floats, radius: float) -> None:
    sheet.dots(places, 2 * radius, LIGHT.paper, LIGHT.text, min(1, radius / 4))
    sheet.dots(places, 1.25 * radius, [key.colour for key in keys])


def _paint_magnet(sheet: Sheet, key: Key, radius: float) -> None:
    scale = radius / LARGEST_MAGNET
    place = Affine2D().scale(scale)
    sheet.shape(_SHADOW.transformed(place), faded("#000000", 0.13))
    sheet.shape(_DISC.transformed(place), LIGHT.paper, LIGHT.text, 1.4 * scale)
    sheet.shape(_HORSESHOE.transformed(place), None, key.colour, 6 * scale)
    sheet.shape(_POLES.transformed(place), LIGHT.text)
    # The badge shrinks less than the disc, so that its number can still be read.
    x, y, scale = 14 * scale, -14 * scale, scale * min(1.45, max(1, 0.88 / scale))
    number = str(key.number)
    width, height = max(17, width_of(number, 11, True) + 7) * scale, 17 * scale
    badge = rounded(Box(x - width / 2, y - height / 2, width, height), height)
    sheet.shape(badge, LIGHT.text, LIGHT.paper, scale)
    sheet.text(number, x, y, LIGHT.paper, 11 * scale, "center", bold=True)
