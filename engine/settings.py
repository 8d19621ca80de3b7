"""The settings of a run, checked once for the API, the command and the window."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral

from engine.backends import BACKENDS
from engine.magnets import Magnets
from engine.metrics import METRICS, UPDATES, Objective
from engine.starts import STARTS


@dataclass(frozen=True)
class Settings:
    k: int = 3
    max_iterations: int = 300
    metric: str = "euclidean"
    update: str = "mean"
    init: str | Magnets = "k-means++"
    seed: int = 0
    squared: bool | None = None
    refine: bool = False
    backend: str = "auto"

    def __post_init__(self) -> None:
        if isinstance(self.init, Magnets):
            object.__setattr__(self, "k", len(self.init))
        else:
            _check_choice("init", self.init, STARTS)
        for name, least in (("k", 1), ("max_iterations", 0), ("seed", 0)):
            object.__setattr__(self, name, _whole_number(name, getattr(self, name), least))
        _check_choice("metric", self.metric, METRICS)
        _check_choice("update", self.update, UPDATES)
        _check_choice("backend", self.backend, ["auto", *BACKENDS])
        if self.squared not in (None, True, False):
            raise ValueError(f"squared is {self.squared!r}. Choose True, False or None.")
        if self.refine not in (True, False):
            raise ValueError(f"refine is {self.refine!r}. Choose True or False.")
        if METRICS[self.metric].on_sphere and self.update == "median":
            raise ValueError(f"The {self.metric} metric has no median. Use the mean.")

    @property
    def objective(self) -> Objective:
        squared = self.update == "mean" if self.squared is None else bool(self.squared)
        return Objective(METRICS[self.metric], self.update, squared)


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {value!r}. Choose one of: {', '.join(choices)}.")


def _whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}. Choose a whole number of {least} or more.")
    return int(value)
