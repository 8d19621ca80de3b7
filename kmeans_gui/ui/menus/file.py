"""The File menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.data.samples import SAMPLES
from kmeans_gui.document.sources import FileSource, SampleSource
from kmeans_gui.ui.widgets import literal

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    add, when, opener = window.commands.add, window.commands.when, window.opener
    add(menu, "open", "Open…", opener.ask, "Ctrl+O")
    recent = menu.addMenu("Open Recent")
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    samples = menu.addMenu("Open Sample")
    for name, sample in SAMPLES.items():
        add(samples, f"sample:{name}", sample.title, partial(opener.open, SampleSource(name)))
    add(menu, "blank", "New Blank Sheet", opener.blank_sheet, "Ctrl+N")
    add(menu, "paste", "Paste Cells", opener.paste, "Ctrl+V")
    is_file = when(lambda frame: isinstance(frame.plan.source, FileSource))
    add(menu, "reload", "Reload", opener.reload, "Ctrl+R", is_file)
    menu.addSeparator()
    add(menu, "export", "Export Figure…", window.figures.ask, "Ctrl+E", when(bool))
    menu.addSeparator()
    add(menu, "close", "Close", window.close, "Ctrl+W Ctrl+Q")


def _list_recent(window: MainWindow, menu: QMenu) -> None:
    preferences = window.preferences
    menu.clear()
    for path in preferences.recent:
        menu.addAction(literal(str(path)), partial(window.opener.open_path, path))
    menu.addSeparator()
    menu.addAction("Clear List", preferences.forget_recent).setEnabled(bool(preferences.recent))
