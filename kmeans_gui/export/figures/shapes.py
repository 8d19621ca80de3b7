"""Outlines: the points' shapes, one unit across, and boxes with round corners."""

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from numpy.typing import ArrayLike

from kmeans_gui.document.sizes import SHAPES
from kmeans_gui.export.figures.box import Box

_MARKERS = {
    "circle": ("o", 1.0),
    "square": ("s", 0.85),
    "triangle": ("^", 1.0),
    "diamond": ("D", 0.75),
    "plus": ("P", 1.0),
    "wedge": ("v", 1.0),
    "star": ("*", 1.25),
    "cross": ("X", 1.0),
    "pentagon": ("p", 1.05),
}
BEND = 0.4477  # how far from a corner a quarter circle's control points lie, in radii


def outline(shape: str) -> Path:
    code, size = _MARKERS[shape]
    marker = MarkerStyle(code, "full").scaled(size)
    return marker.get_path().transformed(marker.get_transform())


OUTLINES = [outline(shape) for shape in SHAPES]
CIRCLE, DIAMOND = outline("circle"), outline("diamond")


def polygon(corners: ArrayLike) -> Path:
    ring = np.asarray(corners, float)
    return Path(np.vstack([ring, ring[0]]), closed=True)


def rounded(box: Box, radius: float) -> Path:
    left, top, right, bottom = box.left, box.top, box.right, box.bottom
    if not radius:
        return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])
    r = min(radius, box.width / 2, box.height / 2)
    b = r * BEND
    vertices = [
        *[(left, top + r), (left, top + b), (left + b, top), (left + r, top)],
        *[(right - r, top), (right - b, top), (right, top + b), (right, top + r)],
        *[(right, bottom - r), (right, bottom - b), (right - b, bottom), (right - r, bottom)],
        *[(left + r, bottom), (left + b, bottom), (left, bottom - b), (left, bottom - r)],
    ]
    codes = [Path.LINETO, *[Path.CURVE4] * 3] * 4
    return Path([*vertices, vertices[0]], [Path.MOVETO, *codes[1:], Path.CLOSEPOLY])
