"""Picks the data, and says what is clustered."""

from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from kmeans_gui.data.samples import LARGEST_NOISE, SAMPLES
from kmeans_gui.data.spark.sample import point_count, row_count
from kmeans_gui.data.wording import counted
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.plan import LARGEST_SEED
from kmeans_gui.document.sources import SampleSource
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.widgets import (
    Menu,
    action_button,
    button,
    column,
    holding,
    label,
    row,
    slider,
    tip,
)

SIZES = (
    20,
    50,
    100,
    200,
    400,
    600,
    1000,
    2000,
    5000,
    *(m * 10**p for p in (4, 5, 6) for m in (1, 3)),
    10**7,
)
NOISE_STEPS = 10
SCALED = {"none": "not scaled", "standard": "standardised", "range": "scaled to 0–1"}


class SourcePanel(QWidget):
    def __init__(self, live: LiveDocument, commands: Commands) -> None:
        super().__init__()
        self._live, self._commands = live, commands
        self._gesture: object | None = None
        self._menu = Menu("Data")
        for name, sample in SAMPLES.items():
            self._menu.addItem(sample.title, f"sample:{name}")
        self._menu.addItem("Blank sheet", "blank")
        self._menu.activated.connect(self._choose)
        self._summary = label(role="muted", wraps=True)
        self._details = action_button(commands["data"], "Columns…", "link")

        self._size = self._slider("Size", len(SIZES) - 1)
        self._noise = self._slider("Noise", round(LARGEST_NOISE * NOISE_STEPS))
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(label("Size", "muted"), 0, 0)
        grid.addWidget(self._size, 0, 1, 1, 2)
        grid.addWidget(label("Noise", "muted"), 1, 0)
        grid.addWidget(self._noise, 1, 1)
        grid.addWidget(button("Shuffle", self._shuffle, "link"), 1, 2)
        self._generator = holding(grid)

        picker = row(self._menu, action_button(commands["open"], "Open…"))
        picker.setStretch(0, 1)
        heading = row(label("Data", "section"), None, self._details)
        self.setLayout(column(heading, picker, self._summary, self._generator, gap=5))
        live.requested.connect(self._show_source)
        live.framed.connect(self._show_dataset)

    def _slider(self, name: str, most: int) -> QSlider:
        control = slider(name, most)
        control.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        control.actionTriggered.connect(lambda _action: self._regenerate(control))
        return control

    def _choose(self, index: int) -> None:
        if command := self._menu.itemData(index):
            self._commands[command].trigger()
        self._show_source()  # the old one, if there is a question to answer first

    def _regenerate(self, control: QSlider) -> None:
        plan, notch = self._live.plan, control.sliderPosition()
        if not isinstance(source := plan.source, SampleSource):
            return
        if control is self._size:
            name, source = "the size", replace(source, size=SIZES[notch])
        else:
            name, source = "the noise", replace(source, noise=notch / NOISE_STEPS)
        if source != plan.source:
            gesture = self._gesture if control.isSliderDown() else None
            self._live.change(name, plan.with_points(source), gesture=gesture)

    def _shuffle(self) -> None:
        plan = self._live.plan
        if isinstance(source := plan.source, SampleSource):
            shuffled = replace(source, seed=(source.seed + 1) % LARGEST_SEED)
            self._live.change("shuffling", plan.with_points(shuffled))

    def _show_source(self) -> None:
        source, menu = self._live.plan.source, self._menu
        menu.setToolTip(tip(source.title))
        own_title = None if isinstance(source, SampleSource) else source.title
        if own_title != (menu.itemText(0) if menu.itemData(0) is None else None):
            if menu.itemData(0) is None:
                menu.removeItem(0)
            if own_title is not None:
                menu.insertItem(0, own_title)
        if not isinstance(source, SampleSource):
            menu.setCurrentIndex(0)
            self._generator.hide()
            return
        menu.setCurrentIndex(menu.findData(f"sample:{source.name}"))
        self._generator.setVisible(SAMPLES[source.name].generate is not None)
        self._size.setValue(min(range(len(SIZES)), key=lambda i: abs(SIZES[i] - source.size)))
        self._noise.setValue(round(source.noise * NOISE_STEPS))

    def _show_dataset(self, frame: Frame) -> None:
        dataset, table = frame.dataset, frame.dataset.table
        points, rows, columns = point_count(dataset), row_count(table), len(dataset.columns)
        parts = [
            counted(points, "point") if points == rows else f"{points:,} of {rows:,} rows",
            counted(columns, "column")
            if columns == len(table.columns)
            else f"{columns:,} of {len(table.columns):,} columns",
            SCALED[dataset.scale],
        ]
        self._summary.setText(" · ".join(part.replace(" ", "\u00a0") for part in parts))
        self._summary.setToolTip(tip("\n".join(dataset.notes)))
        self._details.setText(
            f"{counted(len(table.notes), 'note')}…" if table.notes else "Columns…"
        )
