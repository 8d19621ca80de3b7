"""The Edit menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.document import editing
from kmeans_gui.ui.canvas.keyboard import DIRECTIONS
from kmeans_gui.ui.widgets import literal

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow

TOOLS = {
    "move": ("Move Magnets", "V"),
    "lasso": ("Lasso Points", "L"),
    "paint": ("Paint Points", "B"),
    "erase": ("Erase Points", "E"),
}


def fill(window: MainWindow, menu: QMenu) -> None:
    commands, live, hand, keyboard = window.commands, window.live, window.hand, window.keyboard
    add, when = commands.add, commands.when
    add(menu, "undo", "Undo", live.undo, "Ctrl+Z", lambda: bool(live.history.past))
    add(menu, "redo", "Redo", live.redo, "Ctrl+Shift+Z Ctrl+Y", lambda: bool(live.history.future))
    commands.updated.connect(partial(_name_changes, window))
    menu.addSeparator()
    for tool, (title, key) in TOOLS.items():
        usable = when(editing.can_paint) if tool in ("paint", "erase") else None
        add(menu, tool, title, partial(hand.take, tool), key, usable, partial(hand.holds, tool))
    menu.addSeparator()
    editable = when(lambda frame: frame.run.is_editable)
    add(menu, "next_magnet", "Select Next Magnet", keyboard.select_next, "M", editable)

    def can_act() -> bool:
        return hand.holds_brush or editable()

    add(menu, "add_magnet", "Add a Magnet, or Dab", keyboard.add, "A Ins", can_act)
    add(menu, "remove_magnet", "Remove the Magnet", keyboard.remove, "Del Backspace", editable)
    nudge = menu.addMenu("Nudge the Magnet or Brush")
    for name, way in DIRECTIONS.items():
        act = partial(keyboard.nudge, way)
        add(nudge, f"nudge:{name}", f"Nudge {name}", act, f"Alt+{name}", can_act)
    menu.addSeparator()
    picker, has_rows = window.picker, when(lambda frame: frame.plan.selection)
    add(
        menu, "copy_plot", "Copy the Plot", lambda: window.figures.copy_plot(), "Ctrl+C", when(bool)
    )
    add(menu, "find", "Find Rows…", window.side.find_rows, "Ctrl+F")
    add(menu, "copy_rows", "Copy Selected Rows", picker.copy, "Ctrl+Shift+C", has_rows)
    add(menu, "cluster_rows", "Cluster Selected Rows", picker.cluster_them, "", has_rows)
    add(menu, "deselect", "Select None", picker.clear, "Ctrl+Shift+A", has_rows)


def _name_changes(window: MainWindow) -> None:
    history = window.live.history
    undone = history.present.change if history.past else ""
    redone = history.future[0].change if history.future else ""
    window.commands["undo"].setText(literal(f"Undo {undone}".strip()))
    window.commands["redo"].setText(literal(f"Redo {redone}".strip()))
