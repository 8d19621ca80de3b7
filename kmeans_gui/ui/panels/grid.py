"""A read-only table model whose cells are text, made only when they come into view."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from kmeans_gui.ui.widgets import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LONGEST_CELL = 300  # characters. Qt lays out all of a text, however little of it shows
EVERY = slice(None)
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# Looking a member up on a Qt enum is slow, and these are asked for with every cell painted.
DISPLAY, ALIGNMENT, TOOLTIP = Role.DisplayRole, Role.TextAlignmentRole, Role.ToolTipRole


class Grid(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._rows = 0
        self._titles: tuple[str, ...] = ()

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def is_numeric(self, column: int) -> bool:
        return True

    def row_number(self, row: int) -> int:
        return row + 1

    def reshape(self, rows: int, titles: tuple[str, ...], changed: slice = EVERY) -> None:
        """Show new contents. With the same shape, only the columns `changed` are painted again."""
        if (rows, titles) != (self._rows, self._titles):
            self.beginResetModel()
            self._rows, self._titles = rows, titles
            self.endResetModel()
        elif rows and (columns := range(len(titles))[changed]):
            self.dataChanged.emit(self.index(0, columns[0]), self.index(rows - 1, columns[-1]))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._titles)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self._cell(index)
        if role == ALIGNMENT:
            return RIGHT if self.is_numeric(index.column()) else LEFT
        return tip(self._cell(index)) if role == TOOLTIP else None

    def _cell(self, index: Index) -> str:
        text = self.text(index.row(), index.column())
        return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, ALIGNMENT, TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return f"{self.row_number(section):,}" if role == DISPLAY else None
        if role == ALIGNMENT:
            return RIGHT if self.is_numeric(section) else LEFT
        return self._titles[section] if role == DISPLAY else tip(self._titles[section])
