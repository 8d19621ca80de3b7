"""The table of back ends. Each is imported on first use."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.metrics import Objective
from engine.rows import width_of

# Each module has `load(table, objective) -> Points` and `label(table, objective, magnets)`.
BACKENDS = {"python": "engine.backends.python", "fast": "engine.backends.fast"}

# Up to these sizes plain Python has finished before Numba has loaded.
SMALL_ROWS = 3_000
SMALL_WORK = 150_000


def choose(backend: str, rows: int, width: int, k: int) -> str:
    """Resolve "auto" by size alone, so that one input always takes one path."""
    if backend != "auto":
        return backend
    is_small = rows <= SMALL_ROWS and rows * k * (width + 2) <= SMALL_WORK
    return "python" if is_small or find_spec("numba") is None else "fast"


def load(table: Any, objective: Objective, backend: str, k: int) -> Points:
    points: Points = _module(table, backend, k).load(table, objective)
    return points


def label(table: Any, objective: Objective, backend: str, magnets: Magnets) -> Any:
    """Check the rows and give each its nearest magnet, keeping nothing for later."""
    return _module(table, backend, len(magnets)).label(table, objective, magnets)


def _module(table: Any, backend: str, k: int) -> ModuleType:
    name = choose(backend, len(table), width_of(table), k)
    try:
        return import_module(BACKENDS[name])
    except ModuleNotFoundError as error:
        raise ValueError(f"The {name} back end needs {error.name}. Install it first.") from error
