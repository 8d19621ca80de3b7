"""A slider over the steps of the run, with its iterations numbered and its edits marked."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSlider

from kmeans_gui.document.frame import Frame, Outline
from kmeans_gui.document.moment import BEGINNING
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import font

INSET = 16
TRACK = 11  # pixels from the top
DIGIT = 7  # pixels wide
UNKNOWN_STEPS = 6
STRIDES = (1, 2, 5, 10, 20, 50, 100, 1000, 10**9)  # between numbered iterations
MOST_START_SLOTS = 2.0  # however many magnets there are, the start takes the room of this many


class TimelineSlider(QSlider):
    def __init__(self, live: LiveDocument, player: Player, preferences: Preferences) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(0)
        self.setAccessibleName("Timeline")
        self.setFixedHeight(38)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._live, self._player, self._preferences = live, player, preferences
        self._outline = Outline((BEGINNING,), frozenset(), True)
        self._slots = [0.0]
        self._length = 1.0
        self.actionTriggered.connect(self._seek)
        live.framed.connect(self._show_frame)
        live.outlined.connect(self._show_outline)

    def x_of(self, index: int) -> float:
        return INSET + self._slots[index] / self._length * (self.width() - 2 * INSET)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        index = min(range(len(self._slots)), key=lambda each: abs(self.x_of(each) - x))
        if index != self.value():
            self.setValue(index)
            self._seek()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, outline = self._preferences.theme, self._outline
        here = QPointF(self.x_of(self.value()), TRACK)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, end in ((theme.line, self.width() - INSET), (theme.accent, here.x())):
                painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(INSET, TRACK), QPointF(end, TRACK))
            painter.setFont(font(11))
            room = (self.width() - 2 * INSET) / self._length
            labelled = self._label(painter, "Start", INSET)
            stride = next(each for each in STRIDES if 2 * each * room > 26)
            colours, value = (QColor(theme.outline), QColor(theme.accent)), self.value()
            for index, (moment, slot) in enumerate(zip(outline.moments, self._slots, strict=True)):
                x, is_iteration = INSET + slot * room, moment.kind == "assign"
                if moment in outline.edits:
                    corners = (x, TRACK - 7), (x + 7, TRACK), (x, TRACK + 7), (x - 7, TRACK)
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.text))
                    painter.drawPolygon(QPolygonF([QPointF(*each) for each in corners]))
                elif room > (5 if is_iteration else 10) and moment.kind != "place":
                    radius = 3 + is_iteration
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(colours[index <= value])
                    painter.drawEllipse(QPointF(x, TRACK), radius, radius)
                if is_iteration and moment.iteration % stride == 0:
                    text = str(moment.iteration)
                    if x - DIGIT * len(text) / 2 > labelled + DIGIT:
                        labelled = self._label(painter, text, x)
            is_edit = outline.moments[self.value()] in outline.edits
            painter.setPen(QPen(QColor(theme.text if is_edit else theme.accent), 2.2))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.card))
            painter.drawEllipse(here, 7.5, 7.5)

    def _label(self, painter: QPainter, text: str, x: float) -> float:
        """Returns where the text ends."""
        painter.setPen(QColor(self._preferences.theme.muted))
        painter.drawText(QRectF(x - 30, TRACK + 10, 60, 16), Qt.AlignmentFlag.AlignCenter, text)
        return x + painter.fontMetrics().horizontalAdvance(text) / 2

    def _seek(self) -> None:
        self._player.go(self._outline.moments[self.sliderPosition()])

    def _show_frame(self, frame: Frame) -> None:
        self._show_outline(frame.outline)
        if not self._live.is_computing:
            self.setValue(frame.outline.moments.index(frame.moment))

    def _show_outline(self, outline: Outline) -> None:
        self._outline = outline
        placings = sum(moment.kind == "place" for moment in outline.moments) - 1
        placing = min(1.0, MOST_START_SLOTS / (placings or 1))
        self._slots = [
            min(index, placings) * placing + max(index - placings, 0)
            for index in range(len(outline.moments))
        ]
        known = self._slots[-1]
        # While the end is unknown, keep the old scale if it will do, so that the handle stays put.
        self._length = (
            (known or 1) if outline.is_complete else max(self._length, known + UNKNOWN_STEPS)
        )
        self.setMaximum(len(outline.moments) - 1)
        self.update()
