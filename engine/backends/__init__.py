"""The table of back ends. Each is imported on first use."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.metrics import Objective
from engine.rows import is_spark_frame, width_of

# Each module has `load(table, objective) -> Points` and `label(table, objective, magnets)`.
BACKENDS = {name: f"engine.backends.{name}" for name in ("python", "fast", "spark")}
NEEDS = {
    "spark": "The spark back end needs PySpark and Java 17 or later. Install the spark extra "
    "(pip install pyspark pyarrow pandas), and Java, such as Debian's default-jre-headless."
}

# Up to these sizes plain Python has finished before Numba has loaded.
SMALL_ROWS = 3_000
SMALL_WORK = 150_000
REFINING = 30  # times the work of a plain run, roughly


def choose(backend: str, rows: int, width: int, k: int, refine: bool = False) -> str:
    """Resolve "auto" by the size of the work alone, so that one input always takes one path."""
    if backend != "auto":
        return backend
    work = rows * k * (width + 2) * (REFINING if refine else 1)
    is_small = rows <= SMALL_ROWS and work <= SMALL_WORK
    return "python" if is_small or find_spec("numba") is None else "fast"


def load(table: Any, objective: Objective, backend: str, k: int, refine: bool = False) -> Points:
    points: Points = _module(table, backend, k, refine).load(table, objective)
    return points


def label(table: Any, objective: Objective, backend: str, magnets: Magnets) -> Any:
    """Check the rows and give each its nearest magnet, keeping nothing for later."""
    return _module(table, backend, len(magnets)).label(table, objective, magnets)


def release(points: Points) -> None:
    """Free at once what the points hold outside this process. Otherwise it goes when they do."""
    if hasattr(points, "release"):
        points.release()


def module(name: str) -> ModuleType:
    try:
        return import_module(BACKENDS[name])
    except ModuleNotFoundError as error:
        needs = f"The {name} back end needs {error.name}. Install it first."
        raise ValueError(NEEDS.get(name, needs)) from error


def _module(table: Any, backend: str, k: int, refine: bool = False) -> ModuleType:
    if not is_spark_frame(table):
        return module(choose(backend, len(table), width_of(table), k, refine))
    if backend not in ("auto", "spark"):
        raise ValueError(
            f"The data is on Spark, where the {backend} back end cannot read it. "
            "Choose the spark back end, or collect the rows first."
        )
    return module("spark")
