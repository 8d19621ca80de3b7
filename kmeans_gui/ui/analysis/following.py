"""A panel about the clusters on screen, which catches up whenever they come to rest."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGraphicsOpacityEffect, QWidget

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.data.spark.sample import sample_words
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.moment import END
from kmeans_gui.progress import Progress
from kmeans_gui.ui.analysis.panel import AnalysisPanel
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import button, column, holding, label, row

REST_MS = 150
OUTDATED_OPACITY = 0.35


class FollowingPanel(AnalysisPanel):
    """An outdated picture stays, faded, until the next is ready, so stepping does not flash."""

    def __init__(
        self, live: LiveDocument, preferences: Preferences, body: QWidget, promise: str
    ) -> None:
        super().__init__(live, preferences)
        self._body, self._promise = body, promise
        self._clustering: Clustering | None = None
        self._drawn: tuple[object, ...] = ()
        self._player = live.findChild(Player)
        if self._player:
            self._player.changed.connect(self._refresh)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._start)
        self._fade = QGraphicsOpacityEffect(body, opacity=OUTDATED_OPACITY)
        body.setGraphicsEffect(self._fade)

        self._message = label(role="muted", wraps=True)
        self._finish = button("Finish the run", self._finish_run, "link")
        self._again = button("Try again", self._retry, "link")
        notice = row(self._message, self._finish, self._again, margins=(14, 8, 12, 0))
        notice.setStretch(0, 1)
        self._notice, self._filler = holding(notice), QWidget()
        self._working.setContentsMargins(14, 2, 12, 4)
        layout = column(self._notice, body, self._filler, self._working, gap=0)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self._rest.isActive()

    def _analyse(self, clustering: Clustering, progress: Progress) -> Iterable[object]:
        """Runs on the lane."""
        raise NotImplementedError

    def _is_wanted(self) -> bool:
        """Whether `result` lacks anything."""
        return self.result is None

    def _fill(self, legend: Legend) -> None:
        raise NotImplementedError

    def _review(self) -> None:
        frame = self._live.frame
        now, before = Clustering.of(frame) if frame else None, self._clustering
        if not (now and now.is_same(before)):
            self._halt()
            self._clustering, self.result, self._problem = now, None, ""
            if not (now and before and now.dataset is before.dataset):
                self._drawn = ()
        if self._player and self._player.is_playing:
            self._halt()
        elif now and self._is_wanted() and self._may_work() and not self._rest.isActive():
            self._rest.start()

    def _start(self) -> None:
        is_held = (
            self._live.follows_hand and QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        )
        if self._clustering and not (is_held or self._live.is_computing):
            self._begin("Working", partial(self._analyse, self._clustering))
        self._refresh()

    def _halt(self) -> None:
        super()._halt()
        self._rest.stop()

    def _draw(self) -> None:
        frame, clustering = self._live.frame, self._clustering
        if self.result and frame:
            shown = self.result, frame.run.scene.legend, self._preferences.theme
            if shown != self._drawn:
                self._drawn = shown
                self._fill(frame.run.scene.legend)
        self._body.setVisible(bool(self._drawn))
        self._body.setEnabled(self.result is not None)
        self._fade.setEnabled(self.result is None)
        self._filler.setVisible(not self._drawn)

        is_playing = bool(self._player and self._player.is_playing)
        can_finish = bool(frame and frame.run.coming) and not (clustering and clustering.is_final)
        text = self._problem
        if clustering is None:
            text = (frame and frame.run.problem) or self._promise
        elif can_finish and not text:
            text = (
                "Waiting for the run to pause." if is_playing else "The magnets are still moving."
            )
        if clustering and not self._problem and (words := sample_words(clustering.dataset)):
            text = f"From {words}. {text}".strip()
        self._message.setText(text)
        self._notice.setVisible(bool(text))
        self._finish.setVisible(can_finish and not self._problem)
        self._again.setVisible(bool(self._problem))

    def _finish_run(self) -> None:
        if self._player:
            self._player.pause()
        self._live.go(END)

    def _retry(self) -> None:
        self._problem = ""
        self._refresh()
