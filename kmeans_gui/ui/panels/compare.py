"""Ways to set runs against each other: pinning, side by side, and many starts."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.trials import TrialsPanel
from kmeans_gui.ui.widgets import Choice, action_button, column, label, row, scrolling

LAID_OUT_MS = 50


class ComparePanel(QWidget):
    def __init__(self, live: LiveDocument, commands: Commands, trials: TrialsPanel) -> None:
        super().__init__()
        self._live = live
        self._count = Choice({"1": "One", "2": "Two", "4": "Four"}, across=True)
        self._count.chosen.connect(lambda count: commands[f"runs:{count}"].trigger())
        self._hint = label("Click a plot to change its settings.", "muted", wraps=True)
        pin = action_button(commands["pin"], "Pin this run")
        many = action_button(commands["trials"], "Try 100 starts")
        study = action_button(commands["study"], "The classic study", "link")
        study.setToolTip(
            "Random and farthest-first starts, under Euclidean and Manhattan, for 20 iterations"
        )
        for each, name in ((pin, "pin"), (many, "trials")):
            each.setEnabled(commands[name].isEnabled())
            commands[name].enabledChanged.connect(each.setEnabled)
        heading = row(label("Side by side", "section"), None, study)
        parts = heading, self._count, self._hint, 4, row(pin, many), trials, None
        self._area = scrolling(column(*parts, gap=5, margins=(14, 10, 12, 8)))
        self.setLayout(column(self._area))
        live.requested.connect(self._show)
        self._trials = trials
        trials.started.connect(lambda: QTimer.singleShot(LAID_OUT_MS, self, self._reveal))
        self._show()

    def _reveal(self) -> None:
        self._area.ensureWidgetVisible(self._trials, 0, 0)

    def _show(self) -> None:
        count = len(self._live.plan.recipes)
        self._count.show_value(str(count))
        self._hint.setVisible(count > 1)
