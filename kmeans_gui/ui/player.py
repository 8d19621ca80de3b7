"""Plays a run: presses Step each time the last step has been seen."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import BEGINNING, END, Moment
from kmeans_gui.ui.live import LiveDocument

SPEEDS = (0.25, 0.35, 0.5, 0.7, 1, 1.5, 2.5, 5, 12)
GLIDE_MS = 480
DWELL_MS = {"place": 380, "jump": 900, "move": 560, "assign": 560}
START_MS = 3000  # the most that placing all the magnets takes
RECHECK_MS = 15


class Player(QObject):
    changed = Signal()

    def __init__(self, live: LiveDocument, animate: bool, is_drawing: Callable[[], bool]) -> None:
        super().__init__(live)
        self.is_playing = False
        self.notch = SPEEDS.index(1)
        self._live, self._animate, self._is_drawing = live, animate, is_drawing
        self._until = END
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        live.framed.connect(self._dwell)
        live.failed.connect(self.pause)

    @property
    def glide_ms(self) -> int:
        return round(GLIDE_MS / SPEEDS[self.notch]) if self._animate else 0

    def set_notch(self, notch: int) -> None:
        self.notch = min(max(notch, 0), len(SPEEDS) - 1)
        self.changed.emit()

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        frame = self._live.frame
        if frame and frame.coming is None and not self._live.is_computing:
            self._live.go(BEGINNING)
        self.play()

    def play(self, until: Moment = END) -> None:
        self.is_playing, self._until = True, until
        self._advance()
        self.changed.emit()

    def press(self, way: int) -> None:
        self.pause()
        self._live.press(way)

    def go(self, moment: Moment) -> None:
        self.pause()
        self._live.go(moment)

    def pause(self) -> None:
        self._timer.stop()
        if self.is_playing:
            self.is_playing = False
            self.changed.emit()

    def _is_over(self, frame: Frame) -> bool:
        return frame.coming is None or frame.coming > self._until

    def _dwell(self, frame: Frame) -> None:
        if not self.is_playing or self._live.is_computing:
            return
        if self._is_over(frame):
            self.pause()
            return
        dwell = DWELL_MS[frame.moment.kind]
        if frame.coming_kind == "place":
            dwell = min(dwell, START_MS // max(1, *(run.k for run in frame.runs)))
        self._timer.start(round(dwell / SPEEDS[self.notch]) if self._animate else 0)

    def _advance(self) -> None:
        frame = self._live.frame
        if frame is None or self._live.is_computing:
            return  # its frame will start the timer
        if self._is_drawing():
            self._timer.start(RECHECK_MS)
        elif self._is_over(frame):
            self.pause()
        else:
            self._live.press(1)
