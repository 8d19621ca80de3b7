"""The middle of the window: what has just happened, over one plot for each run."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QCursor, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton

from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.canvas.gestures import Gestures
from kmeans_gui.ui.canvas.plot import Canvas
from kmeans_gui.ui.canvas.view import View
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import icon
from kmeans_gui.ui.widgets import Line, column, holding, label, named, restyle, row, tip

NUDGE = 12
PAN = 60
LONGEST_NARRATION = 160  # characters


class Pane(QFrame):
    """One run's plot. Beside others it has a caption, and an outline when it is the active one."""

    def __init__(self, index: int, hand: Hand, preferences: Preferences) -> None:
        super().__init__()
        self.canvas = Canvas(preferences)
        self.gestures = Gestures(self.canvas, hand, index)
        self._title, self._cost = Line("section"), Line("muted")
        self._caption = holding(column(self._title, self._cost, gap=1, margins=(10, 6, 6, 0)))
        layout = column(self._caption, self.canvas, gap=2, margins=(3, 0, 6, 3))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._caption.hide()

    def show_run(self, frame: Frame, index: int, glide_ms: int) -> None:
        run, curve, is_alone = frame.runs[index], frame.chart.curves[index], len(frame.runs) == 1
        self._caption.setVisible(not is_alone)
        restyle(self, "role", "" if is_alone else "card")
        restyle(self, "selected", not is_alone and index == frame.plan.active)
        self._title.setText(curve.label)
        stop = run.entry.step.stop if run.entry else None
        facts = [curve.outcome, stop if stop != "limit" else None]
        self._cost.setText(run.problem or " · ".join(filter(None, facts)))
        self.canvas.setAccessibleDescription(run.narration.text)
        self.canvas.show_scene(run.scene, glide_ms)


class Stage(QFrame):
    def __init__(
        self, live: LiveDocument, hand: Hand, player: Player, preferences: Preferences
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.panes: list[Pane] = []
        self._live, self._hand, self._player, self._preferences = live, hand, player, preferences
        self._heading, self._text = Line("heading"), label(role="narration", wraps=True)
        self._heading.setText("Opening…")
        self._text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._tool_row = row(gap=2)
        self._tools = holding(self._tool_row)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._arrange(1)
        top = row(self._heading, self._tools)
        top.setStretch(0, 1)
        layout = column(column(top, self._text, gap=2, margins=(16, 9, 8, 2)), self._grid, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        live.framed.connect(self._show)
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

    def zoom(self, factor: float) -> None:
        self.canvas.zoom(factor)

    def pan(self, way: QPointF) -> None:
        self.canvas.pan(way * -PAN)

    def reset_view(self) -> None:
        for pane in self.panes:
            pane.canvas.look(None)

    def select_next(self) -> None:
        canvas = self.canvas
        if canvas.shown and (count := len(canvas.shown.magnets)):
            canvas.selected = 0 if canvas.selected is None else (canvas.selected + 1) % count
            canvas.redraw()

    def add_magnet(self) -> None:
        """Under the pointer, or else in the middle, from where it can be nudged."""
        canvas, at = self.canvas, self._pointer()
        if not canvas.view.area.contains(at):
            at = canvas.view.area.center()
        if canvas.shown:
            self._hand.add(canvas.view.place(at))
            canvas.selected = len(canvas.shown.magnets)

    def remove_selected(self) -> None:
        canvas = self.canvas
        magnet = canvas.magnet_at(self._pointer()) if canvas.selected is None else canvas.selected
        canvas.selected = None
        if magnet is None:
            self._hand.refused.emit("Click a magnet first, or press M to select one.")
        else:
            self._hand.remove(magnet)

    def nudge(self, way: QPointF) -> None:
        canvas, frame = self.canvas, self._live.settled_frame
        if canvas.selected is None:
            self.select_next()
        if frame and canvas.selected is not None and canvas.selected < len(frame.run.scene.magnets):
            at = canvas.view.pixel(frame.run.scene.magnets[canvas.selected])
            self._hand.begin_drag(canvas.selected)(canvas.view.place(at + way * NUDGE))

    def stop(self) -> None:
        for pane in self.panes:
            pane.canvas.stop()
            pane.gestures.lane.cancel()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reserve_text()

    def _pointer(self) -> QPointF:
        return QPointF(self.canvas.viewport().mapFromGlobal(QCursor.pos()))

    def _link(self, leader: Canvas, view: View | None) -> None:
        """Plots with the same axes zoom and pan together."""
        for pane in self.panes:
            shown = pane.canvas.shown
            if shown and leader.shown and shown.projection.axes == leader.shown.projection.axes:
                pane.canvas.look(view)

    def _arrange(self, count: int) -> None:
        while len(self.panes) > count:
            pane = self.panes.pop()
            pane.canvas.stop()
            pane.hide()
            self._grid.removeWidget(pane)
            pane.deleteLater()
        while len(self.panes) < count:
            pane = Pane(len(self.panes), self._hand, self._preferences)
            pane.canvas.view_changed.connect(partial(self._link, pane.canvas))
            self.panes.append(pane)
        for index, pane in enumerate(self.panes):
            self._grid.addWidget(pane, *divmod(index, 2))
        for line in (0, 1):
            self._grid.setColumnStretch(line, line < count)
            self._grid.setRowStretch(line, 2 * line < count)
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
        is_still = self._live.follows_hand or self._preferences.reduces_motion
        for index, pane in enumerate(self.panes):
            pane.show_run(frame, index, 0 if is_still else self._player.glide_ms)

    def _restyle(self) -> None:
        self._tools.setVisible(not self._preferences.is_presenting)
        self._reserve_text()

    def _reserve_text(self) -> None:
        """Room for the longest narration, so that the plot does not jump from step to step."""
        self._text.ensurePolished()
        metrics = self._text.fontMetrics()
        longest = LONGEST_NARRATION * metrics.horizontalAdvance("some points changed") / 19
        lines = max(2, -int(-longest // max(self.width() - 60, 100)))
        self._text.setFixedHeight(lines * metrics.lineSpacing() + 4)
