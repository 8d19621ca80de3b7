"""Makes many whole runs on the same points, as the window would make each."""

from dataclasses import dataclass, field

import numpy as np

from engine import backends
from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.separating import Labels
from kmeans_gui.data.table import Floats
from kmeans_gui.document.compiling import WAITING, Kernels, ensure_compiled
from kmeans_gui.document.timeline import Timeline
from kmeans_gui.progress import Progress


@dataclass(frozen=True, eq=False)
class Outcome:
    magnets: Magnets
    cost: float
    labels: Labels = field(repr=False)


class Runner:
    """For runs that share an objective."""

    def __init__(self, table: Floats) -> None:
        self._table = table
        self._loaded: dict[str, Points] = {}

    def run(self, settings: Settings, progress: Progress) -> Outcome:
        points = self.points(settings, progress)
        last = Timeline.starting(points, settings).finish(progress)[-1].step
        return Outcome(last.centroids, last.cost or 0.0, np.asarray(points.labels(last.centroids)))

    def points(self, settings: Settings, progress: Progress) -> Points:
        rows, width = self._table.shape
        name = backends.choose(settings.backend, rows, width, settings.k)
        kernels = Kernels.of(settings, width)
        if name == "fast":
            ensure_compiled([kernels], progress)
        elif settings.backend == "auto" and _is_ready(kernels):
            name = "fast"  # many small runs are a large job, and every back end gives one result
        if name not in self._loaded:
            self._loaded[name] = backends.load(self._table, settings.objective, name, settings.k)
        return self._loaded[name]


def reporting(progress: Progress, doing: str, fraction: float | None = None) -> Progress:
    """Tells of the whole job's stage in place of each part's, unless that is a wait to explain."""
    return lambda part, _: progress(part, None) if part == WAITING else progress(doing, fraction)


class _NotYet(Exception):
    pass


def _is_ready(kernels: Kernels) -> bool:
    """If not, they are set compiling for a later run, and this one goes ahead without them."""

    def never_wait(doing: str, fraction: float | None) -> None:
        if doing == WAITING:
            raise _NotYet

    try:
        ensure_compiled([kernels], never_wait)
    except _NotYet:
        return False
    return True
