"""Every step of the runs on screen, from before the first magnet to the end."""

from collections.abc import Iterator
from dataclasses import replace

from kmeans_gui.document.moment import END, Cursor, Moment
from kmeans_gui.document.saved.gathering import workshop_after
from kmeans_gui.document.staging import Stager
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.progress import Progress


class Steps:
    def __init__(self, subject: Subject, progress: Progress) -> None:
        self._plan, self._progress = subject.shown.plan, progress
        self._stager = subject.stager or Stager(workshop_after(subject.shown))
        ending = self._stager.frame(self._plan, Cursor(END), progress)
        if ending.run.entry is None:
            raise ValueError(f"There is no run to show. {ending.run.narration.text}")
        self.last = replace(subject, frame=ending, ending=ending)
        self.moments = ending.outline.moments

    def at(self, moment: Moment) -> Subject:
        frame = self._stager.frame(self._plan, Cursor(moment), self._progress)
        return replace(self.last, frame=frame)

    def __iter__(self) -> Iterator[Subject]:
        count = len(self.moments)
        for index, moment in enumerate(self.moments):
            self._progress(f"Drawing step {index + 1:,} of {count:,}", index / count)
            yield self.at(moment)
