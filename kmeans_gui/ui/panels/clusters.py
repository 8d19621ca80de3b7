"""A table of each cluster's size and centroid, in the file's own units."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from kmeans_gui.document.frame import Frame
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.numbers import aligned
from kmeans_gui.ui.canvas.dots import outline
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.dialogs.keys import ask_for_keys
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.grid import Grid, Index
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import faded, font
from kmeans_gui.ui.widgets import action_button, button, column, label, row, table

WIDEST_COLUMN = 150
FITTED_COLUMNS = 60
SHARING = 4
AS_ZEROS = str.maketrans("123456789", "0" * 9)  # the widest digit


class ClusterGrid(Grid):
    def __init__(self) -> None:
        super().__init__()
        self.sizes: tuple[int, ...] = ()
        self.has_shapes = False
        self.legend: Legend = ()
        self._centroids = np.empty((0, 0))
        self._texts: dict[int, list[str]] = {}

    def show_frame(self, frame: Frame) -> None:
        step, scene = frame.step, frame.run.scene
        keys = step.sizes if step else (), scene.legend, scene.shapes
        centroids = step.centroids if step else np.empty((0, 0))
        has_same_keys = keys == (self.sizes, self.legend, self.has_shapes)
        self.sizes, self.legend, self.has_shapes = keys
        if has_moved := not np.array_equal(centroids, self._centroids):
            self._centroids, self._texts = centroids, {}
        changed = slice(2 if has_same_keys else 0, None if has_moved else 2)
        self.reshape(len(centroids), ("", "Points", *frame.dataset.columns), changed)

    @property
    def has_names(self) -> bool:
        return any(key.name for key in self.legend)

    def text(self, row: int, column: int) -> str:
        if column == 0:
            return f"{row + 1}  {self.legend[row].name}".strip()
        if column == 1:
            return f"{self.sizes[row]:,}" if self.sizes else "–"
        if column not in self._texts:
            self._texts[column] = aligned(self._centroids[:, column - 2].tolist())
        return self._texts[column][row]


class KeyCell(QStyledItemDelegate):
    """A cluster's mark and number, and a bar for its size."""

    def __init__(self, grid: ClusterGrid, preferences: Preferences) -> None:
        super().__init__(grid)
        self._grid, self._preferences = grid, preferences

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cluster, sizes, theme = index.row(), self._grid.sizes, self._preferences.theme
        cell, colour = QRectF(option.rect), self._grid.legend[cluster].colour
        painter.save()
        painter.fillRect(cell.adjusted(0, cell.height() - 1, 0, 0), QColor(theme.line))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.text))
        painter.setFont(font(13, bold=True))
        text = painter.fontMetrics().elidedText(
            index.data(), Qt.TextElideMode.ElideRight, option.rect.width() - 22
        )
        painter.drawText(cell.adjusted(20, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        painter.setPen(Qt.PenStyle.NoPen)
        left = 28 + 8 * len(str(self._grid.rowCount()))
        if sizes and not self._grid.has_names and cell.width() > left + 12:
            length = (cell.width() - left - 4) * sizes[cluster] / max(sizes)
            painter.setBrush(faded(colour, 125))
            painter.drawRoundedRect(QRectF(cell.x() + left, cell.center().y() - 4, length, 8), 4, 4)
        painter.setBrush(QColor(colour))
        painter.translate(QPointF(cell.x() + 8, cell.center().y()))
        painter.scale(11, 11)
        painter.drawPath(outline(cluster * self._grid.has_shapes))
        painter.restore()


class ClustersPanel(QWidget):
    def __init__(
        self, live: LiveDocument, picker: Picker, commands: Commands, preferences: Preferences
    ) -> None:
        super().__init__()
        self._live = live
        self._grid, self._view = ClusterGrid(), table("Clusters")
        self._view.setModel(self._grid)
        self._view.setItemDelegateForColumn(0, KeyCell(self._grid, preferences))
        self._empty = label("Each magnet's points and position will be listed here.", "muted", True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._empty.setContentsMargins(4, 8, 4, 0)
        self._widths: list[int] = []
        self._dataset: Any = None
        self._view.setToolTip("Click a cluster to select its points, or double-click to name it")
        self._view.clicked.connect(lambda index: picker.cluster(index.row()))
        self._view.activated.connect(lambda index: self._edit(index.row()))
        self._view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._view.customContextMenuRequested.connect(
            lambda at: self._edit(self._view.indexAt(at).row())
        )
        self._rename = button("Name and colour…", self._edit_current, "link")
        links = row(self._rename, None, action_button(commands["explore"], "Explore…", "link"))
        layout = column(self._view, self._empty, links, margins=(10, 4, 8, 4))
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        live.framed.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _edit_current(self) -> None:
        self._edit(max(0, self._view.currentIndex().row()))

    def _edit(self, cluster: int) -> None:
        if 0 <= cluster < len(self._grid.legend):
            ask_for_keys(
                self, self._grid.legend, cluster, partial(self._live.rekey, self._live.frame)
            )

    def _show(self, frame: Frame) -> None:
        self._grid.show_frame(frame)
        self._view.setVisible(frame.run.entry is not None)
        self._rename.setVisible(frame.run.entry is not None)
        self._empty.setVisible(frame.run.entry is None)
        if frame.dataset is not self._dataset:
            self._dataset = frame.dataset
            measure = self._view.fontMetrics().horizontalAdvance
            names = ("Points", *frame.dataset.columns[:FITTED_COLUMNS])
            # A few columns share the room, since a cut name is better than a cut number.
            room = (self.width() - 100) // len(names) if len(names) <= SHARING else WIDEST_COLUMN
            widest = min(max(room, 50), WIDEST_COLUMN)
            self._widths = [min(max(measure(name), 36) + 14, widest) for name in names]
        self._fit()

    def _fit(self) -> None:
        """Columns only grow during a run, so that the numbers do not shift about."""
        grid, view = self._grid, self._view
        measure = view.fontMetrics().horizontalAdvance
        for index, width in enumerate(self._widths):
            texts = (grid.text(each, index + 1) for each in range(grid.rowCount()))
            longest = max(texts, key=len, default="").translate(AS_ZEROS)
            self._widths[index] = max(width, measure(longest) + 12)
            view.setColumnWidth(index + 1, self._widths[index])
        scroll_bar = 12 * (grid.rowCount() * 30 > self.height() - 66)
        names = (measure(key.name) + 52 for key in grid.legend if key.name)
        least = min(max([36 + 8 * len(str(grid.rowCount())), *names]), WIDEST_COLUMN)
        view.setColumnWidth(0, max(self.width() - 18 - scroll_bar - sum(self._widths), least))
