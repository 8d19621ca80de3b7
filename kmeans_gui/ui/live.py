"""The document, kept computed: every request becomes a job, and every result a frame."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from kmeans_gui.document.document import Document, History
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.identities import keys_from
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.moment import END, Cursor, Moment
from kmeans_gui.document.plan import LAYERS, Plan
from kmeans_gui.document.selection import Selection
from kmeans_gui.document.sources import Source
from kmeans_gui.document.staging import Stager
from kmeans_gui.ui.jobs import Lane

LOOK_AHEAD_AFTER_MS = 80
PANELS_FOLLOW_MS = 50


class LiveDocument(QObject):
    requested = Signal()  # the plan or the cursor has changed
    staged = Signal(object)  # every frame, for the plots
    framed = Signal(object)  # for the rest, which need not keep up with each move of a drag
    outlined = Signal(object)
    progressed = Signal(str, object)
    failed = Signal(object, object)  # the fault, and the plan that caused it

    def __init__(self, plan: Plan, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(plan)
        self.frame: Frame | None = None
        self.is_computing = False
        self.follows_hand = False  # the frame answers a gesture, so it must not be animated
        self._stager = Stager()
        self._asked = self.document.history.present
        self._lane = Lane(self)
        self._lane.progressed.connect(self._report)
        self._lane.failed.connect(self._fail)
        self._idle = QTimer(self, singleShot=True, interval=LOOK_AHEAD_AFTER_MS)
        self._idle.timeout.connect(self._look_ahead)
        self._panels = QTimer(self, singleShot=True, interval=PANELS_FOLLOW_MS)
        self._panels.timeout.connect(lambda: self.framed.emit(self.frame))

    @property
    def is_busy(self) -> bool:
        return self.is_computing or self._panels.isActive()

    @property
    def plan(self) -> Plan:
        return self.document.plan

    @property
    def history(self) -> History:
        return self.document.history

    @property
    def settled_frame(self) -> Frame | None:
        """The frame on screen, if it is of the current plan, so that it is safe to edit from."""
        return self.frame if self.frame and self.frame.plan == self.plan else None

    def change(
        self, name: str, plan: Plan, cursor: Cursor | None = None, gesture: object | None = None
    ) -> None:
        self.document.change(name, plan, cursor, gesture)
        self.refresh(follows_hand=gesture is not None)

    def set(self, name: str, **settings: Any) -> None:
        if any(getattr(self.plan.recipe.settings, key) != each for key, each in settings.items()):
            self.change(name, self.plan.with_settings(**settings))

    def open(self, source: Source) -> None:
        self.change(f"opening {source.title}", self.plan.with_source(source), Cursor())

    def select_run(self, run: int) -> None:
        self._then_refresh(partial(self.document.adjust, replace(self.plan, active=run)))

    def select(self, selection: Selection | None, within: Frame) -> None:
        """Ignored if other data has been opened since the frame that it was made in."""
        if within.plan.source == self.plan.source and selection is not self.plan.selection:
            self._then_refresh(
                partial(self.document.adjust, replace(self.plan, selection=selection))
            )

    def toggle(self, layer: str) -> None:
        self.change(LAYERS[layer].lower(), replace(self.plan, layers=self.plan.layers ^ {layer}))

    def rekey(self, frame: Frame | None, legend: Legend) -> None:
        """The legend is of this frame's step. The run may have played on since."""
        if frame and (entry := frame.run.entry):
            keys = keys_from(legend, self.plan.recipe, frame.run.settings.k, entry.moment)
            self.change("naming", self.plan.with_recipe(replace(self.plan.recipe, keys=keys)))

    def look(self, **changes: Any) -> None:
        view = self.frame.view if self.frame and self.plan.view.kind == "auto" else self.plan.view
        self.change("the view", replace(self.plan, view=replace(view, **changes)))

    def go(self, moment: Moment) -> None:
        self._then_refresh(partial(self.document.go, Cursor(moment)))

    def press(self, direction: int) -> None:
        self._then_refresh(partial(self.document.press, direction))

    def undo(self) -> None:
        self._then_refresh(self.document.undo)

    def redo(self) -> None:
        self._then_refresh(self.document.redo)

    def restore(self, history: History) -> None:
        self._then_refresh(partial(self.document.restore, history))

    def return_to(self, history: History, fallback: History) -> None:
        """For good: no cancel brings back what is on screen now."""
        self._then_refresh(partial(self.document.return_to, history, fallback))

    def cancel(self) -> None:
        """Give up the latest request, and keep what is on screen."""
        if not self.document.revert():
            self.document = Document(Plan.opening())
        self._lane.cancel()
        self.refresh()

    def stop(self) -> None:
        self._idle.stop()
        self._panels.stop()
        self._lane.cancel()
        self.is_computing = False

    def refresh(self, follows_hand: bool = False) -> None:
        before, asked, stager = self._asked, self.document.history.present, self._stager
        same_data = (before.plan.source, before.plan.preparation) == (
            asked.plan.source,
            asked.plan.preparation,
        )
        # Let work go on that this request needs too, or that keeps a gesture moving.
        is_reading = same_data and not (self.frame and self.frame.plan.source == asked.plan.source)
        is_stepping = before.plan == asked.plan and before.cursor.moment != END
        interrupt = not (self.is_computing and (follows_hand or is_reading or is_stepping))
        self._idle.stop()
        self._asked, self.is_computing = asked, True
        self._lane.submit(
            partial(stager.frame, asked.plan, asked.cursor),
            partial(self._show, follows_hand),
            interrupt,
        )
        self.requested.emit()

    def _then_refresh(self, act: Callable[[], None]) -> None:
        act()
        self.refresh()

    def _show(self, follows_hand: bool, frame: Frame) -> None:
        self.is_computing = self._lane.is_busy
        if not self.is_computing:
            self.document.settle(frame)
            if not frame.outline.is_complete:
                self._idle.start()
        self.frame, self.follows_hand = frame, follows_hand
        self.staged.emit(frame)
        if not follows_hand:
            self._panels.stop()
            self.framed.emit(frame)
        elif not self._panels.isActive():
            self._panels.start()

    def _look_ahead(self) -> None:
        self._lane.submit(self._stager.look_ahead, self.outlined.emit)

    def _report(self, doing: str, fraction: float | None) -> None:
        if self.is_computing:
            self.progressed.emit(doing, fraction)

    def _fail(self, fault: BaseException) -> None:
        if self._lane.is_busy:
            return  # a later request is under way, and will fail too if it shares the cause
        plan = self.plan
        shown = (self.frame.plan, self.document.fallback.present.plan) if self.frame else ()
        if plan in (shown or [Plan.opening()]):
            self.document.revert()  # nothing else to go back to
            self.is_computing = False
            self.requested.emit()
        else:
            self.cancel()
        self.failed.emit(fault, plan)
