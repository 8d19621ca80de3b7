"""The Compare menu."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.document.moment import END, Cursor

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    add, live = window.commands.add, window.live
    has_run = window.commands.when(lambda frame: frame.run.entry or frame.run.coming)

    def unpin() -> None:
        live.change("clearing pins", replace(live.plan, pins=()))

    def shows(count: int) -> bool:
        return len(live.plan.recipes) == count

    def show(count: int) -> None:
        if not shows(count):
            live.change("comparing", live.plan.side_by_side(count))

    def study() -> None:
        window.player.pause()
        live.change("the classic study", live.plan.classic_study(), Cursor(END))

    add(
        menu,
        "pin",
        "Pin This Run",
        lambda: live.change("pinning", live.plan.pinned()),
        "P",
        has_run,
    )
    add(menu, "unpin", "Clear Pinned Runs", unpin, "", lambda: bool(live.plan.pins))
    menu.addSeparator()
    for count, title in ((1, "One Run"), (2, "Two Runs"), (4, "Four Runs")):
        act, is_shown = partial(show, count), partial(shows, count)
        add(menu, f"runs:{count}", title, act, f"Ctrl+{count}", checked=is_shown)
    add(menu, "study", "The Classic Study", study)
    menu.addSeparator()
    add(menu, "trials", "Try 100 Starts", window.side.try_starts, "T", has_run)
    add(menu, "choose_k", "Choose k", window.side.choose_k, "K", window.commands.when(bool))
