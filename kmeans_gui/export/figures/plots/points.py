"""The points: vectors when they are few, and a raster of every one when they are many."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sizes import dot_diameter
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.view import View
from kmeans_gui.export.figures.shapes import CIRCLE, OUTLINES
from kmeans_gui.export.figures.sheet import Sheet

ROOMY = 520  # the side of a plot on which points are as large as in the window


@dataclass(frozen=True, eq=False)
class Points:
    """A scene that equals any other whose points look the same."""

    scene: Scene

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self.scene.has_same_points(other.scene)


def fineness(area: Box) -> float:
    """Marks shrink on a small plot, which they would otherwise choke."""
    return float(np.clip(np.sqrt(area.width * area.height) / ROOMY, 0.5, 1))


def paint_points(sheet: Sheet, view: View, points: Points) -> None:
    scene = points.scene
    if not scene.has_dots:
        sheet.picture(view.area, lambda size: _raster(scene, view, size))
        return
    places = view.at(scene.projection.xy)
    diameter = dot_diameter(len(places)) * fineness(view.area) * (1.25 if scene.shapes else 1)
    inks = np.zeros(len(places), int) if scene.inks is None else scene.inks
    # Faint points go underneath. Those out of view, or with no place, are left out of the file.
    order = np.argsort(scene.palette[inks, 3], kind="stable")
    order = order[view.area.padded(-diameter / 2).holds(places[order])]
    shapes = [CIRCLE]
    if scene.shapes and scene.labels is not None:
        shapes = [OUTLINES[label % len(OUTLINES)] for label in scene.labels[order].tolist()]
    with sheet.clipped(view.area):
        sheet.dots(places[order], diameter, scene.palette[inks[order]] / 255, shapes=shapes)


def _raster(scene: Scene, view: View, size: tuple[int, int]) -> Image.Image:
    from kmeans_gui.document.raster import Easel

    density = max(size[0] / view.area.width * fineness(view.area), 1)
    xy, inks = scene.projection.xy, scene.inks
    pixels = Easel().draw(xy, inks, scene.palette, view.bounds, size, density)
    return Image.frombytes("RGBa", size, pixels.tobytes())
