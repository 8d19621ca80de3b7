"""Everything of a scene but its points: what lies under them, and what lies over."""

import numpy as np
from matplotlib.transforms import Bbox

from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sizes import dot_diameter
from kmeans_gui.export.figures.box import Box
from kmeans_gui.export.figures.lettering import elided, width_of
from kmeans_gui.export.figures.plots.magnet import paint_magnets
from kmeans_gui.export.figures.plots.points import fineness
from kmeans_gui.export.figures.plots.view import View
from kmeans_gui.export.figures.shapes import polygon
from kmeans_gui.export.figures.sheet import Sheet, faded

MOST_TRAIL_STOPS = 120  # past this only the lines are drawn
NAMED_FINENESS = 0.7  # on a smaller plot, names would hide too many points
TAG, TAG_HEIGHT, WIDEST_TAG = 11, 18, 170


def paint_under(sheet: Sheet, view: View, scene: Scene) -> None:
    with sheet.clipped(view.area):
        _regions(sheet, view, scene)
        _pull_lines(sheet, view, scene)
    sheet.box(view.area, None, sheet.look.line)


def paint_over(sheet: Sheet, view: View, scene: Scene, radius: float) -> None:
    area, magnets = view.area, view.at(scene.magnets)
    seen = np.flatnonzero(area.padded(-radius).holds(magnets))
    with sheet.clipped(area):
        _directions(sheet, view, scene)
        _rings(sheet, view, scene)
        _trails(sheet, view, scene)
        _arrows(sheet, view, scene)
        if measure := scene.measure:
            sheet.lines([view.at(measure.path)], scene.legend[measure.magnet].colour, 2.4)
        paint_magnets(sheet, [scene.legend[index] for index in seen], magnets[seen], radius)
        if measure:
            path = view.at(measure.path)
            along = np.r_[0, np.cumsum(np.hypot(*np.diff(path, axis=0).T))]
            x, y = (float(np.interp(along[-1] / 2, along, side)) for side in path.T)
            box = _tag_box(measure.label, x, y, area)
            _tag(sheet, measure.label, box, scene.legend[measure.magnet].colour)
        taken = [Box(x, y, 0, 0).padded(-radius) for x, y in magnets[seen].tolist()]
        _arrow_names(sheet, view, scene, taken)
        if fineness(area) >= NAMED_FINENESS:
            _magnet_names(sheet, view, scene, radius, taken)


def _regions(sheet: Sheet, view: View, scene: Scene) -> None:
    # They reach far past the page, and readers of SVG and PDF fail on such numbers.
    near = view.area.padded(-4)
    limits = Bbox.from_extents(near.left, near.top, near.right, near.bottom)
    borders = []
    for region, key in zip(scene.regions, scene.legend, strict=False):
        if region and len(path := polygon(view.at(region)).clip_to_bbox(limits)):
            sheet.shape(path, faded(key.colour, sheet.look.region_opacity))
            borders += path.to_polygons()
    sheet.lines(borders, sheet.look.outline, 0.8)


def _pull_lines(sheet: Sheet, view: View, scene: Scene) -> None:
    if scene.labels is None or not len(scene.pulled):
        return
    starts, owners = view.at(scene.projection.xy[scene.pulled]), scene.labels[scene.pulled]
    has_place = ~np.isnan(starts).any(axis=1)
    for index, magnet in enumerate(view.at(scene.magnets)):
        lines = [(start, magnet) for start in starts[has_place & (owners == index)]]
        sheet.lines(lines, faded(scene.legend[index].colour, 0.3), 0.8)


def _directions(sheet: Sheet, view: View, scene: Scene) -> None:
    """Where only direction counts: the origin, and a ray through each magnet."""
    if scene.projection.ring is not None:
        origin = view.at((0, 0))[0]
        rays = [(origin, magnet) for magnet in view.at(scene.magnets)]
        sheet.lines(rays, faded(sheet.look.muted, 0.6), dashed=True)
        sheet.lines([(origin - arm, origin + arm) for arm in 6 * np.eye(2)], sheet.look.text, 1.5)


def _rings(sheet: Sheet, view: View, scene: Scene) -> None:
    if scene.inks is not None and len(scene.ringed):
        places = view.at(scene.projection.xy[scene.ringed])
        seen, size = view.area.holds(places), fineness(view.area)
        colours = scene.palette[scene.inks[scene.ringed[seen]], :3] / 255
        diameter = (dot_diameter(len(scene.inks)) + 6) * size
        sheet.dots(places[seen], diameter, edges=colours, width=size)


def _trails(sheet: Sheet, view: View, scene: Scene) -> None:
    look, size = sheet.look, fineness(view.area)
    is_crowded = sum(map(len, scene.trails)) > MOST_TRAIL_STOPS
    paths = [view.at(np.vstack(each)) for each in zip(scene.trails, scene.magnets, strict=False)]
    sheet.lines(paths, faded(look.text, 0.6), 1 if is_crowded else 1.5 * size)
    if scene.trails and not is_crowded:
        stops = view.at(np.vstack(scene.trails))
        sheet.dots(stops[view.area.holds(stops)], 5.6 * size, look.paper, look.text, 1.2 * size)


def _arrows(sheet: Sheet, view: View, scene: Scene) -> None:
    origin, colour = view.at((0, 0))[0], faded(sheet.look.text, 0.8)
    for _, place in scene.arrows:
        tip = view.at(place)[0]
        if (length := np.hypot(*(tip - origin))) > 8:
            back = (origin - tip) / length * 8
            side = back[::-1] * (0.4, -0.4)
            sheet.lines([(origin, tip + back)], colour, 1.2)
            sheet.shape(polygon([tip, tip + back + side, tip + back - side]), colour)


def _arrow_names(sheet: Sheet, view: View, scene: Scene, taken: list[Box]) -> None:
    """Each goes just past its tip, or as near to there as is clear of magnets and other names."""
    origin = view.at((0, 0))[0]
    for name, place in scene.arrows:
        tip, name = view.at(place)[0], elided(name, min(WIDEST_TAG, view.area.width / 3), TAG)
        if not view.area.holds(tip[None])[0]:
            continue
        way = (tip - origin) / (np.hypot(*(tip - origin)) or 1)
        x, y = tip + np.clip(way * 2, -1, 1) * (width_of(name, TAG) / 2 + 9, TAG_HEIGHT / 2 + 3)
        shifts = sorted(range(-90, 91, 5), key=abs)
        tries = [_tag_box(name, x, y + shift, view.area) for shift in shifts]
        box = next((each for each in tries if not any(map(each.meets, taken))), tries[0])
        taken.append(box.padded(-1))
        nearest = np.clip(tip, (box.left + 4, box.top), (box.right - 4, box.bottom))
        sheet.lines([(tip, nearest)], faded(sheet.look.muted, 0.6), 0.6)
        _tag(sheet, name, box, sheet.look.outline)


def _magnet_names(sheet: Sheet, view: View, scene: Scene, radius: float, taken: list[Box]) -> None:
    """A name that is long, or would cover another mark, is left to the legend."""
    places = view.at(scene.magnets)
    for key, (x, y), is_seen in zip(scene.legend, places, view.area.holds(places), strict=False):
        if is_seen and 0 < width_of(key.name, TAG) <= WIDEST_TAG:
            box = _tag_box(key.name, x, y + radius + TAG_HEIGHT / 2 + 3, view.area)
            if not any(map(box.meets, taken)):
                taken.append(box)
                _tag(sheet, key.name, box, key.colour)


def _tag_box(text: str, x: float, y: float, area: Box) -> Box:
    width = width_of(text, TAG) + 13
    left = max(area.left + 2, min(x - width / 2, area.right - width - 2))
    top = max(area.top + 2, min(y - TAG_HEIGHT / 2, area.bottom - TAG_HEIGHT - 2))
    return Box(left, top, width, TAG_HEIGHT)


def _tag(sheet: Sheet, text: str, box: Box, outline: str) -> None:
    sheet.box(box, faded(sheet.look.paper, 0.92), outline, TAG_HEIGHT)
    sheet.text(text, *box.centre, size=TAG, align="center")
