"""Points for a run on all the rows, of which only a sample is drawn."""

from functools import cached_property
from typing import Any

from engine import backends
from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.spark.sample import SampledDataset
from kmeans_gui.progress import Progress


class SampledPoints:
    """Spark's points in every way but one: `labels` are those of the dataset's own rows."""

    def __init__(self, dataset: SampledDataset, settings: Settings, progress: Progress) -> None:
        self._dataset, self._settings = dataset, settings
        self._all = dataset.load(settings.objective, progress)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._all, name)

    @cached_property
    def drawn(self) -> Points:
        settings = self._settings
        return backends.load(self._dataset.points, settings.objective, "auto", settings.k)

    def labels(self, magnets: Magnets) -> Any:
        return self.drawn.labels(magnets)
