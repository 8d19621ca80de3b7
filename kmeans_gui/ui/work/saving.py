"""Saves the work, opens it again, and asks before any of it is lost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.wording import listed
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import END, Cursor, Moment
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.saved import SUFFIX
from kmeans_gui.document.saved.gathering import gathered, workshop_after
from kmeans_gui.document.saved.unsaved import Ledger
from kmeans_gui.document.sources import NO_SAVING, SavedSource, SparkSource
from kmeans_gui.progress import Progress
from kmeans_gui.ui.dialogs.messages import tell
from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.stage import Stage
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.work.asking import ask_about_work, ask_where, stem_for
from kmeans_gui.ui.work.errands import Errands
from kmeans_gui.writing import check_output


@dataclass(frozen=True)
class Snapshot:
    plan: Plan
    moment: Moment
    zoom: Bounds | None
    frame: Frame | None  # the latest drawn, which has the data as it was read


class Saver(QObject):
    changed = Signal()  # what is unsaved may be different now

    def __init__(
        self,
        window: QWidget,
        live: LiveDocument,
        guide: Guide,
        stage: Stage,
        errands: Errands,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._live, self._guide, self._stage = window, live, guide, stage
        self._errands, self._preferences = errands, preferences
        self._ledger = Ledger(live.plan)
        self._before_lesson = self._on_screen()
        self._question: QMessageBox | None = None
        self._arriving: SavedSource | None = None
        live.requested.connect(self._follow)
        live.framed.connect(self._follow)
        live.framed.connect(self._restore_zoom)

    @property
    def own(self) -> Snapshot:
        """The user's own work, which a lesson only covers up."""
        return self._before_lesson if self._guide.lesson else self._on_screen()

    @property
    def unsaved(self) -> list[str]:
        return self._ledger.unsaved(self.own.plan)

    @property
    def path(self) -> Path | None:
        """The file that Save would write."""
        return self._ledger.path_of(self._live.plan)

    def folder(self) -> Path:
        """Where a new file most likely belongs."""
        plan = self._live.plan
        near = [*filter(None, [self.path]), *plan.files, *self._preferences.recent]
        return near[0].absolute().parent if near else Path.cwd()

    def files(self) -> list[Path]:
        """Those that an export must not replace."""
        return [*self._live.plan.files, *filter(None, [self._ledger.path_of(self.own.plan)])]

    def save(self) -> None:
        self._save(self._on_screen(), self.path)

    def save_as(self) -> None:
        self._save(self._on_screen(), None)

    def confirm(self, proceed: Callable[[], None]) -> None:
        """Proceed once the user's work is saved or given up, which is at once if there is none."""
        self._errands.afterwards(partial(self._confirm, proceed))

    def open(self, path: Path) -> None:
        from kmeans_gui.document.saved.file import read_saved

        failure = f"{path.name} cannot be opened"
        self._errands.run(f"Opening {path.name}", failure, partial(read_saved, path), self.show)

    def show(self, plan: Plan) -> None:
        """Show saved work at its own step and zoom."""
        source = self._arriving = plan.source  # type: ignore[assignment]
        assert isinstance(source, SavedSource)
        if source.path:
            self._ledger.note(plan, source.path)
            self._preferences.remember(source.path)
        self._guide.leave()
        self._live.change(f"opening {source.title}", plan, Cursor(source.moment))

    def _on_screen(self) -> Snapshot:
        live = self._live
        moment = live.document.cursor.moment or END
        return Snapshot(live.plan, moment, self._stage.canvas.zoomed_to, live.frame)

    def _follow(self) -> None:
        self._before_lesson = self.own
        self.changed.emit()

    def _restore_zoom(self, frame: Frame) -> None:
        if (source := self._arriving) is frame.plan.source:
            self._arriving = None
            self._stage.reset_view()
            if zoom := source.zoom:  # once any new plots have their sizes
                QTimer.singleShot(0, self, lambda: self._stage.canvas.zoom_to(zoom))

    def _confirm(self, proceed: Callable[[], None]) -> None:
        own, kinds = self.own, self.unsaved
        if not kinds:
            proceed()
        elif self._question is None:
            path = self._ledger.path_of(own.plan)
            self._question = ask_about_work(
                self._window,
                f"Save your work on {own.plan.source.title}?",
                f"Otherwise your {listed(kinds)} will be lost.",
                ("Save" if path else "Save…", partial(self._save, own, path, proceed)),
                proceed,
                ("Cancel", lambda: None),
            )
            self._question.finished.connect(lambda: setattr(self, "_question", None))

    def _save(
        self, work: Snapshot, path: Path | None, then: Callable[[], None] = lambda: None
    ) -> None:
        if isinstance(work.plan.source, SparkSource):
            tell(self._window, "The work was not saved", NO_SAVING)
            return
        if path is None:
            suggested = self._ledger.path_of(work.plan)
            suggested = suggested or self.folder() / (stem_for(work.plan.source.title) + SUFFIX)
            kinds = {SUFFIX: "K-Means Magnets work"}
            ask_where(self._window, "Save", suggested, kinds, lambda to: self._save(work, to, then))
            return

        def saved(_: None) -> None:
            self._ledger.note(work.plan, path.absolute())
            self._preferences.remember(path)
            self._errands.notified.emit(f"Saved {path.name}.")
            self.changed.emit()
            then()

        write = partial(_write, work, path)
        self._errands.run(f"Saving {path.name}", "The work was not saved", write, saved)


def _write(work: Snapshot, path: Path, progress: Progress) -> None:
    from kmeans_gui.document.saved.file import write_saved

    plan, source = work.plan, work.plan.source
    # Saving over the file that the work came from is what Save is for.
    own = source.path if isinstance(source, SavedSource) else None
    check_output(path, [each for each in plan.files if each != own])
    whole = gathered(plan, work.moment, work.zoom, workshop_after(work.frame), progress)
    write_saved(whole, path, progress)
