"""What goes into each exported table. Clusters count from 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from engine.magnets import Magnets
from engine.step import Step
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Column, Rows, Table, unique_names
from kmeans_gui.document.legend import Legend, legend_for
from kmeans_gui.document.loading import CLUSTER

NAME = "cluster name"


def labelled_rows(table: Table, kept: Rows, labels: ArrayLike, k: int, keys: Legend = ()) -> Table:
    """Every row of the table, and last its cluster: empty unless the row is among those kept."""
    clusters = np.full(table.rows, np.nan)
    clusters[kept] = np.asarray(labels) + 1.0
    added = [*_names(clusters, k, keys), Column.of_numbers(CLUSTER, clusters)]
    return replace(table, columns=(*table.columns, *_apart_from(table.columns, added)))


def centroids(dataset: Dataset, step: Step[Magnets], keys: Legend = ()) -> Table:
    """A row for each magnet, in the file's own units and under its own column names."""
    positions, k = dataset.to_file_units(step.centroids), len(step.centroids)
    columns = list(map(Column.of_numbers, dataset.columns, positions.T))
    clusters = np.arange(1.0, k + 1)
    added = [Column.of_numbers(CLUSTER, clusters), *_names(clusters, k, keys)]
    added.append(Column.of_numbers("points", np.array(step.sizes, np.float64)))
    return Table("Centroids", k, (*_apart_from(columns, added), *columns))


def cost_by_iteration(iterations: Sequence[int], costs: Sequence[float]) -> Table:
    return Table.of_numbers("Costs", np.column_stack([iterations, costs]), ["iteration", "cost"])


def _names(clusters: np.ndarray, k: int, keys: Legend) -> list[Column]:
    """A column of them, if the user has named any cluster."""
    legend = legend_for(k, keys)
    if not any(key.name for key in legend):
        return []
    titles = np.array(["", *(key.title for key in legend)], object)

    def written(rows: Rows) -> list[str]:
        return list(titles[np.nan_to_num(clusters[rows]).astype(np.intp)])

    return [Column(NAME, "text", int(np.isnan(clusters).sum()), None, "text", written)]


def _apart_from(own: Sequence[Column], added: list[Column]) -> list[Column]:
    """The added columns, renamed where the user's have their names."""
    names = unique_names([column.name for column in (*own, *added)])[len(own) :]
    return [replace(column, name=name) for column, name in zip(added, names, strict=True)]
