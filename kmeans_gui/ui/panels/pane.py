"""One run's plot. Beside others it has a caption, and an outline when it is the active one."""

from PySide6.QtWidgets import QFrame

from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.canvas.gestures import Gestures
from kmeans_gui.ui.canvas.plot import Canvas
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Line, column, holding, restyle


class Pane(QFrame):
    def __init__(self, index: int, hand: Hand, preferences: Preferences) -> None:
        super().__init__()
        self.canvas = Canvas(preferences)
        self.gestures = Gestures(self.canvas, hand, index)
        self._index = index
        self._title, self._cost = Line("section"), Line("muted")
        self._caption = holding(column(self._title, self._cost, gap=1, margins=(8, 6, 0, 0)))
        layout = column(self._caption, self.canvas, gap=2, margins=(3, 0, 6, 3))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._caption.hide()

    def show_run(self, frame: Frame, glide_ms: int, same_rows: bool) -> None:
        run, curve = frame.runs[self._index], frame.chart.curves[self._index]
        is_alone = len(frame.runs) == 1
        self._caption.setVisible(not is_alone)
        restyle(self, "role", "" if is_alone else "card")
        restyle(self, "selected", not is_alone and self._index == frame.plan.active)
        self._title.setText(curve.label)
        stop = run.entry.step.stop if run.entry else None
        facts = filter(None, [curve.outcome, stop if stop != "limit" else None])
        self._cost.setText(run.problem or " · ".join(facts))
        self.canvas.setAccessibleDescription(run.narration.text)
        self.canvas.show_scene(run.scene, glide_ms, same_rows)

    def stop(self) -> None:
        self.canvas.stop()
        self.gestures.lane.cancel()
