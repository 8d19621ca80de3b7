"""What the analysis panels share: work on a lane of their own, shown as it fills in."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from kmeans_gui.progress import Progress
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.posting import post
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Gauge, Line, button, holding, row


class AnalysisPanel(QWidget):
    """A subclass decides in `_review` what needs computing, and draws `result` in `_draw`."""

    failed = Signal(object)
    changed = Signal()  # `result` or `is_busy` may have

    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__()
        self.result: Any = None
        self._live, self._preferences = live, preferences
        self._problem = ""  # why the latest work ended early, until it is asked for again
        self._ticket: object = None
        self._is_stopped = False
        self._lane = Lane(self)
        self._doing = Line("muted")
        self._bar = Gauge()
        self._bar.setFixedWidth(64)
        working = row(self._doing, self._bar, button("Cancel", self.cancel, "link"), gap=8)
        working.setStretch(0, 1)
        self._working = holding(working)

        self._lane.progressed.connect(self._show_progress)
        self._lane.failed.connect(self._fail)
        live.framed.connect(self._refresh)
        preferences.changed.connect(self._refresh)

    @property
    def is_busy(self) -> bool:
        return self._lane.is_busy

    def cancel(self) -> None:
        if self.is_busy:
            self._halt()
            self._problem = "Cancelled."
            self._refresh()

    def stop(self) -> None:
        """For good, as the window closes."""
        self._is_stopped = True
        self._halt()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._halt()

    def _review(self) -> None:
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _may_work(self) -> bool:
        return self.isVisible() and not (self._is_stopped or self._problem or self._lane.is_busy)

    def _refresh(self) -> None:
        self._review()
        if self.isVisible():
            self._working.setVisible(self._lane.is_busy)
            self._draw()
        self.changed.emit()

    def _begin(self, doing: str, work: Callable[[Progress], Iterable[object]]) -> None:
        self._ticket = ticket = object()

        def publish(progress: Progress) -> None:
            for result in work(progress):
                post(self, self._take, ticket, result)

        self._show_progress(doing, None)
        self._lane.submit(publish, lambda _: self._refresh())

    def _halt(self) -> None:
        self._ticket = None
        self._lane.cancel()

    def _take(self, ticket: object, result: object) -> None:
        if ticket is self._ticket:
            self.result = result
            self._refresh()

    def _show_progress(self, doing: str, fraction: float | None) -> None:
        self._doing.setText(f"{doing}…")
        self._bar.show_fraction(fraction)

    def _fail(self, fault: BaseException) -> None:
        is_expected = isinstance(fault, ValueError)
        self._problem = str(fault) if is_expected else "This could not be worked out."
        self._refresh()
        if not is_expected:
            self.failed.emit(fault)
