"""Each column of the table: a tick, its kind, its gaps and a small histogram."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Column
from kmeans_gui.ui.panels.grid import DISPLAY, TOOLTIP, Grid, Index, Role
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import faded
from kmeans_gui.ui.widgets import tip

BINS = 20
SAMPLED = 20_000
TITLES = ("Cluster on", "Kind", "Gaps", "Values")


class ColumnGrid(Grid):
    ticked = Signal(object)  # the names of the columns now wanted

    def __init__(self) -> None:
        super().__init__()
        self.columns: tuple[Column, ...] = ()
        self.used: set[str] = set()

    def show_dataset(self, dataset: Dataset) -> None:
        self.columns, self.used = dataset.table.columns, set(dataset.columns)
        self.reshape(len(self.columns), TITLES)

    def clear(self) -> None:
        self.reshape(0, TITLES)
        self.columns = ()

    def text(self, row: int, column: int) -> str:
        each = self.columns[row]
        return (each.name, each.kind, f"{each.gaps:,}" if each.gaps else "", "")[column]

    def is_numeric(self, column: int) -> bool:
        return column == 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        if self.columns[index.row()].values is None:
            return Qt.ItemFlag.NoItemFlags
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        each = self.columns[index.row()]
        if role == Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if each.name in self.used else Qt.CheckState.Unchecked
        if role == TOOLTIP:
            reason = f"\nNot clustered on by default: {each.left_out}" if each.left_out else ""
            return tip(each.name + reason)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.toggle(index.row())
        return True

    def toggle(self, row: int) -> None:
        if self.columns[row].values is not None:
            self.used ^= {self.columns[row].name}
            self.reshape(len(self.columns), TITLES)
            self.ticked.emit(tuple(each.name for each in self.columns if each.name in self.used))


class Histogram(QStyledItemDelegate):
    def __init__(self, grid: ColumnGrid, preferences: Preferences) -> None:
        super().__init__(grid)
        self._grid, self._preferences = grid, preferences

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        each, theme = self._grid.columns[index.row()], self._preferences.theme
        if each.values is None or not (counts := _counts(each.values)).any():
            return
        area = QRectF(option.rect).adjusted(6, 6, -4, -6)
        colour = faded(theme.accent if each.name in self._grid.used else theme.faint, 190)
        width = area.width() / BINS
        for bin_, count in enumerate(counts.tolist()):
            height = max(count / counts.max() * area.height(), count > 0)
            bar = QRectF(area.x() + bin_ * width, area.bottom() - height, width - 1, height)
            painter.fillRect(bar, colour)


def _counts(values: np.ndarray) -> np.ndarray:
    """Of an even sample, which is plenty for a picture this small."""
    sample = values[:: 1 + len(values) // SAMPLED]
    sample = sample[~np.isnan(sample)] / 2  # halved, so that the range cannot overflow
    if not len(sample):
        return np.zeros(BINS)
    shares = (sample - sample.min()) / (np.ptp(sample) or 1)
    return np.bincount((shares * BINS).astype(int).clip(max=BINS - 1), minlength=BINS)
