"""The choices of the Export dialog."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from kmeans_gui.export.figures.catalogue import PLOTS, offered
from kmeans_gui.export.figures.formats import FORMATS
from kmeans_gui.export.figures.page import BACKGROUNDS, PRESETS, Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.ui.widgets import Choice, Menu, Number, column, label, named, row

CUSTOM = "custom"
# Each of the page's numbers: its title, unit, least and most.
NUMBERS = {
    "width": ("Width", "mm", 30, 1200),
    "height": ("Height", "mm", 30, 1200),
    "dpi": ("Resolution", "dpi", 36, 1200),
    "text_size": ("Text", "pt", 4, 48),
}


@dataclass(frozen=True)
class Order:
    plot: str = "both"
    kind: str = "png"
    page: Page = PRESETS["standard"].page


class ExportForm(QWidget):
    changed = Signal()

    def __init__(self, subject: Subject, order: Order) -> None:
        super().__init__()
        self._plots = offered(subject)
        self._has_run = any(run.entry or run.coming for run in subject.shown.runs)
        self._plot, self._kind, self._preset = Menu("Plot"), Menu("Format"), Menu("Size")
        self._plot.setToolTip("An analysis can be exported once its panel has shown it.")
        self._numbers = {name: self._number(name) for name in NUMBERS}
        self._background = Choice(BACKGROUNDS, across=True)
        self._narrated = named(QCheckBox("Heading and narration"), "Heading and narration")
        fields = [
            column(label(NUMBERS[name][0], "muted"), number, gap=3)
            for name, number in self._numbers.items()
        ]
        sizes = self._preset, row(*fields[:2], gap=8), row(*fields[2:], gap=8)
        self.setLayout(
            column(
                _section("Plot", self._plot, self._narrated),
                _section("Format", self._kind),
                _section("Size", *sizes),
                _section("Background", self._background),
                None,
                gap=16,
            )
        )
        self._plot.activated.connect(lambda: self.choose(plot=self._plot.currentData()))
        self._kind.activated.connect(lambda: self.choose(kind=self._kind.currentData()))
        self._preset.activated.connect(self._choose_preset)
        self._background.chosen.connect(lambda choice: self._change_page(background=choice))
        self._narrated.clicked.connect(lambda is_on: self._change_page(is_narrated=is_on))
        self.order = order
        self.choose(plot=order.plot if order.plot in self._plots else Order.plot)

    def _number(self, name: str) -> Number:
        title, unit, least, most = NUMBERS[name]
        number = _Field(f"{title} in {unit}", least, most)
        number.setSuffix(f" {unit}")
        number.valueChanged.connect(lambda value: self._change_page(**{name: value}))
        return number

    def _choose_preset(self) -> None:
        if preset := PRESETS.get(self._preset.currentData()):
            self.choose(page=replace(preset.page, background=self.order.page.background))

    def _change_page(self, **changes: object) -> None:
        self.choose(page=replace(self.order.page, **changes))  # type: ignore[arg-type]

    def choose(self, **changes: object) -> None:
        before, order = self.order, replace(self.order, **changes)  # type: ignore[arg-type]
        can_move = self._has_run and PLOTS[order.plot].follows_run
        barred = [name for name, kind in FORMATS.items() if kind.is_animated and not can_move]
        if order.kind in barred:
            order = replace(order, kind=Order.kind)
        kind, page = FORMATS[order.kind], order.page
        # A format brings the size that suits it, unless the user has chosen another.
        if order.kind != before.kind and _preset_of(page) == FORMATS[before.kind].preset:
            page = replace(
                page, **{name: getattr(PRESETS[kind.preset].page, name) for name in NUMBERS}
            )
        if page.background == "transparent" and not kind.can_be_transparent:
            page = replace(page, background="light")
        self.order = replace(order, page=page)
        self._show(barred)
        self.changed.emit()

    def _show(self, barred: list[str]) -> None:
        order, page = self.order, self.order.page
        plots = {name: plot.title for name, plot in PLOTS.items()}
        self._plot.show_choices(plots, order.plot, [*PLOTS.keys() - self._plots.keys()])
        self._kind.show_choices({name: k.title for name, k in FORMATS.items()}, order.kind, barred)
        presets = {name: preset.title for name, preset in PRESETS.items()}
        self._preset.show_choices({**presets, CUSTOM: "Custom"}, _preset_of(page), [CUSTOM])
        for name, number in self._numbers.items():
            number.show_value(round(getattr(page, name)))
        self._background.show_value(page.background)
        self._background.buttons["transparent"].setEnabled(FORMATS[order.kind].can_be_transparent)
        self._narrated.setChecked(page.is_narrated)


class _Field(Number):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter shows the number in the preview. It does not go on to press Export."""
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setFocus()
            event.accept()


def _section(title: str, *parts: QWidget | QLayout) -> QLayout:
    return column(label(title, "section"), *parts, gap=6)


def _preset_of(page: Page) -> str:
    for name, preset in PRESETS.items():
        if all(getattr(page, number) == getattr(preset.page, number) for number in NUMBERS):
            return name
    return CUSTOM
