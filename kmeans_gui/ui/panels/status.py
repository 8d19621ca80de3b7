"""The bottom line: what the hand can do, or what is being computed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from kmeans_gui.data.wording import listed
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
        live.requested.connect(self._note_losses)
        hand.refused.connect(self.notify)
        self._rest()

    def notify(self, text: str) -> None:
        self._text.setText(text)
        self._notice.start()

    def _note_losses(self) -> None:
        before, now = self._plan, self._live.plan
        self._plan, is_same_data = now, before.source == now.source
        if before.lineage is not now.lineage or before.active != now.active:
            return
        is_same_method = before.recipe.settings == now.recipe.settings
        if is_same_data and is_same_method and before.preparation == now.preparation:
            return
        kinds = {
            "names and colours": before.recipe.keys and not now.recipe.keys,
            "edits by hand": before.recipe.edits and not now.recipe.edits,
            "pinned runs": before.pins and not now.pins and not is_same_data,
        }
        if lost := [kind for kind, is_lost in kinds.items() if is_lost]:
            owner = "run" if is_same_data else "points"
            self.notify(f"The {listed(lost)} belonged to the last {owner}. Undo brings them back.")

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
