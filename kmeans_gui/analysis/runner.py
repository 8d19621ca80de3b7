"""Makes many whole runs on the same points, as the window would make each."""

import time
from dataclasses import dataclass, replace
from threading import current_thread, main_thread

import numpy as np

from engine import backends
from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.table import Floats, Labels
from kmeans_gui.document.compiling import WAITING, Kernels, ensure_compiled
from kmeans_gui.document.plan import LARGEST_SEED
from kmeans_gui.document.timeline import Timeline
from kmeans_gui.progress import Progress

GLANCES, GLANCE_ITERATIONS, MOST_GLANCED_K = 12, 3, 16
MOST_RIVALS = 4
CONVINCING = 3  # runs that reach the same lowest cost
SAME_COST = 1e-6
STINT = 0.004  # seconds of work, after which as long is given to the window


@dataclass(frozen=True)
class Outcome:
    seed: int
    magnets: Magnets
    cost: float


class Runner:
    """For runs that share an objective."""

    def __init__(self, table: Floats) -> None:
        self._table = table
        self._loaded: dict[str, Points] = {}

    def run(self, settings: Settings, progress: Progress) -> Outcome:
        points = self.points(settings, progress)
        if points is self._loaded.get("python") and current_thread() is not main_thread():
            progress = _resting(progress)
        last = Timeline.starting(points, settings).finish(progress)[-1].step
        return Outcome(settings.seed, last.centroids, last.cost or 0.0)

    def best_run(self, settings: Settings, progress: Progress) -> Outcome:
        """The run of these settings, unless that of a more promising seed ends lower.

        On large data, refining tries too few swaps to find which of the clusters are best joined
        when the magnets are few. A glance at each of several starts does find that.
        """
        runs = [self.run(settings, progress)]
        if len(self._table) <= backends.SMALL_ROWS or settings.k > MOST_GLANCED_K:
            return runs[0]
        glance = replace(settings, refine=False, max_iterations=GLANCE_ITERATIONS)
        seeds = ((settings.seed + step) % LARGEST_SEED for step in range(1, GLANCES + 1))
        glances = (self.run(replace(glance, seed=seed), progress) for seed in seeds)
        for promising in sorted(glances, key=lambda outcome: outcome.cost)[:MOST_RIVALS]:
            runs.append(self.run(replace(settings, seed=promising.seed), progress))
            least = min(run.cost for run in runs)
            lowest = [run for run in runs if run.cost <= least * (1 + SAME_COST)]
            if len(lowest) == CONVINCING:
                break
        return lowest[0]

    def labels(self, settings: Settings, magnets: Magnets, progress: Progress) -> Labels:
        return np.asarray(self.points(settings, progress).labels(magnets))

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


def _resting(progress: Progress) -> Progress:
    """Plain Python holds the GIL, which a window must win back hundreds of times for each paint."""
    began = time.thread_time()

    def rest(doing: str, fraction: float | None) -> None:
        nonlocal began
        progress(doing, fraction)
        if (worked := time.thread_time() - began) > STINT:
            time.sleep(worked)
            began = time.thread_time()

    return rest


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
