"""Assigns the rows of another table to a run's magnets, prepared as the run's own rows were."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from engine import backends
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.read import reader_of
from kmeans_gui.data.scaling import LARGEST_UNSCALED
from kmeans_gui.data.table import Column, Floats, Rows, Table
from kmeans_gui.data.wording import counted, listed_names, quoted
from kmeans_gui.document.basis import Basis
from kmeans_gui.document.saved import is_saved_file
from kmeans_gui.document.saved.file import read_saved
from kmeans_gui.document.saved.recorded import basis_of
from kmeans_gui.document.spreadsheet import unguarded
from kmeans_gui.progress import Progress


@dataclass(frozen=True, eq=False)
class Prediction:
    table: Table
    kept: Rows = field(repr=False)
    labels: Rows = field(repr=False)
    sizes: tuple[int, ...]
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        rows = counted(self.table.rows, "row")
        if len(self.kept) < self.table.rows:
            rows = f"{len(self.kept):,} of {rows}"
        return f"Assigned {rows} of {self.table.name} to {counted(len(self.sizes), 'magnet')}."


@dataclass(frozen=True, eq=False)
class Predictor:
    original: Table
    basis: Basis
    settings: Settings
    magnets: Magnets  # scaled

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings, magnets: Magnets) -> "Predictor":
        return cls(dataset.table, basis_of(dataset), settings, magnets)

    def read(self, path: str | Path, given: ReadOptions, progress: Progress) -> Table:
        """Where the file can be read in two ways, take the way that the original was read."""
        if path != "-" and is_saved_file(path):
            return read_saved(path, progress).source.read(progress)
        read = reader_of(path, progress)
        try:
            table = read(given)
            self._columns(table)
        except DataError as fault:
            try:
                like = replace(self.original.reading, encoding=None)
                table = read(replace(like, **_chosen(given)))
                self._columns(table)
            except DataError:
                raise fault from None
            return table
        if habits := _habits(table, self.original.reading):
            return read(ReadOptions(**habits | _chosen(given)))
        return table

    def predict(self, table: Table, progress: Progress) -> Prediction:
        columns = self._columns(table)
        notes = [*table.notes, *self._doubts(table, columns)]
        values = [_values(column, table.rows) for column in columns]
        points, kept = self.basis.points(values, progress)
        if gappy := [column.name for column in columns if column.gaps]:
            notes.append(self._gap_note(table, kept, gappy))
        size = np.maximum(points.max(axis=1), -points.min(axis=1))
        reasons = {"values too large to measure distances with": size > LARGEST_UNSCALED}
        if self.settings.objective.metric.on_sphere:
            reasons["having no direction"] = size == 0
        is_lost = np.logical_or.reduce(list(reasons.values()))
        notes += [_left_out(table, kept[rows], why) for why, rows in reasons.items() if rows.any()]
        if is_lost.any():
            points, kept = points[~is_lost], kept[~is_lost]
        if not len(kept):
            raise DataError(f"No row of {table.name} can be assigned. {notes[-1]}")
        progress("Assigning the rows", None)
        settings, magnets = self.settings, self.magnets
        labels = np.asarray(backends.label(points, settings.objective, settings.backend, magnets))
        sizes = tuple(np.bincount(labels, minlength=len(magnets)).tolist())
        return Prediction(table, kept, labels, sizes, tuple(notes))

    def _columns(self, table: Table) -> list[Column]:
        exact = {column.name: column for column in unguarded(table, self.basis.columns).columns}
        taken = {column.name for column in self.original.columns}
        spare = [column for column in table.columns if column.name not in taken]
        found = {name: exact.get(name) or _only_like(name, spare) for name in self.basis.columns}
        if missing := [name for name, column in found.items() if column is None]:
            raise DataError(
                f"{table.name} has no column {listed_names(missing)}, which the run was clustered "
                f"on. Its columns are {listed_names([each.name for each in table.columns], 30)}."
            )
        columns = [column for column in found.values() if column]
        for column in columns:
            if column.values is None and column.gaps < table.rows:
                raise DataError(
                    f"Column {quoted(column.name)} of {table.name} holds {column.left_out}, but "
                    "the run was clustered on numbers there. Put numbers in it."
                )
        return columns

    def _doubts(self, table: Table, columns: list[Column]) -> list[str]:
        notes = [
            f"Took column {quoted(column.name)} for {quoted(name)}."
            for name, column in zip(self.basis.columns, columns, strict=True)
            if column.name != name
        ]
        if not table.named and len(table.columns) != len(self.original.columns):
            notes.append(
                f"The columns have no names, so they were matched by position, although there "
                f"are {len(table.columns):,} here and {len(self.original.columns):,} in the run."
            )
        return notes

    def _gap_note(self, table: Table, kept: Rows, names: list[str]) -> str:
        if self.basis.fills is not None:
            return f"Filled the gaps in {listed_names(names)} with the run's own medians."
        lost = np.setdiff1d(np.arange(table.rows), kept, assume_unique=True)
        return _left_out(table, lost, f"gaps in {listed_names(names)}")


def _left_out(table: Table, rows: Rows, reason: str) -> str:
    return f"Left out {counted(len(rows), 'row')} for {reason}: {table.places(rows)}."


def _values(column: Column, rows: int) -> Floats:
    return np.full(rows, np.nan) if column.values is None else column.values


def _only_like(name: str, columns: list[Column]) -> Column | None:
    """The one column whose name differs from this only in letter case and spacing."""
    wanted = name.casefold().split()
    alike = [column for column in columns if column.name.casefold().split() == wanted]
    return alike[0] if len(alike) == 1 else None


def _chosen(options: ReadOptions) -> dict[str, Any]:
    return {name: value for name, value in asdict(options).items() if value is not None}


def _habits(table: Table, original: ReadOptions) -> dict[str, Any]:
    """The options of the original's reading that this table offers in place of its own."""
    before, now = _chosen(original).items(), _chosen(table.reading).items()
    habits: dict[str, Any] = {}
    for other in table.alternatives:
        if (changes := _chosen(other.options).items() - now) <= before:
            habits.update(changes)
    if original.sheet in table.sheets and original.sheet != table.reading.sheet:
        habits["sheet"] = original.sheet
    return habits
