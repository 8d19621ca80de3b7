"""Shows how the data was read and prepared, and lets the user overrule any of it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QHeaderView

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.options import SCALES, ReadOptions
from kmeans_gui.data.table import Table
from kmeans_gui.data.wording import counted
from kmeans_gui.document.sources import FileSource, PastedSource
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.opening import Opener
from kmeans_gui.ui.panels.columns import ColumnGrid, Histogram
from kmeans_gui.ui.panels.grid import Grid
from kmeans_gui.ui.panels.reading import ReadingForm
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import (
    Choice,
    Line,
    action_button,
    button,
    column,
    emptied,
    holding,
    label,
    named,
    row,
    scrolling,
    table,
    tabs,
    tip,
)

PREVIEW_ROWS = 200
MOST_NOTES = 30
NO_TABLE = Table("", 0, ())


class PreviewGrid(Grid):
    def show_table(self, shown: Table) -> None:
        self._table, self._cells = shown, dict[int, list[str]]()
        self.reshape(min(shown.rows, PREVIEW_ROWS), tuple(each.name for each in shown.columns))
        if self.rowCount():
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)

    def text(self, row: int, column: int) -> str:
        if column not in self._cells:
            self._cells[column] = self._table.columns[column].cells(range(self.rowCount()))
        return self._cells[column][row]

    def clear(self) -> None:
        self.show_table(NO_TABLE)

    def row_number(self, row: int) -> int:
        return int(self._table.row_numbers(np.array(row)))

    def is_numeric(self, column: int) -> bool:
        return self._table.columns[column].kind == "number"


class DataPanel(QFrame):
    def __init__(
        self, live: LiveDocument, commands: Commands, opener: Opener, preferences: Preferences
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._live, self._opener = live, opener
        self._dataset: Dataset | None = None
        self._name, self._shape = Line("title"), Line("muted")

        self._columns, self._preview = ColumnGrid(), PreviewGrid()
        self._columns.ticked.connect(lambda names: self._prepare("the columns", columns=names))
        columns, preview = table("All columns"), table("Preview", row_height=26)
        columns.setModel(self._columns)
        columns.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ at the end
        columns.setItemDelegateForColumn(3, Histogram(self._columns, preferences))
        columns.activated.connect(lambda index: self._columns.toggle(index.row()))
        self._column_header = columns.horizontalHeader()
        preview.setModel(self._preview)
        preview.verticalHeader().show()
        preview.horizontalHeader().setDefaultSectionSize(92)
        self._form = ReadingForm()
        self._form.changed.connect(self._read_as)
        self._tabs = tabs("Views of the data")
        for title, part in (("Columns", columns), ("Preview", preview)):
            self._tabs.addTab(holding(column(part, margins=(10, 4, 8, 0))), title)
        self._tabs.addTab(holding(column(self._form, None, margins=(14, 12, 14, 0))), "Reading")

        self._scale = Choice(SCALES, across=True)
        self._scale.chosen.connect(lambda name: self._prepare("the scaling", scale=name))
        self._reason = label(role="muted", wraps=True)
        self._fill = named(QCheckBox("Fill gaps with the column's median"), "Fill gaps")
        self._fill.clicked.connect(lambda fill: self._prepare("filling gaps", fill=fill))
        self._notes = column(gap=5)
        choices = (label("Scaling", "section"), self._scale, self._reason, self._fill, self._notes)
        below = scrolling(column(*choices, None, margins=(14, 6, 12, 6)))

        top = row(self._name, action_button(commands["data"], "Done", "link"))
        top.setStretch(0, 1)
        heading = column(top, self._shape, gap=2, margins=(14, 0, 12, 0))
        layout = column(heading, self._tabs, below, gap=4, margins=(1, 10, 1, 6))
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        live.framed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _prepare(self, name: str, **changes: Any) -> None:
        plan = self._live.plan
        self._dataset = None  # so that the controls are put right if the change is refused
        self._live.change(name, plan.with_preparation(replace(plan.preparation, **changes)))

    def _read_as(self, options: ReadOptions) -> None:
        self._dataset = None
        if isinstance(source := self._live.plan.source, FileSource | PastedSource):
            self._opener.read_as(source, options)

    def _show(self) -> None:
        frame = self._live.frame
        is_outdated = frame and self._columns.columns and frame.dataset is not self._dataset
        if is_outdated and not self.isVisible():
            self._dataset = None  # or it would keep the last file in memory
            self._columns.clear()
            self._preview.clear()
        if frame is None or frame.dataset is self._dataset or not self.isVisible():
            return
        if self._live.is_computing:
            return
        self._dataset = dataset = frame.dataset
        shown, source = dataset.table, frame.plan.source
        self._name.setText(source.title)
        self._shape.setText(
            f"{counted(shown.rows, 'row')} · {counted(len(shown.columns), 'column')}"
        )
        self._columns.show_dataset(dataset)
        self._column_header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        most_gaps = max(each.gaps for each in shown.columns)
        for section, width in enumerate((62, 16 + 8 * len(f"{most_gaps:,}"), 66), 1):
            self._column_header.resizeSection(section, max(width, 44))
        self._preview.show_table(shown)
        if can_reread := isinstance(source, FileSource | PastedSource):
            self._form.show_options(source.options, shown)
        self._tabs.setTabVisible(2, can_reread and shown.reading != ReadOptions())
        self._scale.show_value(dataset.preparation.scale)
        self._reason.setText(dataset.scale_reason)
        self._fill.setChecked(dataset.preparation.fill)
        self._fill.setVisible(any(each.gaps and each.values is not None for each in shown.columns))
        self._list_notes(dataset, can_reread)

    def _list_notes(self, dataset: Dataset, can_reread: bool) -> None:
        emptied(self._notes)
        notes = [note for note in dataset.notes if note != dataset.scale_reason][:MOST_NOTES]
        if notes:
            self._notes.addSpacing(4)
            self._notes.addWidget(label("Notes", "section"))
        for note in notes:
            line = label(note, wraps=True)
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._notes.addWidget(line)
        for other in dataset.table.alternatives if can_reread else ():
            offer = button(other.label, partial(self._read_as, other.options))
            offer.setToolTip(tip(other.label))
            offer.setMinimumWidth(1)
            self._notes.addWidget(offer)
