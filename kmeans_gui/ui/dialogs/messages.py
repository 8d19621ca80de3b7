"""Tells the user what went wrong."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    """It shows its text as typed, and has no buttons yet."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("K-Means Magnets")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget, title: str, text: str, details: str = "") -> QMessageBox:
    box = message_box(parent, QMessageBox.Icon.Warning, f"{title}.\n\n{text}")
    box.setDetailedText(details)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Ok))
    box.open()
    return box


def report(parent: QWidget, fault: BaseException) -> None:
    """For a fault of the program's own. One that repeats is shown once."""
    details = "".join(traceback.format_exception(fault))
    if not any(box.isVisible() and box.detailedText() for box in parent.findChildren(QMessageBox)):
        text = "Your work is as it was. The details say where the fault lies, and can be copied."
        tell(parent, "Something unexpected went wrong", text, details)
