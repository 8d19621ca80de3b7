"""One step of a run. It holds magnets and tallies, never a label for each point."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Kind = Literal["place", "assign", "move", "jump"]
Stop = Literal["converged", "limit", "cycle"]
Centroids = TypeVar("Centroids", covariant=True)


@dataclass(frozen=True)
class Step(Generic[Centroids]):
    kind: Kind
    iteration: int
    centroids: Centroids
    # The tallies of the latest assignment, which a move leaves alone. Placing has none.
    cost: float | None = None
    sizes: tuple[int, ...] = ()
    changed: int = 0  # how many points this step gave to another magnet
    magnet: int | None = None  # the one that was placed or jumped
    stop: Stop | None = None  # set on the assignment at which the magnets come to rest
