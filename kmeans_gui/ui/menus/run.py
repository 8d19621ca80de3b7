"""The Run menu. In a lesson, Step and Back turn its pages."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.document.moment import BEGINNING, END, NEXT_ITERATION, PLACED, Cursor
from kmeans_gui.document.plan import LARGEST_SEED, Edit

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow


def fill(window: MainWindow, menu: QMenu) -> None:
    commands, player, guide = window.commands, window.player, window.guide
    add, when = commands.add, commands.when
    has_next = when(lambda frame: frame.coming, or_computing=True)
    has_past = when(lambda frame: frame.moment != BEGINNING, or_computing=True)

    def press(way: int) -> None:
        (guide.turn if guide.lesson else player.press)(way)

    def can_step() -> bool:
        return (player.is_playing or not guide.is_on_last_page) if guide.lesson else has_next()

    def can_go_back() -> bool:
        return guide.number > 0 if guide.lesson else has_past()

    add(menu, "step", "Step", partial(press, 1), "Space Right Down PgDown", can_step)
    add(menu, "back", "Back", partial(press, -1), "Left Up PgUp Shift+Space", can_go_back)
    iterate = partial(player.press, NEXT_ITERATION)
    add(menu, "iterate", "Next Iteration", iterate, "Shift+Right", has_next)
    add(menu, "run", "Run", player.toggle, "R", lambda: has_next() or has_past())
    player.changed.connect(lambda: commands["run"].setText("Pause" if player.is_playing else "Run"))
    add(menu, "finish", "Finish", partial(player.go, END), "End", has_next)
    add(menu, "rewind", "Rewind", partial(player.go, BEGINNING), "Home", has_past)
    menu.addSeparator()
    add(menu, "faster", "Faster", lambda: player.set_notch(player.notch + 1), "]")
    add(menu, "slower", "Slower", lambda: player.set_notch(player.notch - 1), "[")
    menu.addSeparator()
    add(menu, "new_start", "New Start", partial(_new_start, window), "N")
    can_refine = when(lambda frame: frame.run.can_refine)
    add(menu, "refine", "Refine", partial(_refine, window), "F", can_refine)
    add(menu, "escape", "Cancel or Leave", window.escape, "Esc")


def _new_start(window: MainWindow) -> None:
    plan = window.live.plan
    if plan.recipe.start is None:
        plan = plan.with_settings(seed=(plan.recipe.settings.seed + 1) % (LARGEST_SEED + 1))
    else:
        plan = plan.by_hand()
    window.live.change("a new start", plan, Cursor(PLACED))


def _refine(window: MainWindow) -> None:
    if frame := window.live.settled_frame:
        plan = frame.plan.with_recipe(frame.plan.recipe.edited(Edit("refine")))
        window.live.change("refining", plan, Cursor(None))
        window.player.play()
