"""Every action of the window, with its menu, its keys, and when it can be used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from kmeans_gui.data.samples import SAMPLES
from kmeans_gui.document import editing
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.lessons import built_in_lessons, read_lesson
from kmeans_gui.document.moment import BEGINNING, END, NEXT_ITERATION, PLACED, Cursor, Moment
from kmeans_gui.document.plan import LARGEST_SEED, LAYERS, Edit
from kmeans_gui.document.sources import FileSource, SampleSource
from kmeans_gui.ui.dialogs.help import show_about, show_shortcuts
from kmeans_gui.ui.preferences import THEMES
from kmeans_gui.ui.widgets import literal

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow

Test = Callable[[], bool]
TOOLS = {
    "move": ("Move Magnets", "V"),
    "paint": ("Paint Points", "B"),
    "erase": ("Erase Points", "E"),
}
DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class Commands(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._live = window, window.live
        self._actions: dict[str, QAction] = {}
        self._states: list[tuple[Callable[[bool], None], Test]] = []
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&View", self._view),
            ("&Run", self._run),
            ("&Compare", self._compare),
            ("&Lessons", self._lessons),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))
        for signal in (
            *(window.live.requested, window.live.framed, window.player.changed),
            *(window.hand.changed, window.guide.changed, window.preferences.changed),
        ):
            signal.connect(self.update)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def update(self) -> None:
        for setter, test in self._states:
            setter(test())
        history = self._live.document.history
        undone = history.present.change if history.past else ""
        self["undo"].setText(literal(f"Undo {undone}".strip()))
        self["redo"].setText(
            literal(f"Redo {history.future[0].change}" if history.future else "Redo")
        )
        self["run"].setText("Pause" if self._window.player.is_playing else "Run")

    def add(
        self,
        menu: QMenu,
        name: str,
        title: str,
        act: Callable[[], object],
        *keys: str,
        enabled: Test | None = None,
        checked: Test | None = None,
    ) -> None:
        action = self._actions[name] = QAction(title, self._window)
        action.setObjectName(name)
        action.setToolTip(title.rstrip("…").capitalize())
        action.setShortcuts([QKeySequence(key) for key in keys])

        def trigger() -> None:
            act()
            self.update()

        action.triggered.connect(trigger)
        menu.addAction(action)
        self._window.addAction(action)  # so that its keys work with the menus hidden
        if enabled:
            self._states.append((action.setEnabled, enabled))
        if checked:
            action.setCheckable(True)
            self._states.append((action.setChecked, checked))

    def _frame_has(self, test: Callable[[Frame], object], or_computing: bool = False) -> Test:
        """With `or_computing` a press is taken, not lost, while the answer is not yet known."""
        live = self._live
        return lambda: (or_computing and live.is_computing) or bool(live.frame and test(live.frame))

    def _file(self, menu: QMenu) -> None:
        window, opener = self._window, self._window.opener
        self.add(menu, "open", "Open…", opener.ask, "Ctrl+O")
        recent = menu.addMenu("Open Recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        samples = menu.addMenu("Open Sample")
        for name, sample in SAMPLES.items():
            self.add(
                samples, f"sample:{name}", sample.title, partial(opener.open, SampleSource(name))
            )
        self.add(menu, "blank", "New Blank Sheet", window.hand.blank_sheet, "Ctrl+N")
        self.add(menu, "paste", "Paste Cells", opener.paste, "Ctrl+V")
        is_file = self._frame_has(lambda frame: isinstance(frame.plan.source, FileSource))
        self.add(menu, "reload", "Reload", opener.reload, "Ctrl+R", enabled=is_file)
        menu.addSeparator()
        self.add(menu, "close", "Close", window.close, "Ctrl+W", "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        preferences = self._window.preferences
        menu.clear()
        for path in preferences.recent:
            menu.addAction(literal(str(path)), partial(self._window.opener.open_path, path))
        menu.addSeparator()
        menu.addAction("Clear List", preferences.forget_recent).setEnabled(bool(preferences.recent))

    def _edit(self, menu: QMenu) -> None:
        live, hand, stage = self._live, self._window.hand, self._window.stage
        self.add(
            menu,
            "undo",
            "Undo",
            live.undo,
            "Ctrl+Z",
            enabled=lambda: bool(live.document.history.past),
        )
        self.add(
            *(menu, "redo", "Redo", live.redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            enabled=lambda: bool(live.document.history.future),
        )
        menu.addSeparator()
        for tool, (title, key) in TOOLS.items():
            self.add(
                *(menu, tool, title, partial(hand.take, tool), key),
                enabled=None if tool == "move" else self._frame_has(editing.can_paint),
                checked=partial(lambda tool: hand.tool == tool, tool),
            )
        menu.addSeparator()
        editable = self._frame_has(lambda frame: frame.run.is_editable)
        self.add(
            menu, "next_magnet", "Select Next Magnet", stage.select_next, "M", enabled=editable
        )
        self.add(menu, "add_magnet", "Add a Magnet", stage.add_magnet, "A", "Ins", enabled=editable)
        self.add(
            *(menu, "remove_magnet", "Remove Selected Magnet", stage.remove_selected),
            *("Del", "Backspace"),
            enabled=editable,
        )
        nudge = menu.addMenu("Nudge Selected Magnet")
        for name, way in DIRECTIONS.items():
            act = partial(stage.nudge, QPointF(*way))
            self.add(nudge, f"nudge:{name}", f"Nudge {name}", act, f"Alt+{name}", enabled=editable)

    def _view(self, menu: QMenu) -> None:
        window, live, preferences = self._window, self._live, self._window.preferences
        for layer, title in LAYERS.items():
            self.add(
                *(menu, layer, title.title(), partial(self._toggle_layer, layer)),
                enabled=self._frame_has(partial(Frame.can_show, layer=layer)),
                checked=partial(lambda layer: layer in live.plan.layers, layer),
            )
        menu.addSeparator()
        self.add(menu, "zoom_in", "Zoom In", partial(window.stage.zoom, 1.4), "Ctrl++", "Ctrl+=")
        self.add(menu, "zoom_out", "Zoom Out", partial(window.stage.zoom, 1 / 1.4), "Ctrl+-")
        pan = menu.addMenu("Pan")
        for name, way in DIRECTIONS.items():
            act = partial(window.stage.pan, QPointF(*way))
            self.add(pan, f"pan:{name}", f"Pan {name}", act, f"Alt+Shift+{name}")
        self.add(menu, "reset_view", "Reset View", window.stage.reset_view, "Ctrl+0")
        menu.addSeparator()
        self.add(
            menu, "data", "Data Panel", window.toggle_data, "Ctrl+D", checked=window.shows_data
        )
        themes = menu.addMenu("Theme")
        for choice, title in THEMES.items():
            self.add(
                *(themes, f"theme:{choice}", title, partial(preferences.choose_theme, choice)),
                checked=partial(lambda choice: preferences.theme_choice == choice, choice),
            )
        self.add(
            *(menu, "reduce_motion", "Reduce Motion"),
            lambda: preferences.reduce_motion(not preferences.reduces_motion),
            checked=lambda: preferences.reduces_motion,
        )
        self.add(
            *(menu, "present", "Present", window.toggle_presenting, "F11", "F5"),
            checked=lambda: preferences.is_presenting,
        )

    def _toggle_layer(self, layer: str) -> None:
        plan = self._live.plan
        self._live.change(LAYERS[layer].lower(), replace(plan, layers=plan.layers ^ {layer}))

    def _run(self, menu: QMenu) -> None:
        player, guide = self._window.player, self._window.guide
        has_next = self._frame_has(lambda frame: frame.coming, or_computing=True)
        has_past = self._frame_has(lambda frame: frame.moment != BEGINNING, or_computing=True)
        self.add(
            *(menu, "step", "Step", partial(self._press, 1), "Space", "Right", "Down", "PgDown"),
            enabled=lambda: not guide.is_on_last_page if guide.lesson else has_next(),
        )
        self.add(
            *(menu, "back", "Back", partial(self._press, -1), "Left", "Up", "PgUp", "Shift+Space"),
            enabled=lambda: guide.number > 0 if guide.lesson else has_past(),
        )
        self.add(menu, "iterate", "Next Iteration", self._iterate, "Shift+Right", enabled=has_next)
        self.add(menu, "run", "Run", player.toggle, "R", enabled=lambda: has_next() or has_past())
        self.add(menu, "finish", "Finish", partial(self._go, END), "End", enabled=has_next)
        self.add(menu, "rewind", "Rewind", partial(self._go, BEGINNING), "Home", enabled=has_past)
        menu.addSeparator()
        self.add(menu, "faster", "Faster", lambda: player.set_notch(player.notch + 1), "]")
        self.add(menu, "slower", "Slower", lambda: player.set_notch(player.notch - 1), "[")
        menu.addSeparator()
        self.add(menu, "new_start", "New Start", self._new_start, "N")
        can_refine = self._frame_has(lambda frame: frame.run.can_refine)
        self.add(menu, "refine", "Refine", self._refine, "F", enabled=can_refine)
        self.add(menu, "escape", "Cancel or Leave", self._window.escape, "Esc")

    def _press(self, direction: int) -> None:
        if self._window.guide.lesson:
            self._window.guide.turn(direction)
        else:
            self._window.player.pause()
            self._live.press(direction)

    def _go(self, moment: Moment) -> None:
        self._window.player.pause()
        self._live.go(moment)

    def _iterate(self) -> None:
        self._window.player.pause()
        self._live.press(NEXT_ITERATION)

    def _new_start(self) -> None:
        plan = self._live.plan
        if plan.recipe.start is None:
            plan = plan.with_settings(seed=(plan.recipe.settings.seed + 1) % (LARGEST_SEED + 1))
        else:
            plan = plan.by_hand()
        self._live.change("a new start", plan, Cursor(PLACED))

    def _refine(self) -> None:
        if frame := self._live.settled_frame:
            plan = frame.plan.with_recipe(frame.plan.recipe.edited(Edit("refine")))
            self._live.change("refining", plan, Cursor(None))
            self._window.player.play()

    def _compare(self, menu: QMenu) -> None:
        live = self._live
        has_run = self._frame_has(lambda frame: frame.run.entry or frame.run.coming)
        self.add(
            *(menu, "pin", "Pin This Run", lambda: live.change("pinning", live.plan.pinned()), "P"),
            enabled=has_run,
        )
        self.add(
            *(menu, "unpin", "Clear Pinned Runs"),
            lambda: live.change("clearing pins", replace(live.plan, pins=())),
            enabled=lambda: bool(live.plan.pins),
        )
        menu.addSeparator()
        for count, title in ((1, "One Run"), (2, "Two Runs"), (4, "Four Runs")):
            self.add(
                *(
                    menu,
                    f"runs:{count}",
                    title,
                    partial(self._side_by_side, count),
                    f"Ctrl+{count}",
                ),
                checked=partial(lambda count: len(live.plan.recipes) == count, count),
            )
        self.add(menu, "study", "The Classic Study", self._study)
        menu.addSeparator()
        self.add(menu, "trials", "Try 100 Starts", self._window.try_starts, "T", enabled=has_run)

    def _side_by_side(self, count: int) -> None:
        if count != len(self._live.plan.recipes):
            self._live.change("comparing", self._live.plan.side_by_side(count))

    def _study(self) -> None:
        self._window.player.pause()
        self._live.change("the classic study", self._live.plan.classic_study(), Cursor(END))

    def _lessons(self, menu: QMenu) -> None:
        guide, opener = self._window.guide, self._window.opener
        for path in built_in_lessons():
            self.add(menu, f"lesson:{path.stem}", _title_of(path), partial(opener.open_path, path))
        menu.addSeparator()
        self.add(menu, "open_lesson", "Open a Lesson…", opener.ask_for_lesson)
        self.add(
            menu,
            "leave_lesson",
            "Leave the Lesson",
            guide.leave,
            enabled=lambda: bool(guide.lesson),
        )

    def _help(self, menu: QMenu) -> None:
        show = partial(show_shortcuts, self._window, self._actions.values())
        self.add(menu, "shortcuts", "Keyboard Shortcuts", show, "F1")
        self.add(menu, "about", "About", partial(show_about, self._window))


def _title_of(lesson: Path) -> str:
    try:
        return literal(read_lesson(lesson).title)
    except ValueError:  # a teacher's faulty edit is explained when it is opened
        return literal(lesson.name)
