"""Sets the clusters against classes that the table already knows."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.sampling import sample_of
from kmeans_gui.analysis.scores import adjusted_rand, cross_table
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Column, Labels, Rows
from kmeans_gui.data.texts import text_of
from kmeans_gui.data.wording import counted
from kmeans_gui.progress import Progress

GLANCE = 2_000
MOST_CLASSES = 200  # in a glance
MOST_CLUSTERED_CLASSES = 20  # a column that is clustered on is a measurement unless it has so few
MOST_COUNTED = 2_000
GRADES = ((0.9, "match"), (0.65, "largely match"), (0.2, "partly match"), (-1, "hardly match"))


@dataclass(frozen=True, eq=False)
class Agreement:
    column: str
    classes: tuple[str, ...]
    counts: Labels = field(repr=False)  # a row for each class, and a column for each cluster
    adjusted_rand: float | None
    note: str

    def texts(self, row: int) -> list[str]:
        """A class's count in each cluster, and then in all."""
        return [f"{count:,}" for count in (*self.counts[row].tolist(), self.counts[row].sum())]

    @property
    def summary(self) -> str:
        if self.adjusted_rand is None:
            return ""
        grade = next(words for least, words in GRADES if self.adjusted_rand >= least)
        return f"The clusters {grade} these classes: 1 is the same grouping, and 0 is chance."


def class_columns(dataset: Dataset, progress: Progress) -> tuple[str, ...]:
    """The columns that may hold classes, with those that are not clustered on first."""
    rows, clustered = dataset.kept[sample_of(len(dataset.kept), GLANCE)], set(dataset.columns)
    found = []
    for column in dataset.table.columns:
        progress("Looking for classes", None)
        if column.values is None:
            levels = len(set(column.written(rows)) - {""})
        else:
            values = np.unique(column.values[rows])
            values = values[~np.isnan(values)]
            levels = len(values) if (values == values.round()).all() else 0
        most = MOST_CLUSTERED_CLASSES if column.name in clustered else MOST_CLASSES
        if 2 <= levels <= min(most, len(rows) / 2):
            found.append(column.name)
    return tuple(sorted(found, key=clustered.__contains__))


def agreement(clustering: Clustering, name: str, progress: Progress) -> Agreement:
    dataset, k = clustering.dataset, clustering.k
    column = next(each for each in dataset.table.columns if each.name == name)
    classes, codes, has_class = _coded(column, dataset.kept, progress)
    if not 0 < len(classes) <= MOST_COUNTED:
        note = f"This column has {counted(len(classes), 'value')}, so it does not hold classes."
        return Agreement(name, (), np.zeros((0, k), np.intp), None, note)
    counts = cross_table(codes, clustering.labels[has_class], (len(classes), k))
    notes = []
    if name in dataset.columns:
        notes.append("This column is clustered on, which flatters the match.")
    if missing := len(dataset.kept) - len(codes):
        notes.append(f"Left out {counted(missing, 'point')} with no class.")
    return Agreement(name, classes, counts, adjusted_rand(counts), " ".join(notes))


def _coded(column: Column, rows: Rows, progress: Progress) -> tuple[tuple[str, ...], Labels, Rows]:
    """The classes in order, the class of each point that has one, and those points."""
    if column.values is not None:
        values = column.values[rows]
        known = np.flatnonzero(~np.isnan(values))
        levels, codes = np.unique_inverse(values[known])
        return tuple(f"{level:.15g}" for level in levels.tolist()), codes, known
    text = text_of(column, rows, progress)
    known = np.flatnonzero((text != "").to_numpy())  # "None", "NA" and "-" can all be classes
    names = text.gather(known).unique().sort()
    return tuple(names), names.search_sorted(text.gather(known)).to_numpy().astype(np.intp), known
