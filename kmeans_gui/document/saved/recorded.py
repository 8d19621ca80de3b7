"""Results that were computed once and are never computed again, whatever the engine becomes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.table import Rows, Table
from kmeans_gui.document.basis import Basis
from kmeans_gui.document.membership import Inks, Labeller
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.plan import Recipe
from kmeans_gui.document.timeline import Entry, Timeline
from kmeans_gui.progress import Progress


@dataclass(frozen=True, eq=False)
class Recording:
    """A run from its first step to its last."""

    entries: tuple[Entry, ...] = field(repr=False)
    edited_at: Moment | None
    labels: Rows = field(repr=False)
    """Each point's magnet at the last step."""

    @classmethod
    def of(cls, timeline: Timeline, progress: Progress) -> "Recording":
        entries = tuple(timeline.finish(progress))
        magnets = entries[-1].step.centroids
        labels = np.asarray(timeline.points.labels(magnets), np.min_scalar_type(len(magnets)))
        return cls(entries, timeline.edited_at, labels)

    @property
    def magnets(self) -> Magnets:
        return self.entries[-1].step.centroids

    def timeline(self, points: Points, settings: Settings) -> Timeline:
        timeline = Timeline(points, settings)
        timeline.entries, timeline.edited_at = list(self.entries), self.edited_at
        return timeline


@dataclass(frozen=True, eq=False)
class Record:
    """What one preparation came to, and the runs that were made on it."""

    basis: Basis
    runs: Mapping[Recipe, Recording]
    """By recipes without their keys, since names and colours do not change a run."""

    def dataset(self, table: Table, preparation: Preparation, progress: Progress) -> Dataset:
        basis = self.basis
        values = table.numbers
        points, kept = basis.points([values[name] for name in basis.columns], progress)
        return RecordedDataset(
            table, preparation, basis.columns, points, kept, basis.scaling, basis.notes, self
        )


@dataclass(frozen=True, eq=False)
class RecordedDataset(Dataset):
    record: Record = field(repr=False)


def unnamed(recipe: Recipe) -> Recipe:
    return replace(recipe, keys=())


def recordings_on(dataset: Dataset) -> Mapping[Recipe, Recording]:
    return dataset.record.runs if isinstance(dataset, RecordedDataset) else {}


def recording_on(dataset: Dataset, recipe: Recipe) -> Recording | None:
    return recordings_on(dataset).get(unnamed(recipe))


def basis_of(dataset: Dataset) -> Basis:
    return dataset.record.basis if isinstance(dataset, RecordedDataset) else Basis.of(dataset)


class RecordedLabeller(Labeller):
    """Gives a recorded run's last step the labels that it had, ties and all."""

    def __init__(self, points: Points, runs: Mapping[Recipe, Recording]) -> None:
        super().__init__(points)
        computed = self._labels
        known = {
            run.magnets: run.labels
            for recipe, run in runs.items()
            if recipe.settings.objective == points.objective
        }

        def labels(magnets: Magnets) -> Inks:
            return known[magnets].astype("uint16") if magnets in known else computed(magnets)

        self._labels = labels  # type: ignore[assignment]
