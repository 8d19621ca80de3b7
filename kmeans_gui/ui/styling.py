"""Keeps the window's style sheet in step with the theme.

When a sheet changes, Qt restyles everything under its widget, hidden or not, in one go. That is too
long a wait for the whole window. So the window keeps its first sheet, and for another theme each
part in turn is given one that overrides it.
"""

from functools import partial

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from kmeans_gui.ui.curtain import Curtain
from kmeans_gui.ui.theme import Theme


class Styler:
    def __init__(self, theme: Theme, curtain: Curtain) -> None:
        self.theme = self._first_theme = theme
        self._curtain = curtain
        self._sheet = ""  # for the parts
        self._parts: list[QWidget] = []

    def add(self, *parts: QWidget) -> None:
        """No part may hold another."""
        self._parts = list(dict.fromkeys([*filter(isValid, self._parts), *parts]))
        for part in parts:
            self._restyle(part)

    def change_to(self, theme: Theme) -> None:
        self.theme = theme
        self._sheet = "" if theme == self._first_theme else theme.style_sheet()
        self._curtain.do_first(partial(self._restyle, part) for part in self._parts)

    def _restyle(self, part: QWidget) -> None:
        if isValid(part) and part.styleSheet() != self._sheet:
            part.setStyleSheet(self._sheet)
