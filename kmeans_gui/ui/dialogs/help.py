"""The list of shortcuts, and the About box."""

from collections.abc import Iterable, Iterator
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QTextBrowser, QWidget

from kmeans_gui.resources import ASSETS
from kmeans_gui.ui.widgets import button, column, dialog, named, row

OTHER_KEYS = [
    ("Go to the next control", "Tab"),
    ("Press the focused button", "Enter"),
    ("Move in a slider, a table or the tabs", "Ctrl and an arrow key"),
]


def show_shortcuts(parent: QWidget, menus: Iterable[QMenu]) -> None:
    groups = {menu.title().replace("&", ""): list(_keys_in(menu)) for menu in menus}
    rows = []
    for title, keys in ({"Run": groups["Run"]} | groups | {"Anywhere": OTHER_KEYS}).items():
        rows += [f"<tr><td colspan=2><br><big><b>{title}</b></big></td></tr>"] * bool(keys)
        rows += [f"<tr><td>{escape(name)}</td><td>{escape(key)}</td></tr>" for name, key in keys]
    table = f'<table cellpadding="3" width="100%">{"".join(rows)}</table>'
    _page(parent, "Keyboard Shortcuts").setHtml(table)


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    native = QKeySequence.SequenceFormat.NativeText
    for each in (menu, *menu.findChildren(QMenu)):
        for action in each.actions():
            if keys := action.shortcuts():
                yield action.toolTip(), ", ".join(key.toString(native) for key in keys)


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version  # slow to import, so only when asked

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
