"""The public face of the engine."""

import secrets
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import fields, replace
from typing import Any

from engine import backends
from engine.magnets import Magnets
from engine.rows import (
    as_table,
    check_width,
    is_spark_frame,
    is_usable_array,
    read_rows,
    width_of,
)
from engine.run import Run
from engine.settings import Settings
from engine.step import Step, Stop


class KMeans:
    """K-means, k-medians and spherical k-means. Lists give lists, and arrays give arrays.

    For a Spark DataFrame, the clusters and labels are that DataFrame with a `cluster` column.

    >>> model = KMeans(init=[[0], [2]])
    >>> model.fit([[0], [1], [10], [11]])
    ([[0, 1], [2, 3]], [[0.5], [10.5]])
    >>> model.cost, model.stop, model.predict([[4], [9]])
    (1.0, 'converged', [0, 1])
    """

    def __init__(
        self,
        k: int = 3,
        max_iterations: int = 300,
        metric: str = "euclidean",
        update: str = "mean",
        init: Any = "k-means++",
        seed: int | None = None,
        squared: bool | None = None,
        refine: bool = False,
        backend: str = "auto",
    ) -> None:
        self.k = k
        self.max_iterations = max_iterations
        self.metric = metric
        self.update = update
        self.init = init
        self.seed = secrets.randbits(31) if seed is None else seed
        self.squared = squared
        self.refine = refine
        self.backend = backend
        self.k = self.settings().k

        self.labels: Any = None
        self.centroids: Any = None
        self.cost: float | None = None
        self.costs: list[float] = []
        self.iterations = 0
        self.stop: Stop | None = None
        self._fitted: tuple[Settings, Magnets] | None = None

    def settings(self) -> Settings:
        """The attributes as they stand, checked."""
        values = {field.name: getattr(self, field.name) for field in fields(Settings)}
        if not isinstance(self.init, str):
            values["init"] = read_start(self.init)
        return Settings(**values)

    def fit(self, X: Any, k: int | None = None) -> tuple[Any, Any]:
        """Cluster the rows of X. Returns each cluster's row indices, and the centroids."""
        table = _table(X)
        with closing(self._prepare(table, k)) as run:
            for _ in self._record(run, table):
                pass
            if is_spark_frame(table):
                return self.labels, self.centroids
            return [_like(table, rows) for rows in run.assignment.clusters()], self.centroids

    def steps(self, X: Any, k: int | None = None) -> Generator[Step[Any], None, None]:
        """The run that `fit` makes, one step at a time. After the last, the model is fitted."""
        table = _table(X)

        def steps(run: Run) -> Generator[Step[Any], None, None]:
            with closing(run):
                for step in self._record(run, table):
                    yield replace(step, centroids=_like(table, step.centroids))

        return steps(self._prepare(table, k))

    def predict(self, points: Any) -> Any:
        """The nearest magnet of each row."""
        if self._fitted is None:
            raise ValueError("predict needs a fitted model. Call fit first.")
        settings, magnets = self._fitted
        table = _table(points)
        if not is_spark_frame(table):
            check_width(width_of(table), magnets.width)
        return _like(table, backends.label(table, settings.objective, settings.backend, magnets))

    def _prepare(self, table: Any, k: int | None) -> Run:
        settings = self.settings()
        if k is not None:
            settings = replace(settings, k=k)
            if settings.k != k:
                raise ValueError(f"k is {k!r}, but init has {settings.k} positions. Leave k out.")
        points = backends.load(
            table, settings.objective, settings.backend, settings.k, settings.refine
        )
        try:
            return Run(points, settings)
        except BaseException:
            backends.release(points)
            raise

    def _record(self, run: Run, table: Any) -> Iterator[Step[Magnets]]:
        costs = []
        for step in run:
            if step.kind == "assign" and step.cost is not None:
                costs.append(step.cost)
            yield step
        self.k = run.settings.k
        if is_spark_frame(table):
            labelled = backends.module("spark").frames.labelled
            self.labels = labelled(table, run.settings.objective, step.centroids)
        else:
            self.labels = _like(table, run.assignment.labels())
        self.centroids = _like(table, step.centroids)
        self.cost, self.costs = step.cost, costs
        self.iterations, self.stop = step.iteration, step.stop
        self._fitted = run.settings, step.centroids


def read_start(positions: Any) -> Magnets:
    table = as_table(positions, "The start")
    if is_usable_array(table):
        return Magnets(table.astype(float).tobytes(), width_of(table))
    return Magnets.of(read_rows(table, "The start"))


def _table(data: Any) -> Any:
    return data if is_spark_frame(data) else as_table(data)


def _like(table: Any, result: Any) -> Any:
    """The result as a list if the caller's table was one, and otherwise as an array."""
    if isinstance(table, list):
        return result if isinstance(result, list) else result.tolist()
    import numpy as np

    if isinstance(result, Magnets):
        return np.array(result)
    return np.array(result, dtype=np.int32) if isinstance(result, list) else result
