"""Under the plot: how the data is viewed and coloured, and what the view hides.

Two bare columns leave nothing to choose, so then it is not shown.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from kmeans_gui.data import tsne
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.matrix import pages_of
from kmeans_gui.document.viewing import VIEWS, component_count, numeric_columns, views_of
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.colour_key import ColourKeyStrip
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Menu, column, holding, label, named, row

NO_TSNE = "t-SNE (needs the tsne extra)"
ROOMY = 600


class ViewBar(QWidget):
    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__()
        self._live, self._preferences = live, preferences
        self._state: object = None
        self._view, self._colour = Menu("View"), Menu("Colour by")
        self._across, self._up = Menu("Across"), Menu("Up")
        self._arrows = named(QCheckBox("Arrows"), "Loading arrows")
        self._note, self._key = label(role="muted", wraps=True), ColourKeyStrip(preferences)
        self._view.activated.connect(lambda _: live.look(kind=self._view.currentData()))
        self._across.activated.connect(self._choose_axes)
        self._up.activated.connect(self._choose_axes)
        self._colour.activated.connect(self._choose_colour)
        self._arrows.clicked.connect(lambda: live.toggle("arrows"))

        axes, looks = row(self._view, self._across, self._up), row(self._arrows, None, self._colour)
        self._lines = menus = row(axes, looks)
        for menu, width in (
            (self._view, 180),
            (self._across, 150),
            (self._up, 150),
            (self._colour, 190),
        ):
            menu.setMaximumWidth(width)
            menu.setProperty("role", "small")
            (looks if menu is self._colour else axes).setStretchFactor(menu, width)
        axes.addStretch(1)
        menus.setStretch(0, 5)
        menus.setStretch(1, 4)
        self._menus = holding(menus)
        self.setLayout(column(self._key, self._menus, self._note, gap=5, margins=(14, 0, 14, 9)))
        self.hide()
        live.framed.connect(self._show)
        preferences.changed.connect(self._restyle)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways = QBoxLayout.Direction
        self._lines.setDirection(ways.LeftToRight if self.width() >= ROOMY else ways.TopToBottom)

    def _choose_axes(self) -> None:
        """Choosing what the other axis has swaps the two."""
        if (frame := self._live.frame) is None:
            return
        view, pair = frame.view, (self._across.currentData(), self._up.currentData())
        if view.kind == "matrix":
            self._live.look(page=pair[0])
            return
        name = "components" if view.kind == "pca" else "columns"
        self._live.look(**{name: getattr(view, name)[::-1] if pair[0] == pair[1] else pair})

    def _choose_colour(self) -> None:
        plan = replace(self._live.plan, colour_by=self._colour.currentData())
        self._live.change("the colouring", plan)

    def _restyle(self) -> None:
        if self._live.frame:
            self._show(self._live.frame)

    def _show(self, frame: Frame) -> None:
        dataset, view, scene = frame.dataset, frame.view, frame.run.scene
        note = frame.matrix.note if frame.matrix else scene.projection.note
        has_choices = len(dataset.table.columns) > 2 or len(dataset.table.columns) > len(
            dataset.columns
        )
        self.setVisible(has_choices or bool(note))
        self._note.setText(note)
        self._note.setVisible(bool(note))
        self._key.show_key(scene.colour_key)
        self._arrows.setChecked("arrows" in frame.plan.layers)
        self._menus.setVisible(has_choices and not self._preferences.is_presenting)
        if self._live.is_computing:
            return
        state = dataset, view, frame.plan.colour_by
        if state != self._state or self._view.currentData() != view.kind:
            self._state = state
            self._fill(frame)

    def _fill(self, frame: Frame) -> None:
        dataset, view = frame.dataset, frame.view
        titles = {kind: VIEWS[kind] for kind in views_of(dataset)}
        if lacks_tsne := "tsne" in titles and not tsne.is_available():
            titles["tsne"] = NO_TSNE
        self._view.show_choices(titles, view.kind, disabled=["tsne"] * lacks_tsne)
        self._view.setVisible(len(titles) > 1)
        colours = {each.name: f"Colour: {each.name}" for each in dataset.table.columns}
        self._colour.show_choices({None: "Colour: cluster", **colours}, frame.plan.colour_by)

        choices: Mapping[Any, str] = {}
        chosen: tuple[Any, ...] = ()
        if view.kind == "pca":
            choices = {index: f"PC{index + 1}" for index in range(component_count(dataset))}
            chosen = view.components
        elif view.kind == "columns":
            choices, chosen = (
                {each.name: each.name for each in numeric_columns(dataset)},
                view.columns,
            )
        elif view.kind == "matrix" and len(pages := pages_of(dataset)) > 1:
            choices = {i: f"Columns {page.start + 1}–{page.stop}" for i, page in enumerate(pages)}
            chosen = (view.page,)
        for side, menu in enumerate((self._across, self._up)):
            menu.setVisible(side < len(chosen))
            menu.setMaximumWidth(76 if view.kind == "pca" else 170)
            if side < len(chosen):
                menu.show_choices(choices, chosen[side])
        self._arrows.setVisible(frame.can_show("arrows"))
