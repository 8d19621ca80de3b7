"""The identity that gives a squared cost without reading the points."""

from typing import Any

from engine.backends.fast.jit import inline
from engine.metrics import Objective, half, square, unchanged


def is_quadratic(objective: Objective) -> bool:
    """Whether the total cost is a fixed multiple of the sum of squared differences."""
    return objective.metric.term is square and objective.cost in (unchanged, half)


@inline
def squares_about(shift: Any, size: Any, residue: Any, scatter: Any) -> Any:
    """The sum of (x - a + shift)², from the sums of x - a and of its square.

    It keeps its digits as long as a lies among the points.
    """
    return scatter + shift * (2 * residue + size * shift)
