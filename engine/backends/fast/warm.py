"""Compiles the kernels ahead of their use, which fills the cache on disk."""

import numpy as np

from engine.backends.fast.points import load
from engine.backends.fast.threads import in_chunks
from engine.magnets import Magnets
from engine.metrics import Objective


def warm_up(objective: Objective, width: int) -> None:
    """Run every kernel that float64 data of this width needs under this objective."""
    in_chunks(max, 2, 1)  # starts the helpers
    # Two tight groups, since the sums of one of them must then be added up afresh.
    rows = np.random.default_rng(0).normal(size=(64, width)) * 1e-6 + [[1], [-1]] * 32
    points = load(rows, objective)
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
