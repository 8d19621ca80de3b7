"""Tries many seeds of each start, to show how much the final cost depends on luck."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.run import Run
from engine.settings import Settings
from engine.starts import STARTS
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.document.compiling import Kernels, ensure_compiled, is_compiled
from kmeans_gui.document.loading import backend_for, load_points
from kmeans_gui.progress import Progress

SEEDS = 100
NEAR_BEST = 1.001  # a cost within this factor of the lowest counts as reaching it


@dataclass(frozen=True)
class Trial:
    start: str
    seed: int
    cost: float


def comparable(settings: Settings) -> Settings:
    """The settings without what the trials vary or leave out."""
    return replace(settings, init="random", seed=0, refine=False)


def trials(dataset: Dataset, settings: Settings, progress: Progress) -> Iterator[Trial]:
    kernels = Kernels.of(settings, len(dataset.columns))
    if backend_for(settings, dataset) == "fast":
        ensure_compiled([kernels], progress)
    elif settings.backend == "auto" and is_compiled(kernels):
        settings = replace(settings, backend="fast")  # three hundred small runs are a large job
    points = load_points(settings, dataset)
    for seed in range(SEEDS):
        for start in STARTS:
            cost = 0.0
            for step in Run(points, replace(comparable(settings), init=start, seed=seed)):
                progress("Trying starts", seed / SEEDS)
                cost = step.cost or 0.0
            yield Trial(start, seed, cost)
