"""Each cluster in words, with links that select it, name it, or select one of its rows."""

import html
from collections import defaultdict

import numpy as np
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtWidgets import QTextBrowser

from kmeans_gui.analysis.portraits import Example, Portrait
from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.ui.theme import Theme

PAGE = 25  # clusters, since laying out hundreds would stall the window


class Portraits(QTextBrowser):
    points_picked = Signal(object)
    cluster_picked = Signal(int)
    naming_asked = Signal(int)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._portraits: tuple[Portrait, ...] = ()
        self._legend: Legend = ()
        self._first = 0
        self.setAccessibleName("Each cluster in words")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QTextBrowser { border: none; padding: 0; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)  # a dropped file is the window's
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._follow)

    def show_portraits(self, portraits: tuple[Portrait, ...], legend: Legend, theme: Theme) -> None:
        self._portraits, self._legend = portraits, legend
        self.document().setDefaultStyleSheet(
            f"a {{ color: {theme.accent}; text-decoration: none; }}"
            f".title {{ color: {theme.text}; font-weight: 600; }}"
            f".quiet {{ color: {theme.muted}; font-size: 12px; }}"
            ".sentence { font-size: 14px; margin-bottom: 5px; }"
            "p { margin: 3px 0 0 0; } .last { margin-bottom: 20px; }"
        )
        place = self.verticalScrollBar().value()
        self._turn_to(self._first if self._first < len(legend) else 0)
        self.verticalScrollBar().setValue(place)

    def _turn_to(self, first: int) -> None:
        self._first, page, count = first, slice(first, first + PAGE), len(self._legend)
        turns = " · ".join(
            _link("page", start, f"Clusters {start + 1:,} to {min(start + PAGE, count):,}")
            for start in (first - PAGE, first + PAGE)
            if 0 <= start < count
        )
        sections = "".join(map(_section, self._portraits[page], self._legend[page]))
        self.setHtml(sections + f"<p>{turns}</p>" * bool(turns))

    def _follow(self, link: QUrl) -> None:
        kind, index = link.scheme(), int(link.path())
        if kind == "point":
            self.points_picked.emit(np.array([index], np.intp))
        elif kind == "page":
            self._turn_to(index)
        else:
            (self.naming_asked if kind == "name" else self.cluster_picked).emit(index)


def _section(portrait: Portrait, key: Key) -> str:
    cluster = key.number - 1
    parts = [
        f'<p><span style="color: {html.escape(key.colour)}">●</span>&nbsp;'
        f'{_link("cluster", cluster, key.title, "title")}&nbsp; <span class="quiet">'
        f"{html.escape(portrait.extent)} · {_link('name', cluster, 'Rename…')}</span></p>",
        f'<p class="sentence">{html.escape(portrait.sentence)}</p>',
    ]
    for title, examples in (("Typical", portrait.typical), ("Oddest", portrait.odd)):
        if examples:
            parts.append(f'<p class="quiet">{title}: {_examples(examples)}</p>')
    return "".join(parts[:-1]) + parts[-1].replace('class="', 'class="last ', 1)


def _examples(examples: tuple[Example, ...]) -> str:
    """Rows that are odd in the same way share the explanation."""
    alike = defaultdict(list)
    for example in examples:
        title = example.title.replace(" ", "\N{NO-BREAK SPACE}", 1)
        alike[example.oddity].append(_link("point", example.point, title))
    return " · ".join(
        " · ".join(links) + f" ({html.escape(oddity)})" * bool(oddity)
        for oddity, links in alike.items()
    )


def _link(kind: str, index: int, text: str, look: str = "") -> str:
    return f'<a href="{kind}:{index}" class="{look}">{html.escape(text)}</a>'
