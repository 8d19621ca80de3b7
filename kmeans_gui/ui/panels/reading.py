"""A form for overriding how a file is read."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from kmeans_gui.data.options import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from kmeans_gui.data.table import Table
from kmeans_gui.ui.widgets import Menu, label

HEADER_ROWS = 50
NUMBERED_SHEETS = {str(number): f"sheet {number}" for number in range(1, 10)}


class ReadingForm(QWidget):
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._asked = ReadOptions()
        self._form = QFormLayout(self, horizontalSpacing=12)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        titles = {
            "sheet": "Sheet",
            "separator": "Separator",
            "decimal": "Decimal mark",
            "header": "Header row",
            "encoding": "Encoding",
        }
        self._menus = {name: Menu(title) for name, title in titles.items()}
        for name, menu in self._menus.items():
            self._form.addRow(label(titles[name], "muted"), menu)
            menu.activated.connect(lambda _index: self.changed.emit(self.options))

    @property
    def options(self) -> ReadOptions:
        chosen = {name: menu.currentData() for name, menu in self._menus.items()}
        return replace(self._asked, **chosen)

    def show_options(self, asked: ReadOptions, table: Table | None) -> None:
        """With no table, as when reading has failed, every option is offered."""
        self._asked = asked
        deepest = max(HEADER_ROWS, asked.header or 0, (table and table.reading.header) or 0)
        choices: dict[str, Mapping[Any, str]] = {
            "sheet": {name: name for name in table.sheets} if table else NUMBERED_SHEETS,
            "separator": SEPARATORS,
            "decimal": DECIMALS,
            "header": {0: "none"} | {line: f"row {line}" for line in range(1, deepest + 1)},
            "encoding": ENCODINGS,
        }
        for name, menu in self._menus.items():
            given, found = getattr(asked, name), table and getattr(table.reading, name)
            titles = choices[name]
            if given is not None and given not in titles:
                titles = {**titles, given: str(given)}
            is_found = given is None and found is not None
            usual = f"Automatic: {titles.get(found, found)}" if is_found else "Automatic"
            menu.show_choices({None: usual, **titles}, given)
            self._form.setRowVisible(menu, table is None or found is not None)
