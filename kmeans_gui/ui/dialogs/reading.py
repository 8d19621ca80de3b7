"""Asks how to read a file that could not be opened."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from kmeans_gui.data.options import ReadOptions
from kmeans_gui.ui.panels.reading import ReadingForm
from kmeans_gui.ui.widgets import button, column, dialog, row


def ask_how_to_read(
    parent: QWidget, options: ReadOptions, read: Callable[[ReadOptions], None]
) -> None:
    box = dialog(parent, "How to Read the File")
    box.setMinimumWidth(380)
    form = ReadingForm()
    form.show_options(options, None)
    confirm = button("Open", box.accept, "primary")
    buttons = row(None, button("Cancel", box.reject), confirm)
    box.setLayout(column(form, buttons, gap=16, margins=(18, 18, 18, 18)))
    confirm.setDefault(True)
    box.accepted.connect(lambda: read(form.options))
    box.open()
