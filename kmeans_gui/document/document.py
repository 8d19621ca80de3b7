"""The only mutable state: the plan, the place in it, and the way back to earlier ones."""

from dataclasses import dataclass, replace

from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import BEGINNING, END, PLACED, Cursor
from kmeans_gui.document.plan import Plan

MOST_UNDOS = 500


@dataclass(frozen=True)
class Version:
    plan: Plan
    cursor: Cursor
    change: str = ""  # what made it, as the Undo item names it


@dataclass(frozen=True)
class History:
    present: Version
    past: tuple[Version, ...] = ()
    future: tuple[Version, ...] = ()


class Document:
    def __init__(self, plan: Plan, cursor: Cursor = Cursor()) -> None:  # noqa: B008 (immutable)
        self.history = History(Version(plan, cursor))
        self._shown: History | None = None
        self._landmark: Cursor | None = None
        self._gesture: object | None = None

    @property
    def plan(self) -> Plan:
        return self.history.present.plan

    @property
    def cursor(self) -> Cursor:
        return self.history.present.cursor

    def change(
        self, name: str, plan: Plan, cursor: Cursor | None = None, gesture: object | None = None
    ) -> None:
        """Every edit comes through here. Those of one gesture, such as a drag, undo as one.

        With no cursor the new run is shown at the same stage as the old, so that the effect of
        the change is seen at once.
        """
        history = self.history
        if plan == self.plan:
            return self.go(cursor or self.cursor)
        goes_on = gesture is not None and gesture is self._gesture
        past = history.past if goes_on else (*history.past, history.present)[-MOST_UNDOS:]
        self.history = History(Version(plan, cursor or self._landmark or self.cursor, name), past)
        self._gesture, self._landmark = gesture, None
        return None

    def adjust(self, plan: Plan) -> None:
        """For what is not worth an undo of its own, such as which run or rows are selected."""
        self.history = replace(self.history, present=replace(self.history.present, plan=plan))

    def go(self, cursor: Cursor) -> None:
        self.history = replace(self.history, present=replace(self.history.present, cursor=cursor))
        self._landmark = None

    def press(self, direction: int) -> None:
        self.go(replace(self.cursor, presses=(*self.cursor.presses, direction)))

    def undo(self) -> None:
        if past := self.history.past:
            future = (self.history.present, *self.history.future)
            self.restore(History(past[-1], past[:-1], future))

    def redo(self) -> None:
        if future := self.history.future:
            past = (*self.history.past, self.history.present)
            self.restore(History(future[0], past, future[1:]))

    def restore(self, history: History) -> None:
        self.history, self._gesture, self._landmark = history, None, None

    @property
    def fallback(self) -> History:
        """What `revert` would leave."""
        return self._shown or self.history

    def return_to(self, history: History, fallback: History) -> None:
        self.restore(history)
        self._shown = fallback

    def settle(self, frame: Frame) -> None:
        """The present has been computed, so its cursor can say exactly where it is."""
        moment = frame.moment
        if any(run.entry or run.coming for run in frame.runs):
            self.go(Cursor(moment))
        if moment != BEGINNING and frame.coming is None:
            self._landmark = Cursor(END)
        elif moment.kind == "place" and frame.coming_kind == "assign":
            self._landmark = Cursor(PLACED)
        self._shown = self.history

    def revert(self) -> bool:
        """Give up whatever was asked since the last frame, if there has been one."""
        if self._shown:
            self.restore(self._shown)
        return self._shown is not None
