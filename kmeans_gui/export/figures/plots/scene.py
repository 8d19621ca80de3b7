"""One run's points and magnets, on their axes."""

from dataclasses import replace

from kmeans_gui.data.projection import Axis, Bounds
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.ticks import axis_ticks
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.plots.axes import Scale, paint_axes, plot_area
from kmeans_gui.export.figures.plots.magnet import radius_on
from kmeans_gui.export.figures.plots.marks import paint_over, paint_under
from kmeans_gui.export.figures.plots.points import Points, paint_points
from kmeans_gui.export.figures.plots.view import View
from kmeans_gui.export.figures.sheet import Layer

FEWEST_TICKS = 3


def scene_layers(
    run: RunFrame, k: int, box: Box, zoom: Bounds | None, is_titled: bool = True
) -> list[Layer]:
    """Magnets are sized for `k` of them, so that they do not shrink as they go down."""
    scene, area = run.scene, box
    across, up = (
        axis if is_titled or not axis else replace(axis, title="") for axis in scene.projection.axes
    )
    assert across
    # The ticks depend on the room, and the room on their width. It only shrinks, so it settles.
    while True:
        radius = radius_on(area, k, len(scene.projection.xy))
        margin = 0 if zoom else 1.2 * radius + 4  # enough for a magnet on the outermost point
        view = View.fitting(area, zoom or scene.projection.bounds, margin)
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
        Layer(paint_over, view, scene, radius),
    ]


def axis_titles(run: RunFrame) -> tuple[str, str]:
    across, up = run.scene.projection.axes
    return across.title, up.title if up else ""


def _scale(axis: Axis | None, low: float, high: float, length: float, is_across: bool) -> Scale:
    if axis is None:
        return Scale()
    ticks = axis_ticks(axis, low, high, length, is_across)
    if len(ticks) < FEWEST_TICKS:  # on a small plot, they go closer than in the window
        ticks = axis_ticks(axis, low, high, 1.6 * length, is_across)
    return Scale.of(axis.title, ticks, low, high)
