"""Turns a recipe and a dataset into what the engine takes, alike for window and command."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine import backends
from engine.backends import python
from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.spark.sample import SampledDataset
from kmeans_gui.data.table import Floats, Table
from kmeans_gui.data.wording import counted
from kmeans_gui.document.few_points import FewPoints
from kmeans_gui.document.plan import Recipe
from kmeans_gui.document.sampled_points import SampledPoints
from kmeans_gui.document.spreadsheet import unguarded
from kmeans_gui.progress import Progress, silent

CLUSTER = "cluster"  # heads the column of cluster numbers in an exported table


def settings_for(recipe: Recipe, dataset: Dataset) -> Settings:
    """The recipe's settings, with any given start scaled as the points are."""
    if recipe.start is None:
        return recipe.settings
    if isinstance(recipe.start, Path):
        positions = dataset.start_from(_start_table(recipe.start, dataset))
    else:
        positions = scaled(np.asarray(recipe.start), dataset)
    return replace(recipe.settings, init=Magnets.of(positions))


def _start_table(path: Path, dataset: Dataset) -> Table:
    """Exported centroids have a known layout, which a guess could miss under odd column names."""
    from kmeans_gui.data.read import read_table

    if path.is_file():  # a pipe can be read only once
        with suppress(DataError):
            separator = "\t" if path.suffix.lower() == ".tsv" else ","
            exact = ReadOptions(separator, ".", header=1, keep_totals=True)
            table = unguarded(read_table(path, exact), dataset.columns)
            names = [column.name for column in table.columns]
            if names[0].startswith(CLUSTER) and set(dataset.columns) < set(names):
                return table
    return unguarded(read_table(path), dataset.columns)


def scaled(positions: Floats, dataset: Dataset) -> Floats:
    if positions.shape[-1] != len(dataset.columns):
        raise ValueError(
            f"A magnet's position has {counted(positions.shape[-1], 'value')}, but the data is "
            f"clustered on {counted(len(dataset.columns), 'column')}. Give one for each column."
        )
    return dataset.from_file_units(positions)


def backend_for(settings: Settings, dataset: Dataset) -> str:
    rows, width = dataset.points.shape
    return backends.choose(settings.backend, rows, width, settings.k)


def load_points(settings: Settings, dataset: Dataset, progress: Progress = silent) -> Points:
    if isinstance(dataset, SampledDataset):
        return SampledPoints(dataset, settings, progress)
    if settings.objective.metric.on_sphere:
        # The engine would count the rows kept, from 0; people count the file's, from 1.
        for point in np.flatnonzero(~dataset.points.any(axis=1))[:1]:
            scaled = "" if dataset.scale == "none" else " once scaled"
            raise ValueError(
                f"In {dataset.table.name}, {dataset.table.place(dataset.kept[point])} is all "
                f"zeros{scaled}, so it has no direction. Leave it out or choose another metric."
            )
    points = backends.load(dataset.points, settings.objective, settings.backend, settings.k)
    if settings.backend == "auto" and isinstance(points, python.Points):
        return FewPoints(points)
    return points
