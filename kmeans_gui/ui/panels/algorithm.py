"""The method in a few lines, with the current one lit."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from kmeans_gui.document.method import method_of
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.widgets import column, label, restyle, row, scrolling


class AlgorithmPanel(QWidget):
    def __init__(self, live: LiveDocument) -> None:
        super().__init__()
        self._live = live
        self._lines: dict[str, QLabel] = {}
        self._list = column(gap=0)
        self._metric = label(role="section")
        self._distance, self._cost = label(role="formula"), label(role="formula")
        key = label("p is a point, m its magnet, and i a column.", "muted", wraps=True)
        for each in (self._metric, key):
            each.setIndent(8)
        parts = self._list, 6, self._metric, self._distance, self._cost, key, None
        self.setLayout(column(scrolling(column(*parts, gap=3, margins=(8, 8, 8, 8)))))
        live.framed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if (frame := self._live.frame) is None or not self.isVisible():
            return
        method = method_of(frame.run)
        for number, (kind, text) in enumerate(method.lines.items(), 1):
            if kind not in self._lines:
                self._lines[kind] = label(role="line", wraps=True)
                count = label(f"{number}.", "muted")
                count.setContentsMargins(8, 5, 0, 0)
                line = row(count, self._lines[kind], gap=2)
                line.setAlignment(count, Qt.AlignmentFlag.AlignTop)
                line.setStretch(1, 1)
                self._list.addLayout(line)
            self._lines[kind].setText(text)
            restyle(self._lines[kind], "lit", kind == method.lit)
        self._metric.setText(f"{frame.run.scene.metric.title} distance")
        self._distance.setText(method.distance)
        self._cost.setText(method.cost)
