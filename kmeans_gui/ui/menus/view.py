"""The View menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from kmeans_gui.document.frame import Frame
from kmeans_gui.document.plan import LAYERS
from kmeans_gui.ui.canvas.keyboard import DIRECTIONS
from kmeans_gui.ui.preferences import THEMES

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow

ZOOM = 1.4


def fill(window: MainWindow, menu: QMenu) -> None:
    add, when = window.commands.add, window.commands.when
    live, keyboard, preferences, side = (
        window.live,
        window.keyboard,
        window.preferences,
        window.side,
    )

    def shows(layer: str) -> bool:
        return layer in live.plan.layers

    for layer, title in LAYERS.items():
        is_true = when(partial(Frame.can_show, layer=layer))
        add(
            menu,
            layer,
            title.title(),
            partial(live.toggle, layer),
            "",
            is_true,
            partial(shows, layer),
        )
    menu.addSeparator()
    add(menu, "zoom_in", "Zoom In", partial(keyboard.zoom, ZOOM), "Ctrl++ Ctrl+=")
    add(menu, "zoom_out", "Zoom Out", partial(keyboard.zoom, 1 / ZOOM), "Ctrl+-")
    pan = menu.addMenu("Pan")
    for name, way in DIRECTIONS.items():
        add(pan, f"pan:{name}", f"Pan {name}", partial(keyboard.pan, way), f"Alt+Shift+{name}")
    add(menu, "reset_view", "Reset View", window.stage.reset_view, "Ctrl+0")
    menu.addSeparator()
    for page, title, key in (("data", "Data Panel", "Ctrl+D"), ("explore", "Explore", "Ctrl+I")):
        add(menu, page, title, partial(side.toggle, page), key, None, partial(side.shows, page))
    menu.addSeparator()

    def has_theme(choice: str) -> bool:
        return preferences.theme_choice == choice

    themes = menu.addMenu("Theme")
    for choice, title in THEMES.items():
        choose = partial(preferences.choose_theme, choice)
        add(themes, f"theme:{choice}", title, choose, checked=partial(has_theme, choice))
    themes.addSeparator()
    add(themes, "switch_theme", "Switch Light and Dark", preferences.switch_theme, "Ctrl+T")
    add(
        menu,
        "reduce_motion",
        "Reduce Motion",
        lambda: preferences.reduce_motion(not preferences.reduces_motion),
        checked=lambda: preferences.reduces_motion,
    )
    present = window.toggle_presenting
    add(menu, "present", "Present", present, "F11 F5", checked=lambda: preferences.is_presenting)
