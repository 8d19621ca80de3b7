"""Reading and writing that the user waits for: off the UI thread, with progress and Cancel."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from kmeans_gui.progress import Progress
from kmeans_gui.ui.dialogs.messages import report, tell
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.widgets import Gauge, Line, button, column, row

T = TypeVar("T")
PATIENCE_MS = 300


class Errands(QObject):
    notified = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._dialog: _Waiting | None = None
        self._title = ""
        self._next: Callable[[], None] | None = None
        self._queue: deque[tuple[str, Callable[[Progress], Callable[[], object]]]] = deque()
        self._lane = Lane(self)
        self._lane.progressed.connect(self._show_progress)
        self._lane.failed.connect(self._fail)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._show_dialog)

    @property
    def is_busy(self) -> bool:
        return self._lane.is_busy

    def run(
        self, title: str, failure: str, work: Callable[[Progress], T], deliver: Callable[[T], None]
    ) -> None:
        """It waits its turn, since a save must never be cut short by whatever is asked next."""

        def attempt(progress: Progress) -> Callable[[], object]:
            try:
                return partial(deliver, work(progress))
            except ValueError as fault:
                return partial(self._explain, failure, str(fault))
            except MemoryError:
                return partial(self._explain, failure, "There is too little memory free.")

        self._queue.append((title, attempt))
        self._go_on()

    def afterwards(self, act: Callable[[], None]) -> None:
        """Once the errands under way have succeeded, or now if there are none."""
        if self.is_busy:
            self._next = act
        else:
            act()

    def stop(self) -> None:
        self._next = None
        self._queue.clear()
        self._lane.cancel()
        self._rest()

    def _go_on(self) -> None:
        """One at a time, since a lane drops all but the last of the jobs that wait."""
        if self._queue and not self.is_busy:
            self._title, attempt = self._queue.popleft()
            self._lane.submit(attempt, self._finish)
            self._patience.start()

    def _finish(self, outcome: Callable[[], object]) -> None:
        self._go_on()
        self._rest()
        outcome()
        if self._next and not self.is_busy:
            act, self._next = self._next, None
            act()

    def _explain(self, failure: str, cause: str) -> None:
        self._next = None
        tell(self._window, failure, cause)

    def _fail(self, fault: BaseException) -> None:
        self._next = None
        self._go_on()
        self._rest()
        report(self._window, fault)

    def _cancel(self) -> None:
        self.stop()
        self.notified.emit("Cancelled.")

    def _rest(self) -> None:
        if not self.is_busy:
            self._patience.stop()
            if dialog := self._dialog:
                self._dialog = None
                dialog.accept()

    def _show_dialog(self) -> None:
        if self.is_busy and not self._dialog:
            self._dialog = _Waiting(self._window, self._title)
            self._dialog.rejected.connect(self._cancel)
            self._dialog.open()

    def _show_progress(self, doing: str, fraction: float | None) -> None:
        if self._dialog:
            self._dialog.show_progress(doing, fraction)


class _Waiting(QDialog):
    def __init__(self, window: QWidget, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle("K-Means Magnets")
        self.setMinimumWidth(400)
        self.finished.connect(self.deleteLater)
        heading, self._doing = Line("heading"), Line("muted")
        heading.setText(title)
        self._bar = Gauge(f"Progress: {title}")
        cancel = button("Cancel", self.reject)
        # It appears unasked, so a Space or Enter meant for the window must not cancel.
        cancel.setAutoDefault(False)
        self.setFocus()
        foot = row(self._doing, cancel, gap=12)
        foot.setStretch(0, 1)
        self.setLayout(column(heading, self._bar, foot, gap=12, margins=(18, 16, 18, 14)))

    def show_progress(self, doing: str, fraction: float | None) -> None:
        self._doing.setText(f"{doing}…")
        self._bar.show_fraction(fraction)
