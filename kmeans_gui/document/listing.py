"""Every row of the table, with its cluster and its distance to that cluster's magnet."""

import csv
import io
from dataclasses import dataclass, field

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


@dataclass(frozen=True, eq=False)
class Listing:
    dataset: Dataset
    run: RunFrame
    rows: Rows | range = field(repr=False)
    """The table's rows in the order shown."""

    @property
    def titles(self) -> tuple[str, ...]:
        return ("Row", "Cluster", "Distance", *(each.name for each in self.dataset.table.columns))

    def key(self, row: int) -> Key | None:
        point, labels = self._point(row), self.run.labels
        return None if point is None or labels is None else self.run.scene.legend[labels[point]]

    def text(self, row: int, column: int) -> str:
        if column == ROW:
            return f"{row + 1:,}"
        if column >= OWN_COLUMNS:
            return self.dataset.table.columns[column - OWN_COLUMNS].cells([row])[0]
        if (point := self._point(row)) is None:
            return "left out" if column == CLUSTER else ""
        if (key := self.key(row)) is None:
            return ""
        if column == CLUSTER:
            return key.name or str(key.number)
        return readable(_distances(self.dataset, self.run, slice(point, point + 1))[0])

    def _point(self, row: int) -> int | None:
        kept = self.dataset.kept
        point = int(np.searchsorted(kept, row))
        return point if point < len(kept) and kept[point] == row else None


def sorted_rows(
    dataset: Dataset, run: RunFrame, column: int, descending: bool, progress: Progress
) -> Rows:
    """Gaps come last either way, and equal cells keep the table's order."""
    import polars as pl

    every_row = np.arange(dataset.table.rows)
    own = dataset.table.columns[column - OWN_COLUMNS] if column >= OWN_COLUMNS else None
    if own and own.values is None:
        cells = text_of(own, every_row, progress).str.to_lowercase().replace("", None)
    else:
        values = (
            own.values if own else every_row if column == ROW else _results(dataset, run, column)
        )
        cells = pl.Series(values, nan_to_null=True)
    order = pl.DataFrame({"cell": cells}).with_row_index()
    order = order.sort("cell", descending=descending, nulls_last=True, maintain_order=True)
    return order["index"].to_numpy().astype(np.intp)


def as_cells(listing: Listing, rows: Rows, progress: Progress) -> str:
    """The rows with their clusters, as tab-separated text for a spreadsheet."""
    dataset, columns = listing.dataset, listing.dataset.table.columns
    if len(rows) * len(columns) > MOST_COPIED_CELLS:
        raise ValueError(
            f"That is more than the {MOST_COPIED_CELLS:,} cells that can be copied. "
            "Export the table instead."
        )
    titles = ["", *(inert(key.name) or str(key.number) for key in listing.run.scene.legend)]
    numbers = np.nan_to_num(_results(dataset, listing.run, CLUSTER) + 1).astype(np.intp)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(inert, unique_names([*(each.name for each in columns), "cluster"])))
    for start in range(0, len(rows), SLICE):
        progress("Copying", start / len(rows))
        some = rows[start : start + SLICE]
        cells = [map(inert, each.written(some)) for each in columns]
        writer.writerows(zip(*cells, (titles[number] for number in numbers[some]), strict=True))
    return text.getvalue()


def _results(dataset: Dataset, run: RunFrame, column: int) -> Floats:
    """The cluster or the distance of each row of the table, or NaN."""
    values = np.full(dataset.table.rows, np.nan)
    if run.labels is not None:
        is_cluster = column == CLUSTER
        values[dataset.kept] = run.labels if is_cluster else _distances(dataset, run, slice(None))
    return values


def _distances(dataset: Dataset, run: RunFrame, points: slice) -> Floats:
    assert run.entry and run.labels is not None
    magnets = np.asarray(run.entry.step.centroids)
    return distances_to_own(run.scene.metric, dataset.points[points], magnets, run.labels[points])
