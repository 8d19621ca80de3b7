"""The Spark back end: executors run the fast kernels on cached blocks, and return tallies."""

from typing import Any

from engine.backends.spark import frames, session
from engine.backends.spark.cache import Cache
from engine.backends.spark.points import CachedPoints
from engine.backends.spark.sources import ArraySource
from engine.magnets import Magnets
from engine.metrics import Objective
from engine.rows import is_spark_frame

__all__ = ["frames", "label", "load", "session"]


def load(table: Any, objective: Objective) -> CachedPoints:
    source = frames.source_of(table) if is_spark_frame(table) else ArraySource(table, objective)
    return CachedPoints(Cache(source, objective), objective)


def label(table: Any, objective: Objective, magnets: Magnets) -> Any:
    if is_spark_frame(table):
        frames.check(table, objective, magnets.width)
        return frames.labelled(table, objective, magnets)
    points = load(table, objective)
    try:
        return points.labels(magnets)
    finally:
        points.release()
