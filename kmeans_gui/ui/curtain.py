"""Holds painting back while the window is rearranged, so that no size on the way is painted."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

REARRANGING_MS = 70


class Curtain(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._held: list[QWidget] = []
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._release_next)

    @property
    def is_busy(self) -> bool:
        return bool(self._held)

    def stop(self) -> None:
        while self._held:
            self._release_next()

    def hold(self, parts: Sequence[QWidget], ms: int = REARRANGING_MS) -> None:
        """They are painted one at a time, so that events get a turn in between.

        Never give it the window itself, for which Qt can lose the repaint.
        """
        self._held = list(dict.fromkeys([*self._held, *parts]))
        for part in reversed(parts):  # inner ones first, or they would only follow their parent
            part.setUpdatesEnabled(False)
        self._timer.start(max(ms, self._timer.remainingTime()))

    def _release_next(self) -> None:
        if self._held and isValid(part := self._held.pop(0)):
            part.setUpdatesEnabled(True)
        if self._held:
            self._timer.start(1)
