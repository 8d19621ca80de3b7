"""Takes the window through a lesson, and gives the user's own work back at the end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from kmeans_gui.document.document import History, Version
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import END
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player

if TYPE_CHECKING:
    from kmeans_gui.document.lessons import Lesson, Page


class Guide(QObject):
    changed = Signal()

    def __init__(self, live: LiveDocument, player: Player) -> None:
        super().__init__(live)
        self.lesson: Lesson | None = None
        self.number = 0
        self._live, self._player = live, player
        self._own_work = self._own_fallback = live.document.history
        self._own_frame: Frame | None = None  # keeps its table, in case the file changes or goes
        live.framed.connect(self._follow)

    @property
    def page(self) -> Page | None:
        return self.lesson.pages[self.number] if self.lesson else None

    @property
    def is_on_last_page(self) -> bool:
        return self.lesson is not None and self.number == len(self.lesson.pages) - 1

    def begin(self, lesson: Lesson) -> None:
        if self.lesson is None:
            self._own_work, self._own_fallback = self._live.history, self._live.document.fallback
            self._own_frame = self._own_frame or self._live.frame
        self.lesson, self.number = lesson, 0
        self.turn(0)

    def turn(self, by: int) -> None:
        """A spare press on the last page only ends its play, so a clicker cannot leave."""
        if by > 0 and self.is_on_last_page and self._player.is_playing and self.page:
            self._player.go(self.page.cursor.moment or END)
        if self.lesson is None or not 0 <= self.number + by < len(self.lesson.pages):
            return
        self.number += by
        page = self.lesson.pages[self.number]
        play_from = page.play_from if by >= 0 else None
        self._player.pause()
        self._live.restore(History(Version(page.plan, play_from or page.cursor)))
        if play_from:
            self._player.play(page.cursor.moment or END)
        self.changed.emit()

    def leave(self) -> None:
        if self.lesson:
            self.lesson = None
            self._player.pause()
            self._live.return_to(self._own_work, self._own_fallback)
            self.changed.emit()

    def _follow(self, frame: Frame) -> None:
        if self._live.is_computing:
            return
        if self.lesson and frame.plan.lineage is self._own_fallback.present.plan.lineage:
            self.leave()  # its first page was cancelled, or failed
        elif not self.lesson:
            self._own_frame = None
