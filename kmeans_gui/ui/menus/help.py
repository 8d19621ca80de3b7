"""The Help menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from kmeans_gui.ui.dialogs.help import show_about, show_shortcuts

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    commands = window.commands
    menus = window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shortcuts = partial(show_shortcuts, window, menus)
    commands.add(menu, "shortcuts", "Keyboard Shortcuts", shortcuts, "F1")
    commands.add(menu, "about", "About", partial(show_about, window))
