"""The list of shortcuts, and the About box."""

from collections.abc import Iterable
from html import escape
from importlib.metadata import version

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from kmeans_gui.ui.theme import ASSETS
from kmeans_gui.ui.widgets import button, column, dialog, named, row

OTHER_KEYS = (
    ("Go to the next control", "Tab"),
    ("Press the focused button", "Enter"),
    ("Move in a slider, a table or the tabs", "Ctrl and an arrow key"),
)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [
        (action.toolTip(), ", ".join(key.toString(native) for key in action.shortcuts()))
        for action in actions
        if action.shortcuts()
    ]
    rows = "".join(
        f"<tr><td>{escape(name)}</td><td><b>{escape(key)}</b></td></tr>"
        for name, key in (*keys, *OTHER_KEYS)
    )
    _page(parent, "Keyboard Shortcuts").setHtml(
        f'<table cellpadding="4" width="100%">{rows}</table>'
    )


def show_about(parent: QWidget) -> None:
    credits = (ASSETS / "CREDITS.md").read_text("utf-8")
    _page(parent, "About K-Means Magnets").setMarkdown(
        f"## K-Means Magnets {version('kmeans-magnets')}\n\nWatch k-means work.\n\n{credits}"
    )


def _page(parent: QWidget, title: str) -> QTextBrowser:
    box = dialog(parent, title)
    page = named(QTextBrowser(), title)
    close = row(None, button("Close", box.accept))
    box.setLayout(column(page, close, gap=12, margins=(14, 14, 14, 14)))
    box.resize(540, 560)
    box.open()
    return page
