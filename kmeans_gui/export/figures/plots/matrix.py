"""The scatter matrix: each pair of a few columns, with the columns' names on the diagonal."""

from functools import partial

import numpy as np

from kmeans_gui.document.matrix import Matrix
from kmeans_gui.document.sizes import dot_diameter
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import wrapped
from kmeans_gui.export.figures.plots.magnet import paint_ringed_dots
from kmeans_gui.export.figures.sheet import Sheet

MOST_VECTOR_DOTS = 12_000  # in all the cells together
NAME, NAME_LINE = 11.5, 14


def paint_matrix(sheet: Sheet, box: Box, matrix: Matrix) -> None:
    side = len(matrix.columns)
    order = np.argsort(matrix.palette[matrix.inks, 3], kind="stable")
    points, colours = matrix.points[order], matrix.palette[matrix.inks[order]] / 255
    keys = list(matrix.legend[: len(matrix.magnets)])
    for index, cell in enumerate(box.cells(side, side, 4)):
        up, across = divmod(index, side)
        if up == across:
            _paint_name(sheet, cell, matrix.columns[up])
            continue
        sheet.box(cell, None, sheet.look.line, 3)
        inner, size = cell.padded(6), min(cell.width, cell.height, 170) / 260
        places = inner.at(points[:, across], points[:, up])
        diameter = max(1.4, size * dot_diameter(len(points)))
        dots = partial(Sheet.dots, places=places, diameter=diameter, fills=colours)
        if len(points) * side * (side - 1) <= MOST_VECTOR_DOTS:
            dots(sheet)
        else:
            sheet.flattened(cell, dots)
        with sheet.clipped(cell):
            magnets = inner.at(matrix.magnets[:, across], matrix.magnets[:, up])
            paint_ringed_dots(sheet, keys, magnets, 3 + 6 * size)


def _paint_name(sheet: Sheet, cell: Box, name: str) -> None:
    sheet.box(cell, sheet.look.wash, radius=3)
    lines = wrapped(name, cell.width - 6, NAME, max(1, int(cell.height // NAME_LINE) - 1))
    sheet.paragraph(lines, *cell.centre, NAME, "center")
