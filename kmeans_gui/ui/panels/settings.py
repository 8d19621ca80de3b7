"""The settings of the active run. Its radio buttons come from the engine's own tables."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout

from engine.metrics import METRICS, UPDATES
from engine.starts import STARTS
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import Cursor
from kmeans_gui.document.plan import LARGEST_SEED, LAYERS, MOST_MAGNETS
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.widgets import Choice, Number, action_button, button, column, label, named, row

BY_HAND = "hand"
MOST_ITERATIONS = 1_000_000
UNAVAILABLE = {
    "regions": "Regions would be untrue in a projection",
    "trails": "Magnets have no path of their own in this view",
    "shapes": "There are too many points to draw as shapes",
}


class SettingsPanel(QObject):
    """Its sections share the side bar with others, so it is not a widget itself."""

    def __init__(self, parent: QObject, live: LiveDocument, commands: Commands) -> None:
        super().__init__(parent)
        self._live = live
        self._k = Number("Magnets (k)", 1, MOST_MAGNETS)
        self._k.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._k.valueChanged.connect(self._set_k)
        self._fewer = button("−", self._k.stepDown, name="Fewer magnets")
        self._more = button("+", self._k.stepUp, name="More magnets")
        self._metric = Choice({name: metric.title for name, metric in METRICS.items()})
        self._metric.chosen.connect(lambda name: live.set("the distance", metric=name))
        self._update = Choice(UPDATES, across=True)
        self._update.chosen.connect(lambda name: live.set("the update", update=name))
        starts = {name: start.title for name, start in STARTS.items()}
        self._start = Choice(starts | {BY_HAND: "Place by hand"})
        self._start.chosen.connect(self._set_start)
        self._seed = Number("Seed", 0, LARGEST_SEED)
        self._seed.valueChanged.connect(lambda seed: live.set("the seed", seed=seed))
        self._limit = Number("Iteration limit", 0, MOST_ITERATIONS)
        self._limit.setFixedWidth(76)
        self._limit.valueChanged.connect(lambda most: live.set("the limit", max_iterations=most))

        # Set by a flag, or by choosing k. Otherwise the Refine button is all that is needed.
        self._refine = named(QCheckBox("Refine every run"), "Refine every run")
        self._refine.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._refine.clicked.connect(lambda refines: live.set("refining", refine=refines))

        self._layers = {
            layer: named(QCheckBox(title), title)
            for layer, title in LAYERS.items()
            if layer != "arrows"
        }
        layers = QGridLayout()
        layers.setVerticalSpacing(2)
        for index, (layer, box) in enumerate(self._layers.items()):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(commands[layer].trigger)
            layers.addWidget(box, *divmod(index, 2))

        count = row(self._fewer, self._k, self._more)
        seeding = row(
            label("Seed", "muted"), self._seed, action_button(commands["new_start"], "New start")
        )
        suggest = action_button(commands["choose_k"], "Suggest…", "link")
        count.setStretch(1, 1)
        seeding.setStretch(1, 1)
        section = partial(column, gap=5)
        self.sections = (
            section(row(label("Magnets (k)", "section"), None, suggest), count),
            section(label("Distance", "section"), self._metric),
            section(label("Move magnets to the", "section"), self._update),
            section(label("Start", "section"), self._start, seeding),
            section(row(label("Iteration limit", "section"), None, self._limit), self._refine),
            section(label("Show", "section"), layers),
        )
        live.requested.connect(self._show_plan)
        live.framed.connect(self._show_frame)

    def _set_k(self, k: int) -> None:
        self._live.change("k", self._live.plan.with_settings(k=k))

    def _set_start(self, name: str) -> None:
        plan = self._live.plan
        if name == BY_HAND and plan.recipe.start is None:
            self._live.change("the start", plan.by_hand(), Cursor())
        elif name != BY_HAND and (
            plan.recipe.start is not None or name != plan.recipe.settings.init
        ):
            self._live.change("the start", plan.with_settings(init=name))

    def _show_plan(self) -> None:
        plan = self._live.plan
        recipe, settings = plan.recipe, plan.recipe.settings
        is_drawn = recipe.start is None
        if is_drawn and not recipe.edits:
            self._k.show_value(settings.k)
        self._metric.show_value(settings.metric)
        self._update.show_value(settings.update)
        on_sphere, median = settings.objective.metric.on_sphere, self._update.buttons["median"]
        median.setEnabled(not on_sphere)
        median.setToolTip("Directions have no median" if on_sphere else "")
        self._start.show_value(str(settings.init) if is_drawn else BY_HAND)
        by_hand = "From a file" if isinstance(recipe.start, Path) else "Place by hand"
        self._start.buttons[BY_HAND].setText(by_hand)
        self._seed.show_value(settings.seed)
        self._limit.show_value(settings.max_iterations)
        self._refine.setChecked(settings.refine)
        self._refine.setVisible(settings.refine)
        for control in (self._k, self._fewer, self._more, self._seed):
            control.setEnabled(is_drawn)
        for layer, box in self._layers.items():
            box.setChecked(layer in plan.layers)

    def _show_frame(self, frame: Frame) -> None:
        if not self._live.is_computing:
            self._k.show_value(frame.run.k)
        for layer, box in self._layers.items():
            box.setEnabled(frame.can_show(layer))
            box.setToolTip("" if box.isEnabled() else UNAVAILABLE[layer])
