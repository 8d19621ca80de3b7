"""The few controls that every panel is built from. Whatever they show is plain text."""

import html
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QLocale, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeyEvent,
    QLinearGradient,
    QPainter,
    QPaintEvent,
    QPen,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QHeaderView,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSlider,
    QSpinBox,
    QStyledItemDelegate,
    QTableView,
    QTabWidget,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | int | None  # a number is a gap, and None a stretch
FADE = 36  # pixels
MENU_TRIM = 48  # pixels: more than its padding and its arrow take
CLICKER_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp)


def named(widget: W, name: str, role: str = "") -> W:
    """`name` is for screen readers, and `role` picks a look from the style sheet."""
    widget.setAccessibleName(name)
    widget.setProperty("role", role)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    if (widget.property(name) or None) != (value or None):
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # for a border's room


def tip(text: str) -> str:
    """A tooltip guesses whether it is markup, so make it markup that shows the text as typed."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, which take a lone & for a mnemonic."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    result = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    result.setText(text)
    result.setProperty("role", role)
    if wraps:
        result.setMinimumWidth(1)  # so that one long word cannot widen the window
    return result


class Line(QLabel):
    """One line that is cut short, rather than widen its panel."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, area.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, shown)


class Swatch(QWidget):
    """A short stretch of a curve, for a legend."""

    def __init__(self, colour: str, is_dashed: bool) -> None:
        super().__init__()
        style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
        self._pen = QPen(QColor(colour), 2, style, Qt.PenCapStyle.FlatCap)
        self.setFixedWidth(20)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self._pen)
            painter.drawLine(0, self.height() // 2, self.width(), self.height() // 2)


class Gauge(QProgressBar):
    def __init__(self, name: str = "Progress") -> None:
        super().__init__(textVisible=False, maximum=0)
        self.setAccessibleName(name)

    def show_fraction(self, fraction: float | None) -> None:
        """None shows work of unknown length."""
        self.setMaximum(0 if fraction is None else 100)
        self.setValue(round(100 * (fraction or 0)))


def slider(name: str, most: int) -> QSlider:
    result = named(QSlider(Qt.Orientation.Horizontal), name)
    result.setMaximum(most)
    result.setPageStep(1)
    result.setMinimumHeight(18)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return result


def dialog(parent: QWidget, title: str) -> QDialog:
    result = QDialog(parent)
    result.setWindowTitle(title)
    result.finished.connect(result.deleteLater)
    return result


def button(text: str, clicked: Callable[[], object], role: str = "", name: str = "") -> QPushButton:
    result = named(QPushButton(literal(text)), name or text.rstrip("…"), role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: clicked())
    return result


def action_button(action: QAction, text: str, role: str = "") -> QPushButton:
    result = button(text, action.trigger, role)
    keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
    result.setToolTip(f"{action.toolTip()} ({keys})" if keys else action.toolTip())
    return result


class Choice(QWidget):
    """Radio buttons that ask for a value, and show only the one that the document has.

    Each is its own tab stop, since the arrow keys step the run.
    """

    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str], across: bool = False) -> None:
        super().__init__()
        self.buttons = {value: named(QRadioButton(title), title) for value, title in titles.items()}
        for value, radio in self.buttons.items():
            radio.setAutoExclusive(False)
            radio.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            radio.clicked.connect(lambda _checked=False, value=value: self._choose(value))
        radios = self.buttons.values()
        self.setLayout(row(*radios, None, gap=10) if across else column(*radios, gap=2))

    def show_value(self, value: str) -> None:
        for each, radio in self.buttons.items():
            radio.setChecked(each == value)

    def _choose(self, value: str) -> None:
        self.show_value(value)
        self.chosen.emit(value)


class Number(QSpinBox):
    """A field for a whole number. A clicker's keys pass through it, and Enter leaves it."""

    def __init__(self, name: str, least: int, most: int) -> None:
        super().__init__(minimum=least, maximum=most)
        self._least, self._most = least, most
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setLocale(QLocale.c())
        self.setAccessibleName(name)
        self.setMinimumWidth(44)

    def show_value(self, value: int) -> None:
        """Even one that could not be typed, such as the 0 magnets of an empty start."""
        if value != self.value():
            self.blockSignals(True)
            self.setMinimum(min(value, self._least))
            self.setValue(min(value, self._most))
            self.blockSignals(False)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() in CLICKER_KEYS:
                self.interpretText()
                self.clearFocus()
                event.ignore()
                return False
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting


class Menu(QComboBox):
    """A drop-down list that stays as narrow as its panel, whatever it lists."""

    def __init__(self, name: str) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=6)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.view().setProperty("uniformItemSizes", True)  # or thousands would each be measured
        self.setMinimumWidth(62)

    def show_choices(
        self, titles: Mapping[Any, str], chosen: object, disabled: Collection[object] = ()
    ) -> None:
        self.clear()
        for index, (value, title) in enumerate(titles.items()):
            self.addItem(title, value)
            if value in disabled:
                self.setItemData(index, 0, Qt.ItemDataRole.UserRole - 1)  # the item's flags
        self.setCurrentIndex(list(titles).index(chosen) if chosen in titles else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, but a title that is too long ends in an ellipsis."""
        if self.fontMetrics().horizontalAdvance(self.currentText()) <= self.width() - MENU_TRIM:
            super().paintEvent(event)
            return
        from PySide6.QtWidgets import QStyle, QStyleOptionComboBox  # slow to set up

        option, box = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        field = self.style().subControlRect(
            box, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, field.width()
        )
        with QPainter(self) as painter:
            self.style().drawComplexControl(box, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        longest = max(map(self.itemText, range(self.count())), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(longest) + 56, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Headings(QHeaderView):
    def sizeHint(self) -> QSize:
        """As high as the first, where Qt would measure two thousand."""
        return QSize(0, self.sectionSizeFromContents(0).height() if self.count() else 0)


class _Table(QTableView):
    def paintEvent(self, event: QPaintEvent) -> None:
        """It fades where more follows, so that a number cut short is not taken for a whole one."""
        super().paintEvent(event)
        bar, area = self.horizontalScrollBar(), self.viewport().rect()
        if bar.value() < bar.maximum():
            fade = QLinearGradient(area.right() - FADE, 0, area.right() - FADE / 4, 0)
            solid, clear = (QColor(self.palette().base().color()) for _ in range(2))
            clear.setAlpha(0)
            fade.setStops([(0, clear), (1, solid)])
            with QPainter(self.viewport()) as painter:
                painter.fillRect(area.adjusted(area.width() - FADE, 0, 0, 0), fade)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()  # or the fade would move with the cells


def table(name: str, row_height: int = 30) -> QTableView:
    view = named(_Table(showGrid=False, wordWrap=False), name)
    view.setHorizontalHeader(_Headings(Qt.Orientation.Horizontal, view))
    view.setTabKeyNavigation(False)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(row_height)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return view


def tabs(name: str) -> QTabWidget:
    result = named(QTabWidget(usesScrollButtons=False), name)
    result.tabBar().setAccessibleName(name)
    return result


class Later(QWidget):
    """Holds the place of a panel that is only made when it is first shown."""

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make: Callable[[], QWidget] | None = make

    def showEvent(self, event: QShowEvent) -> None:
        self.fill()

    def fill(self) -> None:
        if make := self._make:
            self._make = None
            self.setLayout(layout := column(panel := make()))
            panel.setGeometry(self.rect())  # Qt has laid this widget out already
            panel.show()
            layout.activate()


class TabbedCard(QFrame):
    """Panels by name, each given with the title of its tab."""

    def __init__(self, name: str, panels: Mapping[str, tuple[str, QWidget]]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.tabs = tabs(name)
        self.panels = {key: panel for key, (_, panel) in panels.items()}
        for title, panel in panels.values():
            self.tabs.addTab(panel, title)
        self.setLayout(column(self.tabs, margins=(0, 2, 0, 4)))


def holding(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holding(layout))
    return area


def emptied(layout: QLayout) -> QLayout:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
    return layout


def row(*parts: Part, gap: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margins)


def column(*parts: Part, gap: int = 6, margins: tuple[int, ...] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margins)


def spaced(*parts: Part) -> QBoxLayout:
    """A column whose gaps open up as far as there is room, so that it fits a low screen."""
    layout = column(gap=0)
    for part in parts:
        gap = QWidget(minimumHeight=9, maximumHeight=24)
        layout.addLayout(column(part))
        layout.addWidget(gap, 100)
    layout.addStretch(1)
    return layout


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margins: tuple[int, ...]
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif part is None:
            layout.addStretch(1)
        else:
            layout.addSpacing(part)
    return layout
