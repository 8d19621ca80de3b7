"""Compiles the kernels ahead of their use, which fills the cache on disk."""

import numpy as np

from engine.backends.fast.points import load
from engine.magnets import Magnets
from engine.metrics import Objective


def warm_up(objective: Objective, width: int) -> None:
    """Run every kernel that float64 data of this width needs under this objective."""
    points = load(np.random.default_rng(0).normal(size=(64, width)), objective)
    magnets = Magnets.of(points.rows([0, 1]))
    points.labels(magnets)

    coverage = points.coverage()
    coverage.add(magnets[0])
    coverage.costs_with(points.rows(coverage.draw([0.5])))
    coverage.farthest()
    coverage.costs()

    assignment = points.assignment()
    assignment.assign(magnets)
    assignment.centres()
    assignment.farthest()
    assignment.worth()
    assignment.clusters()
