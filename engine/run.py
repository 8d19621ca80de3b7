"""A whole run on loaded points: check, place the magnets, iterate, and refine if asked."""

from collections.abc import Iterator
from functools import partial
from random import Random

from engine import backends, lloyd
from engine.backends.protocol import Assignment, Points
from engine.magnets import Magnets
from engine.metrics import unit
from engine.refine import refine
from engine.rows import read_rows
from engine.settings import Settings
from engine.starts import STARTS
from engine.step import Step


class Run:
    """Iterate over it for the steps. Afterwards `assignment` describes the last of them."""

    def __init__(self, points: Points, settings: Settings) -> None:
        check_k(points, settings.k)
        self.points = points
        self.settings = settings
        self.assignment = points.assignment()
        init = settings.init
        self._start = STARTS[init] if isinstance(init, str) else checked_start(points, init)

    def __iter__(self) -> Iterator[Step[Magnets]]:
        for step in self._place():
            yield step
        limit = self.settings.max_iterations
        start = step.centroids
        for step in lloyd.iterate(self.points, self.assignment, start, limit):
            yield step
        if self.settings.refine:
            yield from filter(None, refined(self.points, self.assignment, step, self.settings))

    def close(self) -> None:
        """For a run that has the points to itself."""
        backends.release(self.points)

    def _place(self) -> Iterator[Step[Magnets]]:
        if isinstance(self._start, Magnets):
            yield Step("place", 0, self._start)
            return
        magnets = Magnets(b"", self.points.width)
        for point in self._start.place(self.points, self.settings.k, Random(self.settings.seed)):
            magnets = magnets.added(point)
            yield Step("place", 0, magnets, magnet=len(magnets) - 1)


def refined(
    points: Points, assignment: Assignment, last: Step[Magnets], settings: Settings
) -> Iterator[Step[Magnets] | None]:
    """`refine`, which asks thousands of questions, so it goes to the points if they offer that."""
    work = partial(_all_refining_steps, last, settings)
    steps = points.nearby(work) if hasattr(points, "nearby") else None
    if steps is None:
        yield from refine(points, assignment, last, settings)
    else:
        assignment.assign((steps[-1] if steps else last).centroids)
        yield from steps


def _all_refining_steps(
    last: Step[Magnets], settings: Settings, points: Points
) -> list[Step[Magnets]]:
    return list(filter(None, refine(points, points.assignment(), last, settings)))


def check_k(points: Points, k: int) -> None:
    distinct = points.distinct(at_most=k)
    if distinct < k:
        noun = "direction" if points.objective.metric.on_sphere else "point"
        raise ValueError(
            f"k is {k}, but the data has only {distinct} distinct {noun}{'s' * (distinct != 1)}. "
            f"Choose k of {distinct}{' or less' * (distinct != 1)}."
        )


def checked_start(points: Points, magnets: Magnets) -> Magnets:
    """Given positions, as they are clustered."""
    if magnets.width != points.width:
        raise ValueError(
            f"The start's rows have length {magnets.width}, but the data's have length "
            f"{points.width}. Give each magnet one value for each column."
        )
    if points.objective.metric.on_sphere:
        return Magnets.of(map(unit, read_rows(list(magnets), "The start", on_sphere=True)))
    return magnets
