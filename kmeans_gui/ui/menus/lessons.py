"""The Lessons menu."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.resources import built_in_lessons
from kmeans_gui.ui.dialogs.messages import tell
from kmeans_gui.ui.widgets import literal
from kmeans_gui.ui.work.asking import ask_where
from kmeans_gui.writing import atomic

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    add, guide, opener = window.commands.add, window.guide, window.opener
    for path in built_in_lessons():
        add(menu, f"lesson:{path.stem}", path.stem, partial(opener.open_path, path))
    menu.addSeparator()
    add(menu, "open_lesson", "Open a Lesson…", opener.ask_for_lesson)
    copies = menu.addMenu("Save a Copy to Edit")
    menu.aboutToShow.connect(partial(_list_titles, window, copies))
    add(menu, "leave_lesson", "Leave the Lesson", guide.leave, "", lambda: bool(guide.lesson))


def _list_titles(window: MainWindow, copies: QMenu) -> None:
    """Read when the menu opens, so that the launch does not wait for them."""
    from kmeans_gui.document.lessons import title_of

    copies.clear()
    for path in built_in_lessons():
        title = literal(title_of(path))
        window.commands[f"lesson:{path.stem}"].setText(title)
        copies.addAction(f"{title}…", partial(_save_copy, window, path))


def _save_copy(window: MainWindow, lesson: Path) -> None:
    def write(path: Path) -> None:
        try:
            with atomic(path) as file:
                file.write(lesson.read_bytes())
        except ValueError as fault:
            tell(window, "The lesson was not copied", str(fault))

    suggested = window.saver.folder() / lesson.name.lstrip("0123456789-")
    ask_where(window, "Save a Copy of the Lesson", suggested, {lesson.suffix: "Lessons"}, write)
