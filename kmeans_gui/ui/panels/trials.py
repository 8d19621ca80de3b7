"""The final costs of a hundred seeds of each start. Clicking one replays it."""

from collections.abc import Hashable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from engine.starts import STARTS
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import PLACED, Cursor
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.ticks import round_ticks
from kmeans_gui.document.trials import NEAR_BEST, Trial, comparable, trials
from kmeans_gui.progress import Progress
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import faded, font

ROW, TITLE, INSET, REACH = 52, 17, 7, 10


class TrialsPanel(QWidget):
    started = Signal()

    def __init__(self, live: LiveDocument, player: Player, preferences: Preferences) -> None:
        super().__init__()
        self._found: list[Trial] = []
        self.lane = Lane(self)
        self._live, self._player, self._preferences = live, player, preferences
        self._question: Hashable = None
        self._pointed: Trial | None = None
        self._status = ""
        self._repainting = QTimer(self, interval=100)
        self._repainting.timeout.connect(self._refresh)
        self.setAccessibleName("Final cost of each start. Ctrl and an arrow key picks one.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedHeight(ROW * len(STARTS) + 44)
        self.setMouseTracking(True)
        self.hide()
        self.lane.progressed.connect(self._note_progress)
        live.framed.connect(self._drop_if_outdated)

    @property
    def is_busy(self) -> bool:
        return self.lane.is_busy

    @property
    def result(self) -> list[Trial]:
        """The trials so far, which a job may be adding to."""
        return list(self._found)

    def stop(self) -> None:
        self.lane.cancel()

    def cancel(self) -> None:
        self.stop()
        self._refresh()

    def start(self) -> None:
        if (frame := self._live.frame) is None:
            return
        found: list[Trial] = []
        self._found, self._question, self._pointed = found, _question(frame), None

        def work(progress: Progress) -> None:
            for trial in trials(frame.dataset, comparable(frame.run.settings), progress):
                found.append(trial)

        self.lane.submit(work, lambda _: self._refresh())
        self._status = "Trying starts…"
        self._repainting.start()
        self.show()
        self.started.emit()

    def places(self) -> tuple[list[Trial], np.ndarray]:
        """The trials so far, and the pixel of each."""
        shown = self.result
        rows = np.array([list(STARTS).index(trial.start) for trial in shown])
        shake = np.array([trial.seed * 0.618034 % 1 for trial in shown])
        across = self._across(np.array([trial.cost for trial in shown]), shown)
        return shown, np.column_stack([across, rows * ROW + TITLE + 9 + shake * (ROW - TITLE - 14)])

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (shown, places) = self._preferences.theme, self.places()
        settings, bottom = self._live.plan.recipe.settings, ROW * len(STARTS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_rows(painter, shown)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(theme.accent, 110))
            for x, y in places.tolist():
                painter.drawEllipse(QPointF(x, y), 2.8, 2.8)
            painter.setPen(QPen(QColor(theme.text), 1.5))
            for trial, (x, y) in zip(shown, places.tolist(), strict=True):
                if trial == self._pointed or (trial.start, trial.seed) == (
                    settings.init,
                    settings.seed,
                ):
                    painter.drawEllipse(QPointF(x, y), 5, 5)
            text = self._status if self.lane.is_busy else "Final costs. Click one to replay it."
            if trial_ := self._pointed:
                text = f"Seed {trial_.seed} ends at {readable(trial_.cost, 4)}"
            painter.setFont(font(12))
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, bottom + 22, self.width(), 20), text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shown, places = self.places()
        gaps = np.hypot(*(places - event.position().toTuple()).T)
        self._pointed = shown[gaps.argmin()] if shown and gaps.min() <= REACH else None
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._pointed else Qt.CursorShape.ArrowCursor
        )
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._replay()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by_cost = sorted(self.result, key=lambda trial: trial.cost)
        ways = {Qt.Key.Key_Right: 1, Qt.Key.Key_Left: -1}
        if by_cost and (way := ways.get(Qt.Key(event.key()))):
            index = by_cost.index(self._pointed) + way if self._pointed else min(way, 0)
            self._pointed = by_cost[index % len(by_cost)]
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._replay()
        else:
            event.ignore()

    def _paint_rows(self, painter: QPainter, shown: list[Trial]) -> None:
        theme = self._preferences.theme
        best = min((trial.cost for trial in shown), default=0)
        for index, start in enumerate(STARTS.values()):
            line = QRectF(0, index * ROW + 3, self.width(), TITLE)
            costs = [trial.cost for trial in shown if trial.start == start.name]
            painter.fillRect(
                QRectF(0, line.bottom(), self.width(), ROW - TITLE - 3), QColor(theme.window)
            )
            painter.setFont(font(12))
            painter.setPen(QColor(theme.text))
            painter.drawText(line, start.title)
            painter.setPen(QColor(theme.muted))
            wins = sum(cost <= best * NEAR_BEST for cost in costs)
            if costs:
                painter.drawText(line, Qt.AlignmentFlag.AlignRight, f"{wins} of {len(costs)} best")
        painter.setFont(font(11))
        low, high = _span(shown)
        for value, text in round_ticks(low, high, 4) if shown else []:
            width = painter.fontMetrics().horizontalAdvance(text)
            x = float(self._across(np.array(value), shown)) - width / 2
            painter.drawText(
                QPointF(min(max(x, 0), self.width() - width), ROW * len(STARTS) + 14), text
            )

    def _across(self, costs: np.ndarray, shown: list[Trial]) -> np.ndarray:
        low, high = _span(shown)
        return np.asarray(INSET + (costs - low) / (high - low) * (self.width() - 2 * INSET))

    def _replay(self) -> None:
        if trial := self._pointed:
            k = self._live.frame.run.settings.k if self._live.frame else 1
            plan = self._live.plan.with_settings(
                init=trial.start, seed=trial.seed, k=k, refine=False
            )
            self._live.change("replaying a start", plan, Cursor(PLACED))
            self._player.play()

    def _note_progress(self, doing: str, fraction: float | None) -> None:
        self._status = f"{doing}…" if fraction is None else f"{doing}… {fraction:.0%}"

    def _refresh(self) -> None:
        if not self.lane.is_busy:
            self._repainting.stop()
        self.update()

    def _drop_if_outdated(self, frame: Frame) -> None:
        if self._question and self._question != _question(frame):
            self.lane.cancel()
            self._found, self._question = [], None
            self.hide()
        self.update()


def _question(frame: Frame) -> Hashable:
    return frame.dataset, comparable(frame.run.settings)


def _span(shown: list[Trial]) -> tuple[float, float]:
    costs = [trial.cost for trial in shown] or [0.0]
    margin = max((max(costs) - min(costs)) * 0.03, max(costs) * 0.002) or 1
    return min(costs) - margin, max(costs) + margin
