"""The cost at each iteration, for the runs on screen and those that are pinned."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from kmeans_gui.data.projection import Axis
from kmeans_gui.document.chart import Chart, Curve
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.ticks import Ticks, round_ticks
from kmeans_gui.ui.canvas.axes import QuietPlot
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import Theme, font
from kmeans_gui.ui.widgets import (
    Line,
    Swatch,
    button,
    column,
    emptied,
    holding,
    label,
    row,
    scrolling,
    tip,
)

MOST_DOTS = 30
MOST_LISTED = 4.5  # curves, before the legend scrolls
TALLEST = 1.25  # the plot's height, against its width


class CostPlot(QuietPlot):
    iteration_clicked = Signal(int)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__("Cost by iteration")
        self._preferences = preferences
        self._scale: object = None
        self.lines: list[pg.PlotCurveItem] = []
        self._grid, self._dots = pg.PlotCurveItem(connect="pairs"), pg.ScatterPlotItem()
        self._dots.setZValue(2)
        self.box.addItem(self._grid)
        self.box.addItem(self._dots)
        self.across.show_axis(Axis("Iteration"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click an iteration to go there")
        self._hint = pg.TextItem("The cost is measured\nat each assignment.", anchor=(0.5, 0.5))
        self._hint.setPos(2.5, 0.5)
        self.box.addItem(self._hint, ignoreBounds=True)

    def show_chart(self, chart: Chart) -> None:
        theme, size = self._preferences.theme, self._preferences.size
        (heights, ticks), last = chart.drawn(), chart.last_iteration
        while len(self.lines) < len(heights):
            self.lines.append(pg.PlotCurveItem(antialias=True))
            self.box.addItem(self.lines[-1])
        for index, line in enumerate(self.lines):
            line.setVisible(index < len(heights))
        spots = []
        for index, (curve, height) in enumerate(zip(chart.curves, heights, strict=True)):
            style = Qt.PenStyle.DashLine if curve.is_pinned else Qt.PenStyle.SolidLine
            pen = pg.mkPen(curve.colour, width=(1.5 if curve.is_pinned else 2) * size, style=style)
            self.lines[index].setData(np.array(curve.iterations), height, pen=pen)
            if not curve.is_pinned:
                spots += self._spots(curve, height, last <= MOST_DOTS and index == chart.active)
        self._dots.setData(spots)
        if is_empty := not any(curve.costs for curve in chart.curves):
            self._hint.setColor(theme.muted)
            self._hint.setFont(font(12 * size))
        self._hint.setVisible(is_empty)
        if (ticks, last, theme, size) != self._scale:
            self._scale = ticks, last, theme, size
            self._show_scale(ticks, last, theme)

    def _show_scale(self, ticks: Ticks, last: int, theme: Theme) -> None:
        levels = np.repeat([place for place, _ in ticks], 2)
        self._grid.setData(np.tile([-last, 2 * last], len(ticks)), levels, pen=pg.mkPen(theme.line))
        self.up.setTicks([ticks])
        self.up.make_room_for(text for _, text in ticks)
        self.across.setTicks([round_ticks(0, last, 6, least=1)])
        self.box.setRange(xRange=(-0.05 * last, 1.06 * last), yRange=(-0.07, 1.09), padding=0)
        self.box.prepareForPaint()  # or it does this as it paints, and so paints twice

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        self.iteration_clicked.emit(max(0, round(place.x())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _spots(self, curve: Curve, heights: np.ndarray, dotted: bool) -> list[dict[str, object]]:
        theme, size = self._preferences.theme, self._preferences.size
        spots = []
        for iteration, height in zip(curve.iterations, heights.tolist(), strict=True):
            if iteration in curve.edits:
                look = "d", 13.0, theme.text, theme.text
            elif iteration == curve.iterations[-1]:
                look = "o", 10, curve.colour, theme.card
            elif dotted:
                look = "o", 4.5, curve.colour, curve.colour
            else:
                continue
            symbol, diameter, edge, fill = look
            paints = {"pen": _pen(edge, 1.8 * size), "brush": _brush(fill)}
            spots.append(
                {"pos": (iteration, height), "symbol": symbol, "size": diameter * size, **paints}
            )
        return spots


# pyqtgraph keeps a sprite for each pen and brush object, so the same ones are used again.
_pen = cache(lambda colour, width: pg.mkPen(colour, width=width))
_brush = cache(pg.mkBrush)


class CostPanel(QFrame):
    def __init__(self, live: LiveDocument, player: Player, preferences: Preferences) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._live, self._player, self._preferences = live, player, preferences
        self._figure, self._measure = Line("figure"), Line("muted")
        self._figure.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._figure.setAccessibleName("Cost")
        self._log = self._chip("Log", "Logarithmic cost axis")
        self._share = self._chip("%", "Each cost as a share of its first")
        self._plot = CostPlot(preferences)
        self._plot.iteration_clicked.connect(self._go)
        self._legend = column(gap=3, margins=(6, 0, 0, 0))
        self._legend_area = scrolling(self._legend)
        self._legend_area.hide()
        self._listed: list[tuple[str, str, bool]] = []
        self._drops: list[Line] = []
        top, middle = (
            row(label("Cost", "title"), self._figure),
            row(self._measure, self._log, self._share, gap=4),
        )
        top.setStretch(1, 1)
        middle.setStretch(0, 1)
        heading = column(top, middle, gap=2, margins=(6, 0, 2, 0))
        layout = column(heading, self._plot, self._legend_area, None, gap=4, margins=(8, 10, 10, 8))
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        live.framed.connect(self._show)
        preferences.changed.connect(self._restyle)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._plot.setMinimumHeight(max(130, self.window().height() // 4 - 45))
        self._plot.setMaximumHeight(max(400, round(TALLEST * self.width())))

    def _chip(self, text: str, name: str) -> QPushButton:
        chip = button(text, self._rescale, "chip", name)
        chip.setCheckable(True)
        chip.setToolTip(name)
        return chip

    def _rescale(self) -> None:
        is_log, shares = self._log.isChecked(), self._share.isChecked()
        plan = replace(self._live.plan, log_cost=is_log, cost_shares=shares)
        self._live.change("the cost axis", plan)

    def _go(self, iteration: int) -> None:
        self._player.go(Moment.of("assign", iteration))

    def _restyle(self) -> None:
        self._plot.restyle(self._preferences.theme, self._preferences.size)
        self._fit_legend()
        self._chart: Chart | None = None
        self._show()

    def _show(self) -> None:
        if (frame := self._live.frame) is None:
            return
        chart, step = frame.chart, frame.run.entry.step if frame.run.entry else None
        self._figure.setText("–" if step is None or step.cost is None else readable(step.cost))
        self._log.setChecked(self._live.plan.log_cost)
        self._share.setChecked(self._live.plan.cost_shares)
        self._share.setVisible(not chart.has_mixed_units)
        self._measure.setText(chart.title)
        self._measure.setToolTip(chart.curves[chart.active].measure)
        if chart != self._chart:  # a move leaves it as it was
            self._chart = chart
            self._plot.show_chart(chart)
            self._list(frame)

    def _list(self, frame: Frame) -> None:
        curves = frame.chart.curves if len(frame.chart.curves) > 1 else ()
        listed = [(curve.label, curve.colour, curve.is_pinned) for curve in curves]
        if listed != self._listed:
            self._listed, self._drops = listed, [Line("muted") for _ in curves]
            emptied(self._legend)
            for index, (curve, drop) in enumerate(zip(curves, self._drops, strict=True)):
                self._legend.addWidget(self._entry(curve, drop, index - len(frame.runs)))
            self._fit_legend()
        for curve, drop in zip(curves, self._drops, strict=True):
            drop.setText(curve.outcome)

    def _fit_legend(self) -> None:
        entry = (34 + self._legend.spacing()) * (1 + 0.35 * self._preferences.is_presenting)
        self._legend_area.setFixedHeight(round(entry * min(len(self._listed), MOST_LISTED)))
        self._legend_area.setVisible(bool(self._listed))

    def _entry(self, curve: Curve, drop: Line, pin: int) -> QWidget:
        name = Line("curve")
        name.setText(curve.label)
        name.setToolTip(tip(f"{curve.label}\n{curve.measure}"))
        entry = row(Swatch(curve.colour, curve.is_pinned), column(name, drop, gap=0), gap=8)
        entry.setStretch(1, 1)
        if curve.is_pinned:
            entry.addWidget(button("✕", partial(self._unpin, pin), "link", f"Unpin {curve.label}"))
        return holding(entry)

    def _unpin(self, index: int) -> None:
        plan = self._live.plan
        pins = plan.pins[:index] + plan.pins[index + 1 :]
        self._live.change("unpinning", replace(plan, pins=pins))
