"""Holds painting back while the window is rearranged, so that no state on the way is painted."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid


class Curtain(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held: list[QWidget] = []
        self._chores: list[Callable[[], None]] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._take_turn)

    @property
    def is_busy(self) -> bool:
        return bool(self._held or self._chores)

    def stop(self) -> None:
        while self.is_busy:
            self._take_turn()

    def hold(self, parts: Sequence[QWidget], ms: int) -> None:
        """They are painted one at a time, so that events get a turn in between.

        Never give it the window itself, for which Qt can lose the repaint.
        """
        self._held = list(dict.fromkeys([*self._held, *parts]))
        for part in reversed(parts):  # inner ones first, or they would only follow their parent
            part.setUpdatesEnabled(False)
        self._timer.start(max(ms, self._timer.remainingTime()))

    def do_first(self, chores: Iterable[Callable[[], None]]) -> None:
        """One at a time too, before anything held is painted."""
        self._chores += chores
        self._timer.start(max(1, self._timer.remainingTime()))

    def _take_turn(self) -> None:
        if self._chores:
            self._chores.pop(0)()
        elif self._held and isValid(part := self._held.pop(0)):
            part.setUpdatesEnabled(True)
        if self.is_busy:
            self._timer.start(1)
