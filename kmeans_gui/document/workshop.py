"""Makes what a plan needs (table, dataset, points, timelines) and keeps what is still in use."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from engine.metrics import Metric
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset, prepare
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.projection import (
    Projection,
    direct,
    embedded,
    principal,
    separating,
    two_columns,
)
from kmeans_gui.data.scaling import Scaling
from kmeans_gui.data.spark.sample import SampledTable
from kmeans_gui.data.storage import rest
from kmeans_gui.data.table import Table
from kmeans_gui.document.compiling import RASTER, Kernels, ensure_compiled
from kmeans_gui.document.loading import backend_for, load_points, scaled, settings_for
from kmeans_gui.document.membership import Labeller
from kmeans_gui.document.plan import MOST_MAGNETS, Recipe
from kmeans_gui.document.saved.recorded import RecordedLabeller, recording_on, recordings_on
from kmeans_gui.document.sources import DrawnSource, FileSource, SavedSource, Source
from kmeans_gui.document.timeline import Timeline
from kmeans_gui.document.tint import Tint, tint_by
from kmeans_gui.document.viewing import Viewpoint
from kmeans_gui.progress import Progress

T = TypeVar("T")


class Workshop:
    """For one thread at a time. Anything not asked for between two calls of `tidy` is let go."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._used: set[Hashable] = set()
        # A table that anyone still holds is never read again, since its file may have changed.
        self._tables: WeakValueDictionary[Source, Table] = WeakValueDictionary()

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        self._used.add(key)
        thing: T = self._made[key]
        return thing

    def tidy(self) -> None:
        self._made = {key: thing for key, thing in self._made.items() if key in self._used}
        self._used = set()
        rest()

    def adopt(self, source: Source, dataset: Dataset, taken: Mapping[Recipe, Settings]) -> None:
        """Use what another workshop has read, and not the files, which may have changed."""
        self._made[source] = dataset.table
        self._made[source, dataset.preparation] = dataset
        for recipe, settings in taken.items():
            self._made["settings", dataset, recipe.settings, recipe.start] = settings

    def dataset(self, source: Source, preparation: Preparation, progress: Progress) -> Dataset:
        table = self.kept(source, lambda: self._tables.get(source) or source.read(progress))
        if isinstance(source, FileSource):
            self._tables[source] = table
        if isinstance(table, SampledTable):
            return self.kept(
                (source, preparation), partial(table.prepare, table, preparation, progress)
            )
        if isinstance(source, DrawnSource) and not table.rows:
            return self.kept((source, preparation), partial(_blank, source, table, preparation))
        if isinstance(source, SavedSource) and (record := source.records.get(preparation)):
            make = partial(record.dataset, table, preparation, progress)
            return self.kept((source, preparation), make)
        return self.kept((source, preparation), lambda: prepare(table, preparation, progress))

    def projection(
        self,
        source: Source,
        dataset: Dataset,
        view: Viewpoint,
        metric: Metric,
        timeline: Timeline | None,
        progress: Progress,
    ) -> Projection:
        """For the separating plane, the timeline must be complete."""
        sphere = metric.on_sphere
        embedding = "tsne", dataset, metric
        self._used.add(embedding)  # it takes long, so it is kept while other views are tried
        if view.kind == "tsne":
            return self.kept(embedding, lambda: embedded(dataset, metric.name, progress))
        if view.kind == "columns":
            make = partial(two_columns, dataset, sphere, view.columns)
            return self.kept((view.columns, dataset, sphere), make)
        if view.kind == "separating" and timeline:
            magnets = timeline.entries[-1].step.centroids

            def fit() -> Projection:
                labels = np.asarray(timeline.points.labels(magnets))
                return separating(dataset, sphere, labels, progress)

            return self.kept((magnets, dataset, metric), fit)
        if view.kind == "auto":
            return self.kept(("direct", dataset, sphere), lambda: _sheet(source, dataset, sphere))
        make = partial(principal, dataset, sphere, view.components, progress)
        return self.kept((view.components, dataset, sphere), make)

    def tint(self, dataset: Dataset, name: str | None, progress: Progress) -> Tint | None:
        for column in dataset.table.columns if name is not None else ():
            if column.name == name:
                return self.kept(
                    ("tint", dataset, name), partial(tint_by, dataset, column, progress)
                )
        return None

    def settings(self, dataset: Dataset, recipe: Recipe) -> Settings:
        key = "settings", dataset, recipe.settings, recipe.start
        return self.kept(key, lambda: settings_for(recipe, dataset))

    def labeller(self, dataset: Dataset, settings: Settings, progress: Progress) -> Labeller:
        backend = backend_for(settings, dataset)

        def make() -> Labeller:
            if backend == "fast":
                ensure_compiled([Kernels.of(settings, len(dataset.columns)), RASTER], progress)
            progress("Preparing the points", None)
            points, runs = load_points(settings, dataset, progress), recordings_on(dataset)
            return RecordedLabeller(points, runs) if runs else Labeller(points)

        return self.kept(("points", dataset, settings.objective, backend), make)

    def timeline(self, dataset: Dataset, recipe: Recipe, progress: Progress) -> Timeline:
        settings = self.settings(dataset, recipe)
        if settings.k > MOST_MAGNETS:
            raise ValueError(
                f"k is {settings.k:,}, but the window shows at most {MOST_MAGNETS:,} magnets. "
                "Choose a smaller k, or use kmeans-gui run."
            )
        points = self.labeller(dataset, settings, progress).points
        edits = recipe.edits
        keys: list[Hashable] = [
            ("timeline", points, settings, edits[:count]) for count in range(len(edits) + 1)
        ]
        for count, key in enumerate(keys if recordings_on(dataset) else ()):
            if recording := recording_on(dataset, replace(recipe, edits=edits[:count])):
                self.kept(key, partial(recording.timeline, points, settings))
        # A drag tries one edit after another on the same run, so keep that run too.
        known = max((count for count, key in enumerate(keys) if key in self._made), default=0)
        timeline = self.kept(keys[known], lambda: Timeline.starting(points, settings))
        for count in range(known, len(edits)):
            edit = edits[count]
            if edit.position:
                edit = replace(edit, position=tuple(scaled(np.array(edit.position), dataset)))
            timeline = self._made[keys[count + 1]] = timeline.edited(edit, progress)
        self._used.update(keys[-2:])
        return timeline


def _blank(source: DrawnSource, table: Table, preparation: Preparation) -> Dataset:
    """Only a sheet that waits to be painted on may have no points."""
    as_drawn = Scaling("none", "", np.zeros(2), np.ones(2))
    no_rows = np.empty(0, np.intp)
    return Dataset(table, preparation, source.columns, source.points, no_rows, as_drawn, ())


def _sheet(source: Source, dataset: Dataset, on_sphere: bool) -> Projection:
    projection = direct(dataset, on_sphere)
    sheet = source.sheet if isinstance(source, DrawnSource | SavedSource) else None
    if sheet and dataset.scale == "none" and projection.zoom == 1:
        return replace(projection, bounds=sheet)
    return projection
