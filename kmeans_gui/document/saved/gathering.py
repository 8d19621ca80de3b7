"""Turns a plan into one that stands alone: its table, starts and results are all inside it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from engine.magnets import Magnets
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.loading import load_points
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.plan import NO_MAGNETS, NamedStart, Pin, Plan, Recipe
from kmeans_gui.document.saved.recorded import (
    Record,
    Recording,
    basis_of,
    recording_on,
    unnamed,
)
from kmeans_gui.document.sources import NO_SAVING, DrawnSource, SavedSource, SparkSource
from kmeans_gui.document.timeline import Entry, Timeline
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.progress import Progress


def workshop_after(frame: Frame | None) -> Workshop:
    """One that has what the frame was made from, since the files may have changed or gone."""
    workshop = Workshop()
    if frame:
        taken = {run.recipe: run.settings for run in frame.runs if run.entry or run.coming}
        workshop.adopt(frame.plan.source, frame.dataset, taken)
    return workshop


def gathered(
    plan: Plan,
    moment: Moment,
    zoom: Bounds | None,
    workshop: Workshop,
    progress: Progress,
    known: Mapping[Recipe, Recording] | None = None,
) -> Plan:
    """Every run is taken to its end. `known` has those on the plan's own dataset that are."""
    source = as_saved(plan, workshop, progress)
    records: dict[Preparation, Record] = {}
    for run in [*(Pin(recipe, plan.preparation) for recipe in plan.recipes), *plan.pins]:
        preparation, recipe = run.preparation, unnamed(run.recipe)
        dataset = workshop.dataset(plan.source, preparation, progress)
        record = records.get(preparation) or Record(basis_of(dataset), {})
        recording = (known or {}).get(recipe) if preparation == plan.preparation else None
        if recording := recording or _recorded(recipe, dataset, workshop, progress):
            own = _with_own_start(recipe, dataset, workshop)
            record = replace(record, runs={**record.runs, own: recording})
        records[preparation] = record
    source = replace(source, records=records, moment=moment, zoom=zoom)
    return replace(with_own_starts(plan, workshop, progress), source=source)


def as_saved(plan: Plan, workshop: Workshop, progress: Progress) -> SavedSource:
    """The plan's data as it was read, with whatever has been recorded already."""
    source = plan.source
    if isinstance(source, SavedSource):
        return source
    if isinstance(source, SparkSource):
        raise ValueError(NO_SAVING)
    table = workshop.dataset(source, plan.preparation, progress).table
    if not table.rows:
        raise ValueError("There are no points to save yet. Paint some first.")
    sheet = source.sheet if isinstance(source, DrawnSource) else None
    return SavedSource(table, source.title, sheet=sheet)


def with_own_starts(plan: Plan, workshop: Workshop, progress: Progress) -> Plan:
    """With the positions from each file of start positions in place of its path."""

    def whole(recipe: Recipe, preparation: Preparation) -> Recipe:
        if not isinstance(recipe.start, Path):
            return recipe
        dataset = workshop.dataset(plan.source, preparation, progress)
        return _with_own_start(recipe, dataset, workshop)

    pins = (replace(pin, recipe=whole(pin.recipe, pin.preparation)) for pin in plan.pins)
    return replace(
        plan,
        recipes=tuple(whole(recipe, plan.preparation) for recipe in plan.recipes),
        pins=tuple(pin for pin in pins if not pin.recipe.has_no_magnets),
    )


def finished(
    recipe: Recipe, dataset: Dataset, workshop: Workshop, progress: Progress
) -> tuple[list[Entry], Callable[[], Recording]]:
    """A run's steps, as saved if they were; and its recording, which may cost a pass to make."""
    if recording := recording_on(dataset, recipe):
        return list(recording.entries), lambda: recording
    if recipe.has_no_magnets:
        raise ValueError("The run has no magnets yet. Place some, or choose a start (--init).")
    if recipe.edits:
        timeline = workshop.timeline(dataset, recipe, progress)
    else:  # free of the window's limit on k
        settings = workshop.settings(dataset, recipe)
        timeline = Timeline.starting(load_points(settings, dataset), settings)
    return timeline.finish(progress), partial(Recording.of, timeline, progress)


def _recorded(
    recipe: Recipe, dataset: Dataset, workshop: Workshop, progress: Progress
) -> Recording | None:
    """None if the recipe cannot run, which the window explains each time that it is shown."""
    try:
        return finished(recipe, dataset, workshop, progress)[1]()
    except ValueError:
        return None


def _with_own_start(recipe: Recipe, dataset: Dataset, workshop: Workshop) -> Recipe:
    if not isinstance(recipe.start, Path):
        return recipe
    try:
        scaled = np.asarray(workshop.settings(dataset, recipe).init)
    except ValueError:  # a start that cannot be used must not keep the rest from being saved
        return replace(recipe, start=NO_MAGNETS, edits=())
    start = Magnets.of(dataset.to_file_units(scaled))
    return replace(recipe, start=NamedStart(start.packed, start.width, recipe.start.name))
