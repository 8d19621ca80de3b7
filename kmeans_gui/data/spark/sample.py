"""A table and a dataset that hold a sample of the rows, and stand for all of them on Spark."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from engine.backends.protocol import Points
from engine.metrics import Objective
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress


@dataclass(frozen=True, eq=False, kw_only=True)
class SampledTable(Table):
    all_rows: int
    prepare: Callable[[SampledTable, Preparation, Progress], SampledDataset] = field(repr=False)


@dataclass(frozen=True, eq=False)
class SampledDataset(Dataset):
    """Its columns, scaling and notes are those of all the rows."""

    all_points: int
    fills: tuple[float, ...] | None
    """Each column's median, if gaps are filled."""
    load: Callable[[Objective, Progress], Points] = field(repr=False)


def row_count(table: Table) -> int:
    return table.all_rows if isinstance(table, SampledTable) else table.rows


def point_count(dataset: Dataset) -> int:
    return dataset.all_points if isinstance(dataset, SampledDataset) else len(dataset.kept)


def sample_words(dataset: Dataset) -> str:
    """Empty if all the points are here."""
    shown, count = len(dataset.kept), point_count(dataset)
    return f"a sample of {shown:,} of the {count:,} points" * (shown < count)
