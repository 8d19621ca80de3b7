"""One run's points and magnets, on their axes."""

from kmeans_gui.data.projection import Axis, Bounds
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.ticks import axis_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.marks import paint_over, paint_under
from kmeans_gui.export.figures.plots.points import Points, paint_points
from kmeans_gui.export.figures.plots.view import View
from kmeans_gui.export.figures.sheet import Layer

MARGIN = 22  # round the data, enough for a magnet on the outermost point


def scene_layers(run: RunFrame, box: Box, zoom: Bounds | None) -> list[Layer]:
    scene, area = run.scene, box
    margin = min(MARGIN, min(box.width, box.height) / 18)
    across, up = scene.projection.axes
    # The ticks depend on the room, and the room on their width. It only shrinks, so it settles.
    while True:
        view = View.fitting(area, zoom or scene.projection.bounds, 0 if zoom else margin)
        left, bottom, right, top = view.bounds
        side = _scale(up, bottom, top, area.height, False)
        inner = plot_area(box, across.title, side)
        if area is not box and inner.width >= area.width:
            break
        area = inner
    return [
        Layer(paint_axes, box, area, _scale(across, left, right, area.width, True), side),
        Layer(paint_under, view, scene),
        Layer(paint_points, view, Points(scene)),
        Layer(paint_over, view, scene, max(run.k, len(scene.magnets))),
    ]


def _scale(axis: Axis | None, low: float, high: float, length: float, is_across: bool) -> Scale:
    if axis is None:
        return Scale()
    # Closer than in the window, so that even a small plot has enough to read its scale from.
    return Scale.of(axis.title, axis_ticks(axis, low, high, 1.3 * length, is_across), low, high)
