"""The questions that a back end answers about the data. Every decision is made above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.magnets import Magnets, Point
from engine.metrics import Objective


class BackendError(ValueError):
    """The back end itself has failed, through no fault of the data or the settings."""


@dataclass(frozen=True)
class Tally:
    sizes: tuple[int, ...]
    cost: float
    changed: int  # points whose label differs from the previous assignment's; 0 for the first


@dataclass(frozen=True)
class Worth:
    """For each magnet, where refining should add one and which it can spare."""

    costs: Sequence[float]  # of its points
    losses: Sequence[float]  # how much more they would cost at their next nearest magnets


class Points(Protocol):
    """Checked data, under one objective. Any number of runs and threads may share it.

    Points that live in other processes also have `release()`, and `nearby(work)`, which gives
    `work(points)` as done over there, or None if it must be done here.
    """

    objective: Objective
    count: int
    width: int

    def rows(self, indices: Sequence[int]) -> list[Point]:
        """These points, as they are clustered: of length 1 on the sphere."""

    def distinct(self, at_most: int) -> int:
        """How many different points there are, counting no further than asked."""

    def labels(self, magnets: Magnets) -> Any:
        """Each point's nearest magnet, as a list or an array. A tie goes to the lowest."""

    def assignment(self) -> "Assignment": ...

    def coverage(self) -> "Coverage": ...


class Assignment(Protocol):
    """Which point belongs to which magnet, in one run. It may reuse work between calls."""

    def assign(self, magnets: Magnets) -> Tally:
        """Give each point to its nearest magnet. The other methods describe the latest call."""

    def centres(self) -> Magnets:
        """Where each magnet would move. One with no points, or no mean direction, stays."""

    def farthest(self) -> tuple[int, float]:
        """The first row that is farthest from its own magnet, and its separation."""

    def worth(self) -> Worth:
        """What each of two or more magnets costs and saves."""

    def labels(self) -> Any:
        """Each point's magnet, as a list or an array."""

    def write_labels(self, out: Any) -> None:
        """The same, into the caller's own array of whole numbers."""

    def clusters(self) -> list[Any]:
        """Each magnet's rows in rising order, as lists or arrays."""


class Coverage(Protocol):
    """Each point's cost under the magnets placed so far, while a start is being made."""

    def add(self, magnet: Point) -> None: ...

    def farthest(self) -> tuple[int, float]:
        """The first row that is farthest from its nearest magnet, and its separation."""

    def draw(self, fractions: Sequence[float]) -> list[int]:
        """For each fraction in [0, 1), the row at which the running cost passes that share.

        The running cost is in row order. If every point is free, each answer is row 0.
        """

    def costs(self) -> Any:
        """Each point's cost, as a list or an array."""

    def shortlist(self, candidates: Sequence[Point]) -> list[Point]:
        """The candidates in order, less any that would surely leave a higher cost than another."""

    def costs_with(self, candidates: Sequence[Point]) -> list[float]:
        """The total cost if each candidate alone were added."""
