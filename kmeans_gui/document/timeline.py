"""The steps of one run, computed as far as anyone has asked to look."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from engine import lloyd
from engine.backends.protocol import Points
from engine.magnets import Magnets
from engine.run import Run, check_k, checked_start, refined
from engine.settings import Settings
from engine.step import Step
from kmeans_gui.document.moment import END, Moment
from kmeans_gui.document.plan import Edit
from kmeans_gui.progress import Progress

SHARED_EVERY = 32  # magnets placed


@dataclass(frozen=True)
class Entry:
    moment: Moment
    step: Step[Magnets]
    edit: Edit | None = None  # the edit that this step is the outcome of


class Timeline:
    """Cancelling, which happens between steps, loses nothing: the next call goes on from there."""

    def __init__(self, points: Points, settings: Settings) -> None:
        self.points = points
        self.settings = settings
        self.entries: list[Entry] = []
        self.edited_at: Moment | None = None
        self._coming: Iterator[Step[Magnets] | None] | None = None
        self._fault: ValueError | None = None

    @classmethod
    def starting(cls, points: Points, settings: Settings) -> "Timeline":
        timeline = cls(points, settings)
        timeline._continue(iter(Run(points, replace(settings, refine=False))))
        return timeline

    @property
    def is_complete(self) -> bool:
        return self._coming is None

    def reach(self, moment: Moment, progress: Progress) -> None:
        """Compute up to the moment and one step more, so that what comes next is known."""
        while self._coming and not (self.entries and self.entries[-1].moment > moment):
            if self._fault:
                raise self._fault
            progress(self._doing(), None)
            try:
                step = next(self._coming)
            except StopIteration:
                self._coming = None
            except ValueError as fault:
                self._fault = fault  # a generator that has raised looks finished
            else:
                if step:
                    self._append(step)

    def until(self, moment: Moment) -> list[Entry]:
        """The computed entries up to and including the moment."""
        return self.entries[: bisect_right(self.entries, moment, key=lambda entry: entry.moment)]

    def after(self, moment: Moment) -> Entry | None:
        index = len(self.until(moment))
        return self.entries[index] if index < len(self.entries) else None

    def edited(self, edit: Edit, progress: Progress) -> "Timeline":
        """A timeline that shares this one's past, and goes on from the edit, which is scaled."""
        after = edit.after or self.edited_at or END
        self.reach(after, progress)
        branch = Timeline(self.points, self.settings)
        branch.entries = self.until(after)
        if not branch.entries:
            raise ValueError("There are no magnets to change yet. Place them first.")
        last = branch.entries[-1]
        if edit.action == "refine":
            branch.edited_at = last.moment
            branch._coming = branch._refined()
            return branch

        count = len(last.step.centroids)
        if edit.action != "add" and edit.magnet >= count:
            raise ValueError(f"There is no magnet {edit.magnet + 1}: the run has {count}.")
        if edit.action == "remove" and count == 1:
            raise ValueError("The last magnet cannot be removed.")
        magnets = checked_start(self.points, edit.applied(last.step.centroids))
        check_k(self.points, len(magnets))
        iteration = last.step.iteration
        if last.edit:
            branch.entries.pop()  # edits in a row are one step
        elif last.step.kind == "assign":
            iteration += 1  # the hand takes the place of a move
        limit = iteration + self.settings.max_iterations
        steps = lloyd.iterate(self.points, self.points.assignment(), magnets, limit, iteration)
        branch._append(next(steps), edit)
        branch.edited_at = branch.entries[-1].moment
        branch._continue(steps)
        return branch

    def finish(self, progress: Progress) -> list[Entry]:
        self.reach(END, progress)
        return self.entries

    def _continue(self, steps: Iterator[Step[Magnets]]) -> None:
        self._coming = chain(steps, self._refined()) if self.settings.refine else steps

    def _refined(self) -> Iterator[Step[Magnets] | None]:
        last = self.entries[-1].step
        yield from refined(self.points, self.points.assignment(), last, self.settings)

    def _append(self, step: Step[Magnets], edit: Edit | None = None) -> None:
        moment = Moment.of(step.kind, step.iteration)
        if self.entries and self.entries[-1].moment[:2] == moment[:2]:
            moment = moment._replace(ordinal=self.entries[-1].moment.ordinal + 1)
        if step.kind == "place" and moment.ordinal % SHARED_EVERY == 0:
            self.entries = [_sharing(each, step.centroids) for each in self.entries]
        self.entries.append(Entry(moment, step, edit))

    def _doing(self) -> str:
        if not self.entries or self.entries[-1].step.kind == "place":
            return "Placing the magnets"
        step = self.entries[-1].step
        return "Looking for a lower cost" if step.stop else f"Iteration {step.iteration:,}"


def _sharing(placing: Entry, placed: Magnets) -> Entry:
    """Or a start of k magnets would hold k² / 2 of them."""
    step = placing.step
    return replace(placing, step=replace(step, centroids=placed.first(len(step.centroids))))


def assignments(entries: list[Entry]) -> list[Entry]:
    """One entry for each iteration: the one that measures its cost."""
    return [entry for entry in entries if entry.step.kind == "assign"]


def costs_of(entries: list[Entry]) -> list[float]:
    return [entry.step.cost or 0.0 for entry in assignments(entries)]
