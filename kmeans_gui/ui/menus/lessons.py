"""The Lessons menu."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.document.lessons import built_in_lessons, read_lesson
from kmeans_gui.ui.widgets import literal

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    add, guide, opener = window.commands.add, window.guide, window.opener
    for path in built_in_lessons():
        add(menu, f"lesson:{path.stem}", _title_of(path), partial(opener.open_path, path))
    menu.addSeparator()
    add(menu, "open_lesson", "Open a Lesson…", opener.ask_for_lesson)
    add(menu, "leave_lesson", "Leave the Lesson", guide.leave, "", lambda: bool(guide.lesson))


def _title_of(lesson: Path) -> str:
    try:
        return literal(read_lesson(lesson).title)
    except ValueError:  # a teacher's faulty edit is explained when it is opened
        return literal(lesson.name)
