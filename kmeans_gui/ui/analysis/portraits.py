"""Each cluster in words, with links to its typical and its odd rows."""

import html
from collections import defaultdict

import numpy as np
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from kmeans_gui.analysis.portraits import Example, Portrait
from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.ui.theme import Theme


class Portraits(QTextBrowser):
    points_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Each cluster in words")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QTextBrowser { border: none; padding: 0; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._pick)

    def show_portraits(self, portraits: tuple[Portrait, ...], legend: Legend, theme: Theme) -> None:
        place = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(
            f"a {{ color: {theme.accent}; text-decoration: none; }}"
            f".quiet {{ color: {theme.muted}; font-size: 12px; }}"
            "p { margin: 2px 0 0 0; } .last { margin-bottom: 16px; }"
        )
        self.setHtml("".join(map(_section, portraits, legend)))
        self.verticalScrollBar().setValue(place)

    def _pick(self, link: QUrl) -> None:
        self.points_picked.emit(np.array([int(link.fragment())], np.intp))


def _section(portrait: Portrait, key: Key) -> str:
    heading = (
        f'<span style="color: {html.escape(key.colour)}">●</span>&nbsp;'
        f'<span style="font-weight: 600">{html.escape(key.title)}</span>&nbsp; '
        f'<span class="quiet">{html.escape(portrait.extent)}</span>'
    )
    lines = [heading, html.escape(portrait.sentence)]
    for title, examples in (("Typical", portrait.typical), ("Oddest", portrait.odd)):
        if examples:
            lines.append(f'<span class="quiet">{title}: {_links(examples)}</span>')
    return "".join(f"<p>{line}</p>" for line in lines[:-1]) + f'<p class="last">{lines[-1]}</p>'


def _links(examples: tuple[Example, ...]) -> str:
    """Rows that are odd in the same way share the explanation."""
    alike = defaultdict(list)
    for example in examples:
        title = html.escape(example.title).replace(" ", "&nbsp;", 1)
        alike[example.oddity].append(f'<a href="#{example.point}">{title}</a>')
    return " · ".join(
        " · ".join(links) + f" ({html.escape(oddity)})" * bool(oddity)
        for oddity, links in alike.items()
    )
