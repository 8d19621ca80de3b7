"""Work done off the UI thread, one job at a time, where only the latest request matters."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QMetaMethod, QObject, Signal

from kmeans_gui.progress import Progress
from kmeans_gui.ui.posting import post

T = TypeVar("T")
REPORT_INTERVAL = 0.15


class Cancelled(BaseException):
    """Not an Exception, so that no library on the way takes it for a fault of its own."""


@dataclass
class _Job:
    work: Callable[[Progress], Any]
    deliver: Callable[[Any], None]
    is_cancelled: bool = False


class Lane(QObject):
    """A new job replaces the one that waits, and by default cancels the one that runs."""

    progressed = Signal(str, object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: _Job | None = None
        self._waiting: _Job | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or (self._running and not self._running.is_cancelled))

    def submit(
        self, work: Callable[[Progress], T], deliver: Callable[[T], None], interrupt: bool = True
    ) -> None:
        """Without `interrupt` the running job is still shown, so a stream of them makes headway."""
        if interrupt:
            self.cancel()
        self._waiting = _Job(work, deliver)
        self._start_next()

    def cancel(self) -> None:
        self._waiting = None
        if self._running:
            self._running.is_cancelled = True

    def _start_next(self) -> None:
        if self._waiting and not self._running:
            self._running, self._waiting = self._waiting, None
            threading.Thread(target=self._run, args=(self._running,), name="kmeans-job").start()

    def _run(self, job: _Job) -> None:
        due = time.monotonic() + REPORT_INTERVAL

        def progress(doing: str, fraction: float | None) -> None:
            nonlocal due
            if job.is_cancelled or not threading.main_thread().is_alive():
                raise Cancelled
            if time.monotonic() > due:
                due = time.monotonic() + REPORT_INTERVAL
                post(self, self._report, doing, fraction)

        outcome: tuple[Any, BaseException | None]
        try:
            outcome = job.work(progress), None
        except BaseException as fault:
            outcome = None, fault
        post(self, self._finish, job, outcome)

    def _report(self, doing: str, fraction: float | None) -> None:
        self.progressed.emit(doing, fraction)

    def _finish(self, job: _Job, outcome: tuple[Any, BaseException | None]) -> None:
        result, fault = outcome
        self._running = None
        self._start_next()
        if job.is_cancelled:
            return
        if fault is None:
            job.deliver(result)
        elif self.isSignalConnected(QMetaMethod.fromSignal(self.failed)):
            self.failed.emit(fault)
        else:
            raise fault  # nobody expects this lane to fail, so it must not pass unseen
