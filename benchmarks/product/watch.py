"""Times what happens in a window, and the longest that its UI thread is held up meanwhile."""

import statistics
import time

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

LEFT = Qt.MouseButton.LeftButton


class Watch:
    def __init__(self, window):
        self.window = window
        self.stalls = {}
        self._doing = ""
        self._beat = time.perf_counter()
        self._heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_beat)
        self._heart.start()

    def timed(self, name, act, until=None):
        """Seconds from the act until all is computed and drawn."""
        self._doing = name
        self._beat = began = time.perf_counter()
        act()
        QApplication.processEvents()
        while self.window.busy or (until and not until()):
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        self._note_beat()
        return time.perf_counter() - began

    def median(self, name, act, rounds=7, until=None):
        return statistics.median(self.timed(name, act, until) for _ in range(rounds))

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        self.timed("rest", lambda: None, lambda: time.perf_counter() > end)

    def stop(self):
        self._heart.stop()

    def action(self, name):
        return self.window.findChild(QAction, name).trigger

    def control(self, name):
        widgets = self.window.findChildren(QWidget)
        return next(each for each in widgets if each.accessibleName() == name and each.isVisible())

    def mouse(self, kind, at, held=False):
        none, viewport = Qt.MouseButton.NoButton, self.window.stage.canvas.viewport()
        button = none if kind == QEvent.Type.MouseMove else LEFT
        buttons, keys = LEFT if held else none, Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, at, viewport.mapToGlobal(at), button, buttons, keys)
        QApplication.sendEvent(viewport, event)

    def _note_beat(self):
        before, self._beat = self._beat, time.perf_counter()
        self.stalls[self._doing] = max(self.stalls.get(self._doing, 0), self._beat - before)
