"""Keeps a copy of unsaved work, and offers back the copies that a crash has left.

Each copy has a folder and a lock. A lock whose process has died marks a copy that is nobody's.
"""

from __future__ import annotations

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QWidget

from kmeans_gui.document.plan import Plan
from kmeans_gui.document.saved.gathering import workshop_after
from kmeans_gui.ui.jobs import Cancelled
from kmeans_gui.ui.posting import post
from kmeans_gui.ui.work.asking import ask_about_work
from kmeans_gui.ui.work.errands import Errands
from kmeans_gui.ui.work.saving import Saver, Snapshot

if TYPE_CHECKING:
    from kmeans_gui.document.saved.recovery import RecoveryCopy, Summary

KEEP_AFTER_MS = 700
RETRY_AFTER_MS = 20_000


class _Claim:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # never stale by age, only by the death of its process

    @cached_property
    def copy(self) -> RecoveryCopy:
        from kmeans_gui.document.saved.recovery import RecoveryCopy  # not while launching

        return RecoveryCopy(self._folder)

    def take(self) -> bool:
        return self.lock.isLocked() or self.lock.tryLock(0)

    def discard(self) -> None:
        self.copy.remove()
        self.lock.unlock()


class Recovery(QObject):
    """Every touch of the disk is on one thread of its own, in the order asked."""

    def __init__(self, window: QWidget, saver: Saver, errands: Errands) -> None:
        super().__init__(window)
        self._window, self._saver, self._errands = window, saver, errands
        place = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
        self._root = Path(place, "kmeans-magnets", "recovery")
        self._own = _Claim(self._root / os.urandom(8).hex())
        self._offered: _Claim | None = None
        self._restored: Plan | None = None  # from the copy offered, and not yet on screen
        self._wanted: Snapshot | None = None
        self._keeping: Future[None] | None = None
        self._is_stopped = False
        self._disk = ThreadPoolExecutor(1, "kmeans-recovery")
        self._timer = QTimer(self, singleShot=True, interval=KEEP_AFTER_MS)
        self._timer.timeout.connect(self._keep_up)
        saver.changed.connect(self._note_change)

    def look_for_copies(self) -> None:
        self._disk.submit(self._find)

    def stop(self, forgets: bool) -> None:
        """Unless it forgets, unsaved work is left to be offered back."""
        if self._is_stopped:
            return
        self._timer.stop()
        self._keep_up(forgets)
        self._is_stopped = True
        self._disk.submit(self._let_go)
        self._disk.shutdown(wait=False)

    def _note_change(self) -> None:
        if self._is_stopped:
            return
        frame = self._saver.own.frame
        if self._offered and frame and self._is_being_restored(frame.plan):
            # Only now is it safe for the copy to share the fate of this window's work.
            self._disk.submit(self._own.discard)
            self._own, self._offered, self._restored = self._offered, None, None
        is_idle = self._wanted is None and not self._saver.unsaved
        if not (is_idle or self._timer.isActive()):
            self._timer.start()

    def _is_being_restored(self, plan: Plan) -> bool:
        return self._restored is not None and plan.lineage is self._restored.lineage

    def _keep_up(self, forgets: bool = False) -> None:
        wanted = self._saver.own if self._saver.unsaved and not forgets else None
        if wanted and self._is_being_restored(wanted.plan):
            wanted = None  # the copy that it comes from is still there
        if self._keeping:
            self._keeping.cancel()
        self._wanted = wanted
        if wanted:
            self._keeping = self._disk.submit(self._keep, self._own, wanted)
        else:
            self._disk.submit(self._own.discard)

    def _keep(self, claim: _Claim, work: Snapshot) -> None:
        from kmeans_gui.document.saved.recovery import OWNER_ONLY_FOLDER

        def progress(_doing: str, _fraction: float | None) -> None:
            if not self._wanted or self._wanted.plan.lineage is not work.plan.lineage:
                raise Cancelled

        try:
            self._root.mkdir(OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
            if not claim.take():
                raise OSError
            claim.copy.keep(work.plan, work.moment, work.zoom, workshop_after(work.frame), progress)
        except (OSError, ValueError, MemoryError):
            post(self, self._warn, f"Save your work: no copy can be kept in {self._root}.")

    def _warn(self, text: str) -> None:
        self._timer.setInterval(RETRY_AFTER_MS)
        self._errands.notified.emit(text)

    def _let_go(self) -> None:
        for claim in filter(None, [self._own, self._offered]):
            claim.lock.unlock()

    def _find(self) -> None:
        """The newest copy that is nobody's."""
        with suppress(OSError):  # no folder yet
            folders = [each for each in self._root.iterdir() if each.is_dir()]
            for folder in sorted(folders, key=lambda each: -each.stat().st_mtime):
                claim = _Claim(folder)
                if not claim.take():
                    continue
                if claim.copy.exists:
                    self._offered = claim
                    post(self, self._offer, claim, claim.copy.summary())
                    return
                claim.discard()

    def _offer(self, claim: _Claim, summary: Summary) -> None:
        if self._is_stopped:
            return
        when = f"{summary.changed.day} {summary.changed:%B at %H:%M}"
        ask_about_work(
            self._window,
            f"Restore your work on {summary.title}?",
            f"The program stopped before it was saved. It was last changed on {when}.",
            ("Restore", partial(self._saver.confirm, partial(self._restore, claim))),
            partial(self._discard, claim),
            ("Not Now", claim.lock.unlock),
        )

    def _discard(self, claim: _Claim) -> None:
        self._disk.submit(claim.discard)
        self.look_for_copies()

    def _restore(self, claim: _Claim) -> None:
        def show(plan: Plan) -> None:
            self._restored = plan
            self._saver.show(plan)

        failure = "The work cannot be restored"
        self._errands.run("Restoring your work", failure, claim.copy.restored, show)
