"""A table with a column for each cluster and coloured cells: the heat map and the cross-table."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from kmeans_gui.document.legend import Legend
from kmeans_gui.ui.analysis.painting import CENTRE, key_width, write, write_key
from kmeans_gui.ui.panels.grid import DISPLAY, TOOLTIP, Grid, Index
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import font
from kmeans_gui.ui.widgets import tip

ROW, HEADER, MOST_ROWS, WIDEST_CELL, MEASURED_ROWS, SCROLL_BAR = 26, 26, 13, 110, 30, 10


class HeatGrid(Grid):
    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.legend: Legend = ()
        self.texts: Callable[[int], Sequence[str]] = lambda row: ()
        self.fill: Callable[[int, int], QColor] = lambda row, cluster: QColor()

    def text(self, row: int, column: int) -> str:
        return self.texts(row)[column]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical and role in (DISPLAY, TOOLTIP):
            return self.names[section] if role == DISPLAY else tip(self.names[section])
        return super().headerData(section, orientation, role)


class HeatTable(QTableView):
    """The last column, All, is for every cluster together."""

    def __init__(self, name: str, preferences: Preferences, picks_rows: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.grid, self.preferences, self.picks_rows = HeatGrid(), preferences, picks_rows
        self._name_width = self._text_width = self._key_width = 0
        self.is_tight = False  # so that the numbers are set a little smaller
        self.setAccessibleName(name)
        self.setHorizontalHeader(_Keys(self))
        self.setVerticalHeader(_Names(self))
        self.setModel(self.grid)
        self.setItemDelegate(_Cell(self))
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.verticalHeader().sectionPressed.connect(self.pick)
        self.selectionModel().currentRowChanged.connect(self.verticalHeader().viewport().update)

    def show_cells(
        self,
        names: Sequence[str],
        legend: Legend,
        texts: Callable[[int], Sequence[str]],
        fill: Callable[[int, int], QColor],
    ) -> None:
        """`texts` gives a row's cells, and is asked only for rows that come into view."""
        grid, measure = self.grid, QFontMetrics(font(12)).horizontalAdvance
        grid.names, grid.legend, grid.texts, grid.fill = names, legend, cache(texts), fill
        grid.reshape(len(names), (*(key.title for key in legend), "All"))
        rows = range(min(len(names), MEASURED_ROWS))
        longest = (max(grid.texts(row), key=len) for row in rows)
        self._text_width = max(map(measure, longest), default=0) + 8
        self._name_width = round(1.06 * max(map(measure, names[:200]), default=0)) + 10
        self._key_width = key_width(legend, WIDEST_CELL) + 8
        self._fit()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def pick(self, row: int) -> None:
        self.setCurrentIndex(self.grid.index(row, max(self.columnAt(1), 0)))

    def sizeHint(self) -> QSize:
        is_wide = self.horizontalHeader().length() > self.width() - self.verticalHeader().width()
        rows = min(self.grid.rowCount(), MOST_ROWS)
        return QSize(200, HEADER + rows * ROW + 2 + SCROLL_BAR * is_wide)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, min(self.sizeHint().height(), HEADER + 5 * ROW + SCROLL_BAR + 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        """Numbers are never cut short. Names give way, down to a quarter of the width."""
        count = self.grid.columnCount() or 1
        room = self.width() - SCROLL_BAR * (self.grid.rowCount() > 5)
        self.is_tight = count * self._text_width > room - min(self._name_width, room // 4)
        cell = max(self._text_width * (10 - self.is_tight) // 10, min(self._key_width, 40), 32)
        names = min(self._name_width, max(room - count * cell, room // 4), room // 2)
        cell = max(cell, min((room - names) // count, WIDEST_CELL))
        self.verticalHeader().setFixedWidth(names)
        self.horizontalHeader().setDefaultSectionSize(cell)
        self.updateGeometries()
        self.updateGeometry()


class _Cell(QStyledItemDelegate):
    def __init__(self, table: HeatTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, theme = self._table.grid, self._table.preferences.theme
        cell = QRectF(option.rect).adjusted(1, 1, -1, -1)
        is_all = index.column() == len(grid.legend)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if not is_all:
            for colour in (QColor(theme.hover), grid.fill(index.row(), index.column())):
                painter.setBrush(colour)
                painter.drawRoundedRect(cell, 4, 4)
        if self._table.hasFocus() and index == self._table.currentIndex():
            painter.setPen(QColor(theme.text))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(cell, 4, 4)
        text = grid.text(index.row(), index.column())
        ink = theme.muted if is_all or text == "0" else theme.text
        write(painter, QRectF(option.rect), text, ink, CENTRE, 12 - self._table.is_tight)


class _Keys(QHeaderView):
    def __init__(self, table: HeatTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setFixedHeight(HEADER)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        legend, theme = self._table.grid.legend, self._table.preferences.theme
        if logicalIndex >= len(legend):
            write(painter, QRectF(rect), "All", theme.muted, CENTRE)
            return
        key = legend[logicalIndex]
        spare = (rect.width() - key_width((key,), rect.width() - 4)) / 2
        write_key(painter, QRectF(rect).adjusted(spare, 0, -spare, 0), key, theme.text)


class _Names(QHeaderView):
    def __init__(self, table: HeatTable) -> None:
        super().__init__(Qt.Orientation.Vertical, table)
        self._table = table
        self.setMinimumSectionSize(ROW)
        self.setDefaultSectionSize(ROW)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionsClickable(True)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        table, theme = self._table, self._table.preferences.theme
        is_picked = table.picks_rows and logicalIndex == table.currentIndex().row()
        area, colour = QRectF(rect).adjusted(0, 0, -5, 0), theme.accent if is_picked else theme.text
        middle = Qt.TextElideMode.ElideMiddle  # names often differ only at their ends
        write(painter, area, table.grid.names[logicalIndex], colour, bold=is_picked, cut=middle)
