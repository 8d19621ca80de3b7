"""A sortable table of every row. It shares its selection with the plot."""

from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QShowEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from kmeans_gui.data.spark.sample import row_count
from kmeans_gui.data.table import Rows
from kmeans_gui.data.wording import counted
from kmeans_gui.document import listing
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.scene import NO_ROWS
from kmeans_gui.document.selection import Selection
from kmeans_gui.progress import Progress
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.grid import DISPLAY, Grid, Index, Role
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Line, action_button, button, column, holding, named, row, table

BLOCK = 64
FITTED_COLUMNS = 12
SEARCH_AFTER_MS = 200
BACKGROUND, DECORATION = Role.BackgroundRole, Role.DecorationRole


class RowGrid(Grid):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.rows = NO_ROWS
        self._preferences = preferences
        self._blocks: dict[tuple[int, int], list[str]] = {}

    def show_rows(self, frame: Frame, rows: Rows) -> None:
        self._frame, self.rows, self._blocks = frame, rows, {}
        self.reshape(len(rows), listing.titles(frame.dataset))

    def clear(self) -> None:
        self.reshape(0, ())
        self.rows, self._blocks = NO_ROWS, {}
        vars(self).pop("_frame", None)

    def text(self, row: int, column: int) -> str:
        block, within = divmod(row, BLOCK)
        if (block, column) not in self._blocks:
            if len(self._blocks) > 500:
                self._blocks.clear()
            rows, frame = self.rows[block * BLOCK : (block + 1) * BLOCK], self._frame
            self._blocks[block, column] = listing.cells(frame.dataset, frame.run, rows, column)
        return self._blocks[block, column][within]

    def is_numeric(self, column: int) -> bool:
        if column < listing.OWN_COLUMNS:
            return column != listing.CLUSTER
        return self._frame.dataset.table.columns[column - listing.OWN_COLUMNS].kind == "number"

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        frame = self._frame
        if role == BACKGROUND and (selection := frame.plan.selection):
            is_selected = selection.rows[self.rows[index.row()]]
            return QColor(self._preferences.theme.accent_wash) if is_selected else None
        if role == DECORATION and index.column() == listing.CLUSTER:
            key = listing.key_of(frame.dataset, frame.run, int(self.rows[index.row()]))
            return QColor(key.colour) if key else None
        return super().data(index, role)


class RowsPanel(QWidget):
    """A selection made elsewhere narrows the list to it. One made here only marks rows."""

    def __init__(
        self, live: LiveDocument, picker: Picker, commands: Commands, preferences: Preferences
    ) -> None:
        super().__init__()
        self.lane = Lane(self)
        self._live, self._picker = live, picker
        self._searched_from: Selection | None = None
        self._narrowed_to: Selection | None = None
        self._seen: Selection | None = None
        self._sorted: tuple[object, Rows] = None, NO_ROWS
        self._anchor = 0
        self._table: object = None

        self.search = named(
            QLineEdit(placeholderText="Search names", clearButtonEnabled=True), "Search"
        )
        pause = QTimer(self, singleShot=True, interval=SEARCH_AFTER_MS)
        pause.timeout.connect(self._search)
        self.search.returnPressed.connect(pause.start)
        self.search.textEdited.connect(lambda _text: pause.start())
        self._grid, self._view = RowGrid(preferences), table("Rows", row_height=26)
        self._view.setModel(self._grid)
        self._view.setItemDelegate(Washed(self._view))
        self._view.setIconSize(QSize(9, 9))
        self._view.clicked.connect(self._click)
        self._view.activated.connect(self._click)
        self._header = self._view.horizontalHeader()
        self._header.setSectionsClickable(True)
        self._header.setSortIndicatorShown(True)
        self._header.setDefaultSectionSize(96)
        self._header.setSortIndicator(listing.ROW, Qt.SortOrder.AscendingOrder)
        self._header.sortIndicatorChanged.connect(self._refresh)
        self._count = Line("muted")
        self._all = button("Show all", self._show_all, "link")
        uses = {"copy_rows": "Copy", "cluster_rows": "Cluster these", "deselect": "Clear"}
        links = (action_button(commands[name], text, "link") for name, text in uses.items())
        self._uses = holding(row(self._all, *links))
        below = row(self._count, self._uses)
        below.setStretch(0, 1)
        self.setLayout(column(self.search, self._view, below, margins=(12, 10, 12, 6)))
        live.framed.connect(self._refresh)

    @property
    def is_busy(self) -> bool:
        return self.lane.is_busy

    def stop(self) -> None:
        self.lane.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _search(self) -> None:
        self._searched_from = self._live.plan.selection
        self._picker.search(self.search.text())

    def _show_all(self) -> None:
        self._narrowed_to = None
        self._refresh()

    def _click(self, index: QModelIndex) -> None:
        if (frame := self._live.frame) is None or frame.dataset.table is not self._table:
            return
        keys, before = QGuiApplication.keyboardModifiers(), self._live.plan.selection
        adds = keys & Qt.KeyboardModifier.ControlModifier
        marks = before.rows.copy() if before and adds else np.zeros(frame.dataset.table.rows, bool)
        if keys & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((self._anchor, index.row()))
            marks[self._grid.rows[first : last + 1]] = True
        else:
            self._anchor = index.row()
            marks[self._grid.rows[self._anchor]] ^= True
        self._seen = Selection.of_rows(marks)
        self._live.select(self._seen, frame)

    def _fit_text_columns(self) -> None:
        grid, measure = self._grid, self._view.fontMetrics().horizontalAdvance
        for at in range(min(grid.columnCount(), FITTED_COLUMNS)):
            if not grid.is_numeric(at):
                texts = (grid.text(each, at) for each in range(min(grid.rowCount(), 30)))
                widest = max(map(measure, texts), default=0) + 32
                self._view.setColumnWidth(at, min(max(widest, 72), 170))

    def _let_go(self) -> None:
        """Or it would keep the last file in memory."""
        self.lane.cancel()
        self._grid.clear()
        self._sorted = None, NO_ROWS
        self._table = self._narrowed_to = self._seen = self._searched_from = None

    def _refresh(self) -> None:
        frame = self._live.frame
        if frame and not self.isVisible() and self._table not in (None, frame.dataset.table):
            self._let_go()
        if frame is None or not self.isVisible() or self._live.is_computing:
            return
        if frame.dataset.table is not self._table:
            before, self._table, self._narrowed_to = self._table, frame.dataset.table, None
            self.search.setText("")
            if before is not None:
                self.search.clearFocus()  # or it would take the Undo that is meant for the table
            self._header.setSortIndicator(listing.ROW, Qt.SortOrder.AscendingOrder)
        if frame.plan.selection is not self._seen:
            if frame.plan.selection is None and self._seen is not self._searched_from:
                self.search.setText("")  # its matches have been deselected
            self._narrowed_to = self._seen = frame.plan.selection
        by = max(0, self._header.sortIndicatorSection())
        descending = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        step = frame.run.entry if by in (listing.CLUSTER, listing.DISTANCE) else None
        question, (answered, order) = (frame.dataset, by, descending, step), self._sorted
        narrowed_to = self._narrowed_to

        def arrange(progress: Progress) -> tuple[Rows, Rows]:
            rows = order
            if question != answered:
                rows = listing.sorted_rows(frame.dataset, frame.run, by, descending, progress)
            return rows, rows[narrowed_to.rows[rows]] if narrowed_to else rows

        def show(arranged: tuple[Rows, Rows]) -> None:
            is_new = not isinstance(answered, tuple) or answered[0] is not frame.dataset
            self._sorted = question, arranged[0]
            self._grid.show_rows(frame, arranged[1])
            if is_new:
                self._view.setColumnWidth(listing.ROW, 44 + 8 * len(f"{len(arranged[0]):,}"))
                self._view.setColumnWidth(listing.DISTANCE, 76)
                self._fit_text_columns()

        self.lane.submit(arrange, show)
        selection, rows = frame.plan.selection, counted(frame.dataset.table.rows, "row")
        if frame.dataset.table.rows < row_count(frame.dataset.table):
            rows = f"{rows} (a sample)"
        missed = "No match among " if self.search.text().strip() else ""
        self._count.setText(f"{selection.count:,} selected" if selection else missed + rows)
        self._uses.setVisible(selection is not None)
        self._all.setVisible(narrowed_to is not None)


class Washed(QStyledItemDelegate):
    """The style sheet's own cell background would hide the model's."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if wash := index.data(BACKGROUND):
            painter.fillRect(option.rect, wash)
        super().paint(painter, option, index)
