"""The middle of the window: what has just happened, over one plot for each run."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QToolButton

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.canvas.plot import Canvas
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.curtain import Curtain
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.matrix import MatrixPanel
from kmeans_gui.ui.panels.pane import Pane
from kmeans_gui.ui.panels.picture import PicturePanel
from kmeans_gui.ui.panels.viewbar import ViewBar
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import icon
from kmeans_gui.ui.widgets import Line, column, holding, label, named, restyle, row, tip

LONGEST_NARRATION = "Some points changed sides. " * 6
MOST_AT_ONCE = 1000  # magnets in plots side by side; more take too long to paint in one go
ROOMY = 455  # pixels, for the heading and the tools in one line
LEAST_FOR_AXES = 290  # pixels; smaller plots side by side give all their room to the points


class Stage(QFrame):
    def __init__(
        self, live: LiveDocument, hand: Hand, player: Player, preferences: Preferences
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.panes: list[Pane] = []
        self.curtain = Curtain(self)
        self._is_crowded = False
        self._live, self._hand, self._player, self._preferences = live, hand, player, preferences
        self._dataset: Dataset | None = None
        self._heading, self._text = Line("heading"), label(role="narration", wraps=True)
        self._heading.setText("Opening…")
        self._text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tool_row = row(gap=2)
        self._tools = holding(self._tool_row)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._plots = holding(self._grid)
        self._arrange(1)

        self._top = top = row(self._heading, self._tools, gap=2)
        top.setAlignment(self._tools, Qt.AlignmentFlag.AlignRight)
        top.setStretch(0, 1)
        views = row(self._plots, MatrixPanel(live, preferences), PicturePanel(live), gap=0)
        for index in range(views.count()):
            views.setStretch(index, 1)
        words = column(top, self._text, gap=2, margins=(16, 9, 8, 2))
        layout = column(words, views, ViewBar(live, preferences), gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        live.staged.connect(self._show)
        preferences.changed.connect(self._restyle)

    @property
    def canvas(self) -> Canvas:
        return self.panes[min(self._live.plan.active, len(self.panes) - 1)].canvas

    @property
    def is_drawing(self) -> bool:
        return any(pane.canvas.is_busy for pane in self.panes)

    def add_tool(self, action: QAction, picture: str) -> None:
        tool = named(QToolButton(), action.toolTip(), "tool")
        action.setIcon(icon(picture))
        action.setIconVisibleInMenu(False)
        tool.setDefaultAction(action)
        tool.setIconSize(tool.iconSize() * 1.125)
        tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tool_row.addWidget(tool)

    def reset_view(self) -> None:
        for pane in self.panes:
            pane.canvas.look(None)

    def stop(self) -> None:
        for pane in self.panes:
            pane.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._top.setDirection(ways.LeftToRight if self.width() >= ROOMY else ways.BottomToTop)
        self._reserve_text()
        self._fit_axes()

    def _fit_axes(self) -> None:
        count = len(self.panes)
        across = _across(count)
        room = min(self._plots.width() / across, self._plots.height() * across / count)
        for pane in self.panes:
            pane.canvas.show_axes(count == 1 or room >= LEAST_FOR_AXES * self._preferences.size)

    def _link(self, leader: Canvas, view: View | None) -> None:
        """Plots with the same axes zoom and pan together."""
        self._paint_in_turns()
        for pane in self.panes:
            shown = pane.canvas.shown
            if shown and leader.shown and shown.projection.axes == leader.shown.projection.axes:
                pane.canvas.look(view)

    def _paint_in_turns(self) -> None:
        if self._is_crowded:
            self.curtain.hold(self.panes[1:], ms=1)

    def _arrange(self, count: int) -> None:
        while len(self.panes) > count:
            pane = self.panes.pop()
            pane.stop()
            pane.hide()
            self._grid.removeWidget(pane)
            pane.deleteLater()
        while len(self.panes) < count:
            pane = Pane(len(self.panes), self._hand, self._preferences)
            pane.canvas.view_changed.connect(partial(self._link, pane.canvas))
            self.panes.append(pane)
        across = _across(count)
        for index, pane in enumerate(self.panes):
            self._grid.addWidget(pane, *divmod(index, across))
        for line in range(3):
            self._grid.setColumnStretch(line, line < across)
            self._grid.setRowStretch(line, across * line < count)
        self._grid.setContentsMargins(*[2, 0, 8, 2] if count == 1 else [8, 4, 8, 8])
        self.reset_view()

    def _show(self, frame: Frame) -> None:
        if len(frame.runs) != len(self.panes):
            self._arrange(len(frame.runs))
        narration = frame.run.narration
        self._heading.setText(narration.heading)
        self._text.setText(narration.text)
        self._text.setToolTip(tip(frame.run.problem or ""))
        restyle(self._text, "problem", frame.run.problem is not None)
        if frame.matrix and self.canvas.hasFocus():
            self.setFocus()  # or Qt would hand it to the next control
        self._plots.setVisible(frame.matrix is None)
        before, self._dataset = self._dataset, frame.dataset
        same_rows = before is frame.dataset or bool(
            before
            and before.table is frame.dataset.table
            and np.array_equal(before.kept, frame.dataset.kept)
        )
        self._fit_axes()
        magnets = sum(len(run.scene.magnets) for run in frame.runs)
        self._is_crowded = len(frame.runs) > 1 and magnets > MOST_AT_ONCE
        self._paint_in_turns()
        is_still = self._live.follows_hand or self._preferences.reduces_motion or self._is_crowded
        for pane in self.panes:
            pane.show_run(frame, 0 if is_still else self._player.glide_ms, same_rows)

    def _restyle(self) -> None:
        self._paint_in_turns()
        self._tools.setVisible(not self._preferences.is_presenting)
        self._reserve_text()

    def _reserve_text(self) -> None:
        """Room for the longest narration, so that the plot does not jump from step to step."""
        self._text.ensurePolished()
        metrics = self._text.fontMetrics()
        lines = -(-metrics.horizontalAdvance(LONGEST_NARRATION) // max(self.width() - 50, 100))
        self._text.setFixedHeight(max(2, lines) * metrics.lineSpacing() + 4)


def _across(count: int) -> int:
    return 2 if count == 4 else count
