"""Asks for each cluster's name and colour."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QLineEdit, QPushButton, QWidget

from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.ui.widgets import button, column, dialog, named, row, scrolling

LONGEST_NAME = 80
MOST_LISTED = 30


def ask_for_keys(
    parent: QWidget, legend: Legend, first: int, accept: Callable[[Legend], None]
) -> None:
    """Lists the clusters around `first`, whose name is ready to be typed."""
    box, keys = dialog(parent, "Name and Colour the Clusters"), list(legend)

    def rename(index: int, name: str) -> None:
        keys[index] = replace(keys[index], name=" ".join(name.split()))

    def recolour(index: int, swatch: QPushButton, colour: QColor) -> None:
        keys[index] = replace(keys[index], colour=colour.name().upper())
        swatch.setStyleSheet(f"background: {keys[index].colour}")

    def ask_for_colour(index: int, swatch: QPushButton) -> None:
        chooser = QColorDialog(QColor(keys[index].colour), box)
        chooser.colorSelected.connect(partial(recolour, index, swatch))
        chooser.open()

    start = max(0, min(first - MOST_LISTED // 2, len(keys) - MOST_LISTED))
    lines, fields = column(), {}
    for index, key in list(enumerate(keys))[start : start + MOST_LISTED]:
        usual = Key.usual(index).title
        swatch = named(QPushButton(autoDefault=False), f"Colour of {usual}")
        swatch.setFixedWidth(34)
        swatch.clicked.connect(partial(ask_for_colour, index, swatch))
        recolour(index, swatch, QColor(key.colour))
        field = QLineEdit(key.name, placeholderText=usual, maxLength=LONGEST_NAME)
        fields[index] = named(field, f"Name of {usual}")
        field.textChanged.connect(partial(rename, index))
        lines.addLayout(row(swatch, field))
    lines.addStretch()
    confirm = button("OK", box.accept, "primary")
    buttons = row(None, button("Cancel", box.reject), confirm)
    box.setLayout(column(scrolling(lines), buttons, gap=14, margins=(16, 16, 16, 16)))
    confirm.setDefault(True)
    box.accepted.connect(lambda: accept(tuple(keys)))
    box.resize(340, min(84 + 40 * len(fields), 560))
    box.open()
    fields[first].setFocus()
