"""The questions about files: which to read, where to write, and what to do with work."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from kmeans_gui.ui.dialogs.messages import message_box
from kmeans_gui.ui.widgets import named

Role = QMessageBox.ButtonRole
LONGEST_STEM = 60


def stem_for(title: str, ending: str = "") -> str:
    """A file name for what is made from the data with this title."""
    return re.sub(r"\W+", "-", f"{Path(title).stem[:LONGEST_STEM]} {ending}").strip("-") or "work"


def ask_which(
    window: QWidget, title: str, folder: Path | str, read: Callable[[Path], None], kinds: str = ""
) -> None:
    chooser = QFileDialog(window, title, str(folder), kinds)
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    chooser.fileSelected.connect(lambda name: read(Path(name)))
    chooser.finished.connect(chooser.deleteLater)
    chooser.open()


def ask_where(
    window: QWidget,
    title: str,
    suggested: Path,
    kinds: Mapping[str, str],
    write: Callable[[Path], None],
) -> None:
    """`kinds` has a title for each extension. `suggested` has the first of them."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    chooser = QFileDialog(window, title, str(suggested.parent), ";;".join(suffixes))
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(suggested.suffix)
    chooser.selectFile(suggested.name)
    chooser.filterSelected.connect(lambda kind: chooser.setDefaultSuffix(suffixes[kind]))
    chooser.fileSelected.connect(lambda name: write(Path(name)))
    chooser.finished.connect(chooser.deleteLater)
    chooser.open()


def ask_about_work(
    window: QWidget,
    question: str,
    detail: str,
    keep: tuple[str, Callable[[], None]],
    discard: Callable[[], None],
    later: tuple[str, Callable[[], None]],
) -> QMessageBox:
    """Enter keeps the work, and Escape puts the choice off, so no stray key discards it."""
    box = message_box(window, QMessageBox.Icon.Question, f"{question}\n\n{detail}")
    keeping = named(box.addButton(keep[0], Role.AcceptRole), keep[0].rstrip("…"), "primary")
    discarding = named(box.addButton("Discard", Role.DestructiveRole), "Discard")
    box.setEscapeButton(named(box.addButton(later[0], Role.RejectRole), later[0]))
    box.setDefaultButton(keeping)
    keeping.style().polish(keeping)
    answers = {keeping: keep[1], discarding: discard}
    box.finished.connect(lambda: answers.get(box.clickedButton(), later[1])())  # type: ignore[call-overload]
    box.open()
    return box
