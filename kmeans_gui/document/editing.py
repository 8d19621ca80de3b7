"""What the hand does on the plot, as changes to the plan."""

from dataclasses import replace
from typing import Literal

import numpy as np

from engine.magnets import Magnets
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.spark.sample import sample_words
from kmeans_gui.data.table import Floats
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.identities import chosen_at
from kmeans_gui.document.moment import BEGINNING, PLACED, Cursor
from kmeans_gui.document.plan import NO_MAGNETS, Edit, Plan
from kmeans_gui.document.sources import DrawnSource, SavedSource

BLANK_SHEET = (-6.0, -4.5, 6.0, 4.5)
UNSCALED = Preparation(scale="none")
MOST_PAINTABLE = 100_000


def with_edit(
    frame: Frame,
    plan: Plan,
    action: Literal["drag", "add", "remove"],
    magnet: int = 0,
    at: XY | None = None,
) -> tuple[Plan, Cursor]:
    """The plan with one magnet changed in the active run, and the cursor that shows it."""
    run, dataset = frame.run, frame.dataset
    given: tuple[float, ...] = ()
    if at is not None:
        given = tuple(dataset.to_file_units(_position(frame, at, action == "drag", magnet)))
    # It replaces any later edits, so the names go by the magnets' numbers at this step.
    step = (run.entry.moment, run.k) if run.entry else (BEGINNING, run.settings.k)
    recipe = replace(plan.recipe, keys=chosen_at(plan.recipe, run.settings.k, *step))
    if not run.is_placing_by_hand:
        assert run.entry
        edit = Edit(action, run.entry.moment, magnet, given)
        return plan.with_recipe(recipe.edited(edit)), Cursor(None)
    # Until the first assignment, the hand is still making the start.
    start = plan.recipe.start
    if not isinstance(start, Magnets):
        start = NO_MAGNETS if frame.step is None else Magnets.of(frame.step.centroids)
    edit = Edit(action, PLACED, magnet, given)
    start = edit.applied(Magnets(start.packed, len(dataset.columns)))
    return plan.with_recipe(replace(recipe.edited(edit), start=start, edits=())), Cursor(PLACED)


def is_same_stage(shown: Plan, asked: Plan) -> bool:
    """Whether an edit made on the frame of one plan means the same in the other."""
    return (shown.source, shown.preparation) == (asked.source, asked.preparation) and [
        (each.settings, each.start is None) for each in shown.recipes
    ] == [(each.settings, each.start is None) for each in asked.recipes]


def _position(frame: Frame, at: XY, is_drag: bool, magnet: int) -> Floats:
    """In a projection, what the plane hides comes from the magnet or from the nearest point."""
    projection, entry = frame.run.scene.projection, frame.run.entry
    if projection.is_faithful:
        return projection.lift(at, np.zeros(len(frame.dataset.columns)))
    if is_drag and entry:
        return projection.lift(at, entry.step.centroids[magnet])
    like = frame.dataset.points[np.hypot(*(projection.xy - at).T).argmin()]
    if frame.run.scene.metric.on_sphere:
        like = like / (np.linalg.norm(like) or 1)
    return projection.lift(at, like)


def blank(plan: Plan) -> Plan:
    sheet = DrawnSource(np.empty((0, 2)), ("x", "y"), BLANK_SHEET)
    return plan.with_source(sheet).with_preparation(UNSCALED)


def can_paint(frame: Frame) -> bool:
    is_few = len(frame.dataset.kept) <= MOST_PAINTABLE and not sample_words(frame.dataset)
    return frame.run.scene.projection.kind == "plane" and is_few


def drawing_of(frame: Frame) -> DrawnSource:
    """The points on screen as a drawing, in the units in which they are drawn."""
    dataset, projection = frame.dataset, frame.run.scene.projection
    is_scaled = dataset.scale != "none" or projection.zoom != 1
    names = tuple(f"{name} (scaled)" if is_scaled else name for name in dataset.columns)
    return DrawnSource(projection.xy, names, projection.bounds)


def painted(drawing: DrawnSource, at: XY, radius: float, count: int = 4) -> DrawnSource:
    random = np.random.default_rng(len(drawing.points))
    spray = random.normal(at, radius / 2.2, (count, 2))
    return replace(drawing, points=np.vstack([drawing.points, spray]))


def erased(drawing: DrawnSource, at: XY, radius: float) -> DrawnSource:
    outside = np.hypot(*(drawing.points - at).T) > radius
    return drawing if outside.all() else replace(drawing, points=drawing.points[outside])


def with_drawing(plan: Plan, drawing: DrawnSource) -> Plan:
    was_drawn = isinstance(plan.source, DrawnSource | SavedSource) and plan.source.sheet
    changed = plan.with_points(drawing) if was_drawn else plan.with_excerpt(drawing)
    return replace(changed, preparation=UNSCALED)
