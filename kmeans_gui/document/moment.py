"""Names for places in a run that mean the same in any other, so that runs can keep in step."""

import sys
from dataclasses import dataclass
from typing import NamedTuple

from engine.step import Kind

ORDER: tuple[Kind, ...] = ("place", "jump", "move", "assign")


class Moment(NamedTuple):
    iteration: int
    phase: int  # a position in ORDER
    ordinal: int = 1  # which magnet is placed, or which jump this is

    @classmethod
    def of(cls, kind: Kind, iteration: int = 0, ordinal: int = 1) -> "Moment":
        return cls(iteration, ORDER.index(kind), ordinal)

    @property
    def kind(self) -> Kind:
        return ORDER[self.phase]


BEGINNING = Moment.of("place", ordinal=0)
PLACED = Moment.of("place", ordinal=sys.maxsize)
END = Moment.of("assign", sys.maxsize)
NEXT_ITERATION = 2  # a press that goes on to the next assignment


@dataclass(frozen=True)
class Cursor:
    """A place that may not be computed yet: a moment, then presses of Step (1) and Back (-1).

    With no moment, it counts from the latest edit.
    """

    moment: Moment | None = BEGINNING
    presses: tuple[int, ...] = ()
