"""Shows how new rows fell among the clusters, and offers to export them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from kmeans_gui.document.legend import Legend
from kmeans_gui.ui.widgets import button, column, dialog, label, row, table

if TYPE_CHECKING:
    from kmeans_gui.document.predicting import Prediction

ROW_HEIGHT, MOST_ROWS_SHOWN, MOST_NOTES = 30, 8, 5
SIDES = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignRight)


def show_prediction(
    window: QWidget, found: Prediction, legend: Legend, caveat: str, export: Callable[[], None]
) -> None:
    box = dialog(window, "Assign New Rows")
    box.setMinimumWidth(460)
    # The last notes are about the assigning; the first, about reading the file.
    notes = filter(None, [caveat, *found.notes[-MOST_NOTES:]])
    confirm = button("Export…", box.accept, "primary")
    layout = column(
        label(found.summary, wraps=True),
        _sizes(found, legend),
        *(label(note, "muted", wraps=True) for note in notes),
        row(None, button("Close", box.reject), confirm, gap=8),
        gap=12,
        margins=(18, 16, 18, 14),
    )
    box.setLayout(layout)
    box.resize(box.minimumWidth(), layout.heightForWidth(box.minimumWidth()))
    confirm.setDefault(True)
    box.accepted.connect(export)
    box.open()
    confirm.setFocus()


def _sizes(found: Prediction, legend: Legend) -> QTableView:
    view = table("New rows in each cluster", ROW_HEIGHT)
    model = QStandardItemModel(view)
    headings = [QStandardItem(title) for title in ("Cluster", "New rows", "Share")]
    lines = [headings]
    for key, size in zip(legend, found.sizes, strict=True):
        share = f"{size / len(found.kept):.1%}"
        lines.append([QStandardItem(text) for text in (key.title, f"{size:,}", share)])
        lines[-1][0].setData(QColor(key.colour), Qt.ItemDataRole.DecorationRole)
    for line in lines:
        for item, side in zip(line, SIDES, strict=True):
            item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
            item.setEditable(False)
    for at, heading in enumerate(headings):
        model.setHorizontalHeaderItem(at, heading)
    for line in lines[1:]:
        model.appendRow(line)
    view.setModel(model)
    view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    view.setFixedHeight(ROW_HEIGHT * (min(len(legend), MOST_ROWS_SHOWN) + 1) + 4)
    return view
