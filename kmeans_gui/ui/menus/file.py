"""The File menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.data.samples import SAMPLES
from kmeans_gui.document.sources import FileSource, SampleSource
from kmeans_gui.ui.widgets import literal
from kmeans_gui.ui.work.results import TABLES, has_clusters, has_run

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
    has_points = when(lambda frame: len(frame.dataset.points))
    add(menu, "save", "Save", window.saver.save, "Ctrl+S", has_points)
    add(menu, "save_as", "Save As…", window.saver.save_as, "Ctrl+Shift+S", has_points)
    menu.addSeparator()
    add(menu, "export", "Export Figure…", lambda: window.figures.ask(), "Ctrl+E", when(bool))
    results, tables = window.results, menu.addMenu("Export Table")
    for name, title in TABLES.items():
        export, keys = partial(results.export, name), "Ctrl+Shift+E" * (name == "clusters")
        add(tables, f"export:{name}", f"{title}…", export, keys, when(has_clusters))
    add(menu, "copy_python", "Copy as Python", results.copy_script, "", when(has_run))
    add(menu, "predict", "Assign New Rows…", results.ask_for_rows, "", when(has_clusters))
    menu.addSeparator()
    add(menu, "close", "Close", window.close, "Ctrl+W Ctrl+Q")


def _list_recent(window: MainWindow, menu: QMenu) -> None:
    preferences = window.preferences
    menu.clear()
    for path in preferences.recent:
        menu.addAction(literal(str(path)), partial(window.opener.open_path, path))
    menu.addSeparator()
    menu.addAction("Clear List", preferences.forget_recent).setEnabled(bool(preferences.recent))
