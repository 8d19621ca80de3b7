"""Lloyd's algorithm (1957): the one loop, with its rules for stopping and for empty clusters."""

import math
from collections.abc import Generator, Iterator

from engine.backends.protocol import Assignment, Points, Tally
from engine.magnets import Magnets
from engine.step import Kind, Step, Stop


def iterate(
    points: Points,
    assignment: Assignment,
    magnets: Magnets,
    limit: int,
    iteration: int = 0,
    has_moved: bool = False,
) -> Iterator[Step[Magnets]]:
    """Assign, then move and assign until a reason to stop. The last step is an assignment."""
    visits = Visits(points)
    while True:
        tally = assignment.assign(magnets)
        stop: Stop | None = None
        if 0 not in tally.sizes:
            # The same points have the same centres, whatever the rounding of their sums.
            centres = magnets if has_moved and not tally.changed else assignment.centres()
            if centres == magnets:
                stop = "converged"
        if stop is None and visits.repeats(magnets, tally):
            stop = "cycle"
        if stop is None and iteration >= limit:
            stop = "limit"
        yield tallied("assign", iteration, magnets, tally, stop=stop)
        if stop:
            return

        iteration += 1
        if 0 in tally.sizes:
            tally = yield from _jump_empty_magnets(points, assignment, magnets, tally, iteration)
            centres = assignment.centres()
        magnets, has_moved = centres, True
        yield _moved(iteration, magnets, tally)


def resume(
    points: Points,
    assignment: Assignment,
    magnets: Magnets,
    tally: Tally,
    limit: int,
    iteration: int,
) -> Iterator[Step[Magnets]]:
    """Carry on from a jump, with the move of its iteration."""
    tally = yield from _jump_empty_magnets(points, assignment, magnets, tally, iteration)
    magnets = assignment.centres()
    yield _moved(iteration, magnets, tally)
    yield from iterate(points, assignment, magnets, limit, iteration, has_moved=True)


class TooCloseError(ValueError):
    """Distinct points are no distance apart, since their differences vanish when squared."""


def _jump_empty_magnets(
    points: Points, assignment: Assignment, magnets: Magnets, tally: Tally, iteration: int
) -> Generator[Step[Magnets], None, Tally]:
    """A magnet with no points jumps to the point farthest from its own, and takes those nearby.

    It keeps at least the point that it lands on, so there are at most k jumps.
    """
    while 0 in tally.sizes:
        empty = tally.sizes.index(0)
        row, separation = assignment.farthest()
        if separation == 0:
            raise TooCloseError(
                "The points are too close together for float64 to measure "
                f"{len(magnets)} clusters. Scale the values up or choose a smaller k."
            )
        magnets = magnets.moved(empty, points.rows([row])[0])
        tally = assignment.assign(magnets)
        yield tallied("jump", iteration, magnets, tally, magnet=empty)
    return tally


def _moved(iteration: int, magnets: Magnets, tally: Tally) -> Step[Magnets]:
    return Step("move", iteration, magnets, tally.cost, tally.sizes)


def tallied(
    kind: Kind,
    iteration: int,
    magnets: Magnets,
    tally: Tally,
    magnet: int | None = None,
    stop: Stop | None = None,
) -> Step[Magnets]:
    return Step(kind, iteration, magnets, tally.cost, tally.sizes, tally.changed, magnet, stop)


class Visits:
    """Where a run has been. Means under Manhattan can raise the cost, and so come round again."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._by_sizes: dict[tuple[int, ...], list[tuple[float, Magnets]]] = {}

    def repeats(self, magnets: Magnets, tally: Tally) -> bool:
        """Record this assignment, and say whether an earlier one was the same."""
        earlier = self._by_sizes.setdefault(tally.sizes, [])
        # Rounding may differ on the second time round, so the labels decide, not the bits.
        repeated = tally.changed > 0 and any(
            math.isclose(cost, tally.cost) and self._same_labels(then, magnets)
            for cost, then in earlier
        )
        earlier.append((tally.cost, magnets))
        return repeated

    def _same_labels(self, first: Magnets, second: Magnets) -> bool:
        probe = self._points.assignment()
        probe.assign(first)
        return probe.assign(second).changed == 0
