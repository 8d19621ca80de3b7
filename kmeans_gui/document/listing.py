"""Every row of the table, with its cluster and its distance to that cluster's magnet."""

import csv
import io

import numpy as np

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats, Rows, unique_names
from kmeans_gui.data.texts import text_of
from kmeans_gui.document.distances import distances_to_own
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.legend import Key
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.spreadsheet import inert
from kmeans_gui.progress import Progress

ROW, CLUSTER, DISTANCE, OWN_COLUMNS = range(4)
MOST_COPIED_CELLS = 20_000_000
SLICE = 5_000


def titles(dataset: Dataset) -> tuple[str, ...]:
    return ("Row", "Cluster", "Distance", *(column.name for column in dataset.table.columns))


def key_of(dataset: Dataset, run: RunFrame, row: int) -> Key | None:
    point = int(np.searchsorted(dataset.kept, row))
    if run.labels is None or point == len(dataset.kept) or dataset.kept[point] != row:
        return None
    return run.scene.legend[int(run.labels[point])]


def cells(dataset: Dataset, run: RunFrame, rows: Rows, column: int) -> list[str]:
    if column == ROW:
        return [f"{number:,}" for number in dataset.table.row_numbers(rows).tolist()]
    if column >= OWN_COLUMNS:
        return dataset.table.columns[column - OWN_COLUMNS].written(rows)
    if run.labels is None:
        return [""] * len(rows)
    keys = [key_of(dataset, run, row) for row in rows.tolist()]
    if column == CLUSTER:
        return [key.name or str(key.number) if key else "left out" for key in keys]
    points = np.searchsorted(dataset.kept, rows).clip(max=len(dataset.kept) - 1)
    gaps = _distances(dataset, run, points).tolist()
    return [readable(gap) if key else "" for key, gap in zip(keys, gaps, strict=True)]


def sorted_rows(
    dataset: Dataset, run: RunFrame, column: int, descending: bool, progress: Progress
) -> Rows:
    """Gaps come last either way, and equal cells keep the table's order."""
    every_row = np.arange(dataset.table.rows)
    if column == ROW:
        return every_row[::-1] if descending else every_row
    import polars as pl

    own = dataset.table.columns[column - OWN_COLUMNS] if column >= OWN_COLUMNS else None
    if own and own.values is None:
        keys = text_of(own, every_row, progress).str.to_lowercase().replace("", None)
    else:
        values = own.values if own else _results(dataset, run, column)
        keys = pl.Series(values, nan_to_null=True)
    order = pl.DataFrame({"cell": keys}).with_row_index()
    order = order.sort("cell", descending=descending, nulls_last=True, maintain_order=True)
    return order["index"].to_numpy().astype(np.intp)


def as_cells(dataset: Dataset, run: RunFrame, rows: Rows, progress: Progress) -> str:
    """The rows with their clusters, as tab-separated text for a spreadsheet."""
    columns = dataset.table.columns
    if len(rows) * len(columns) > MOST_COPIED_CELLS:
        raise ValueError(
            f"That is more than the {MOST_COPIED_CELLS:,} cells that can be copied. "
            "Export the table instead."
        )
    names = ["", *(inert(key.name) or str(key.number) for key in run.scene.legend)]
    numbers = np.nan_to_num(_results(dataset, run, CLUSTER) + 1).astype(np.intp)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(inert, unique_names([*(each.name for each in columns), "cluster"])))
    for start in range(0, len(rows), SLICE):
        progress("Copying", start / len(rows))
        some = rows[start : start + SLICE]
        texts = [map(inert, each.written(some)) for each in columns]
        writer.writerows(zip(*texts, (names[number] for number in numbers[some]), strict=True))
    return text.getvalue()


def _results(dataset: Dataset, run: RunFrame, column: int) -> Floats:
    """The cluster or the distance of each row of the table, or NaN."""
    values = np.full(dataset.table.rows, np.nan)
    if run.labels is not None:
        is_cluster = column == CLUSTER
        values[dataset.kept] = run.labels if is_cluster else _distances(dataset, run, slice(None))
    return values


def _distances(dataset: Dataset, run: RunFrame, points: slice | Rows) -> Floats:
    assert run.entry and run.labels is not None
    magnets = np.asarray(run.entry.step.centroids)
    return distances_to_own(run.scene.metric, dataset.points[points], magnets, run.labels[points])
