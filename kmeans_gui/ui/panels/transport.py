"""Back, Step, Run and Finish, the speed, and the timeline."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from kmeans_gui.document.moment import BEGINNING
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.timeline import TimelineSlider
from kmeans_gui.ui.player import SPEEDS, Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import action_button, column, label, row, slider

STEP_NAMES = {
    "place": "Place a magnet",
    "assign": "Assign points",
    "move": "Move magnets",
    "jump": "Jump a magnet",
    None: "Finished",
}
ROOMY = 560
LEAST_FOR_SPEED = 440


class Transport(QFrame):
    def __init__(
        self,
        live: LiveDocument,
        commands: Commands,
        player: Player,
        guide: Guide,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._live, self._player, self._guide = live, player, guide
        self._back = action_button(commands["back"], "Back")
        self._step = action_button(commands["step"], "Step", "primary")
        self._run = action_button(commands["run"], "Run")
        self._finish = action_button(commands["finish"], "Finish")
        self._refine = action_button(commands["refine"], "Refine")
        self._refine.setToolTip("Look for a lower cost by letting magnets jump (F)")
        self._step.setFixedWidth(132)
        for each in (self._back, self._run, self._finish, self._refine):
            each.setFixedWidth(68)
        self._speed = slider("Speed", len(SPEEDS) - 1)
        self._speed.setMaximumWidth(120)
        self._speed.setValue(player.notch)
        self._speed.valueChanged.connect(player.set_notch)
        self._speed_title = label("Speed", "muted")

        buttons = (self._back, self._step, self._run, self._finish, self._refine)
        top = row(*buttons, None, self._speed_title, self._speed)
        top.setStretchFactor(self._speed, 20)
        timeline = TimelineSlider(live, player, preferences)
        self.setLayout(column(top, timeline, gap=6, margins=(12, 10, 12, 4)))
        self._refine.hide()
        for signal in (live.framed, player.changed, guide.changed):
            signal.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._speed_title.setVisible(self.width() >= ROOMY)
        self._speed.setVisible(self.width() >= LEAST_FOR_SPEED)  # the Run menu has it too

    def _show(self) -> None:
        frame, guide = self._live.frame, self._guide
        self._speed.setValue(self._player.notch)
        self._speed.setToolTip(f"Speed ×{SPEEDS[self._player.notch]:g}")
        if frame is None:
            return
        has_next, has_past = frame.coming is not None, frame.moment != BEGINNING
        step = STEP_NAMES[frame.coming_kind] if has_next or has_past else "Step"
        if guide.lesson:
            step = "The end" if guide.is_on_last_page else "Next page"
        self._step.setText(step)
        self._step.setEnabled(not guide.is_on_last_page if guide.lesson else has_next)
        self._back.setEnabled(guide.number > 0 if guide.lesson else has_past)
        idle = "Replay" if has_past and not has_next else "Run"
        self._run.setText("Pause" if self._player.is_playing else idle)
        self._run.setEnabled(has_next or has_past)
        offers_refining = frame.run.can_refine and not has_next
        self._finish.setEnabled(has_next)
        self._finish.setVisible(not offers_refining)
        self._refine.setVisible(offers_refining)
