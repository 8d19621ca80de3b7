"""The bottom line: what the hand can do, or what is being computed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.widgets import Gauge, Line, button

NOTICE_MS = 4000


class StatusLine(QStatusBar):
    def __init__(self, live: LiveDocument, hand: Hand) -> None:
        super().__init__(sizeGripEnabled=False)
        self._live, self._hand = live, hand
        self._text = Line("muted")
        self._text.setContentsMargins(12, 4, 8, 4)
        self._bar = Gauge()
        self._bar.setFixedWidth(160)
        self._cancel = button("Cancel", live.cancel, "link")
        self.addWidget(self._text, 1)
        self.addPermanentWidget(self._bar)
        self.addPermanentWidget(self._cancel)
        self.setContentsMargins(0, 0, 10, 0)
        self._notice = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._notice.timeout.connect(self._rest)
        for signal in (live.framed, live.failed, hand.changed):
            signal.connect(self._rest)
        live.progressed.connect(self._work)
        self._plan = live.plan
        live.requested.connect(self._note_lost_names)
        hand.refused.connect(self.notify)
        self._rest()

    def notify(self, text: str) -> None:
        self._text.setText(text)
        self._notice.start()

    def _note_lost_names(self) -> None:
        before, self._plan = self._plan, self._live.plan
        is_same_place = (before.source, before.active) == (self._plan.source, self._plan.active)
        is_new_run = before.recipe.settings != self._plan.recipe.settings
        if is_same_place and is_new_run and before.recipe.keys and not self._plan.recipe.keys:
            self.notify("The names and colours belonged to the last run. Undo brings it back.")

    def _rest(self) -> None:
        if not (self._notice.isActive() and self._bar.isHidden()):
            self._text.setText(self._hand.hint)
        self._bar.hide()
        self._cancel.hide()

    def _work(self, doing: str, fraction: float | None) -> None:
        self._text.setText(f"{doing}…")
        self._bar.show_fraction(fraction)
        self._bar.show()
        self._cancel.show()
