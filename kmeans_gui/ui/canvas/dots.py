"""Few points, as crisp dots.

pyqtgraph's scatter item looks up a style for each point in Python, which takes longer than a
frame. Here the same is done for each colour, and Qt stamps all the dots in one call.
"""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPixmap
from shiboken6 import wrapInstance

from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sizes import SHAPES, dot_diameter
from kmeans_gui.ui.canvas.view import View

SYMBOLS = {
    "circle": "o",
    "square": "s",
    "triangle": "t1",
    "diamond": "d",
    "plus": "+",
    "wedge": "t",
    "star": "star",
    "cross": "x",
    "pentagon": "p",
}
SHEET_COLUMNS = 32

Look = tuple[int, ...]  # red, green, blue, opacity and shape


def outline(cluster: int) -> QPainterPath:
    """The cluster's shape, one unit wide about the origin."""
    path: QPainterPath = Symbols[SYMBOLS[SHAPES[cluster % len(SHAPES)]]]
    return path


def paint_dots(painter: QPainter, scene: Scene, view: View, size: float) -> None:
    pixels = view.pixels(scene.projection.xy)
    inks = np.zeros(len(pixels), int) if scene.inks is None else scene.inks.astype(int)
    shapes = scene.labels % len(SHAPES) if scene.shapes and scene.labels is not None else 0
    styles, cells = np.unique(inks * len(SHAPES) + shapes, return_inverse=True)
    looks = np.column_stack([scene.palette[styles // len(SHAPES)], styles % len(SHAPES)])
    diameter = dot_diameter(len(pixels)) * size * (1.25 if scene.shapes else 1)
    # Faint points go underneath, and those with no place, or far out of sight, are left out.
    order = np.argsort(scene.palette[inks, 3], kind="stable")
    order = order[(np.abs(pixels[order]) < 2**15).all(axis=1)]
    if not len(order):
        return

    dpr = painter.device().devicePixelRatioF()
    sheet, side = _sheet(tuple(map(tuple, looks.tolist())), round(diameter * dpr, 1))
    fragments = np.empty((len(order), 10))  # laid out as QPainter.PixmapFragment is
    fragments[:, :2] = pixels[order]
    fragments[:, 3], fragments[:, 2] = np.multiply(divmod(cells[order], SHEET_COLUMNS), side)
    fragments[:, 4:] = side, side, 1 / dpr, 1 / dpr, 0, 1
    first = wrapInstance(fragments.ctypes.data, QPainter.PixmapFragment)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the stamps are smooth already
    painter.drawPixmapFragments(first, len(order), sheet)  # type: ignore[arg-type]


@lru_cache(maxsize=16)
def _sheet(looks: tuple[Look, ...], diameter: float) -> tuple[QPixmap, int]:
    """A stamp for each look, and the side of their square cells."""
    side = math.ceil(diameter) + 2
    sheet = QPixmap(side * SHEET_COLUMNS, side * math.ceil(len(looks) / SHEET_COLUMNS))
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for cell, (*rgba, shape) in enumerate(looks):
            down, across = divmod(cell, SHEET_COLUMNS)
            painter.resetTransform()
            painter.translate((across + 0.5) * side, (down + 0.5) * side)
            painter.scale(diameter, diameter)
            painter.fillPath(outline(shape), QColor(*rgba))
    return sheet, side
