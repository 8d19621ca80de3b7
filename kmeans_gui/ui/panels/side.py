"""The right-hand side: the results, or in their place the data or the exploring panels."""

from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.opening import Opener
from kmeans_gui.ui.panels.algorithm import AlgorithmPanel
from kmeans_gui.ui.panels.clusters import ClustersPanel
from kmeans_gui.ui.panels.compare import ComparePanel
from kmeans_gui.ui.panels.cost import CostPanel
from kmeans_gui.ui.panels.data import DataPanel
from kmeans_gui.ui.panels.rows import RowsPanel
from kmeans_gui.ui.panels.trials import TrialsPanel
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import action_button, column, holding, row, tabs


class Worker(Protocol):
    """A part of the window with jobs of its own."""

    @property
    def is_busy(self) -> bool: ...

    def stop(self) -> None: ...


class Side(QFrame):
    page_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.page = "results"
        self.workers: list[Worker] = []
        self._pages: dict[str, list[QWidget]] = {}
        self._tabs: dict[str, tuple[str, QTabWidget, QWidget]] = {}

    def build(
        self,
        live: LiveDocument,
        commands: Commands,
        player: Player,
        picker: Picker,
        opener: Opener,
        preferences: Preferences,
    ) -> None:
        """Apart from construction, since the commands need a side to act on."""
        self._preferences = preferences
        self.trials = TrialsPanel(live, player, preferences)
        self.rows = RowsPanel(live, picker, commands, preferences)
        self.workers = [self.trials, self.rows]
        results = self._card(
            "results",
            clusters=("Clusters", ClustersPanel(live, picker, commands, preferences)),
            algorithm=("Algorithm", AlgorithmPanel(live)),
            compare=("Compare", ComparePanel(live, commands, self.trials)),
        )
        explore = self._card("explore", rows=("Rows", self.rows))
        done = row(action_button(commands["explore"], "Done", "link"), margins=(0, 0, 10, 8))
        self._tabs["rows"][1].setCornerWidget(holding(done))
        cost, data = (
            CostPanel(live, player, preferences),
            DataPanel(live, commands, opener, preferences),
        )
        self._pages = {
            "results": [cost, results],
            "data": [data],
            "explore": [explore],
            "cost": [cost],
        }
        layout = column(cost, results, data, explore, gap=10)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.show_page("results")

    def shows(self, page: str) -> bool:
        return self.page == page

    def toggle(self, page: str) -> None:
        self.show_page("results" if self.shows(page) else page)

    def show_page(self, page: str) -> None:
        self.page = "cost" if self._preferences.is_presenting else page
        shown = self._pages[self.page]
        for part in {part for parts in self._pages.values() for part in parts} - set(shown):
            part.hide()
        for part in shown:
            part.show()
        self.page_changed.emit()

    def show_tab(self, name: str) -> None:
        page, holder, panel = self._tabs[name]
        holder.setCurrentWidget(panel)
        if not self.shows(page):
            self.show_page(page)

    def try_starts(self) -> None:
        self.show_tab("compare")
        self.trials.start()

    def _card(self, page: str, **panels: tuple[str, QWidget]) -> QFrame:
        holder = tabs(page.capitalize())
        for name, (title, panel) in panels.items():
            holder.addTab(panel, title)
            self._tabs[name] = page, holder, panel
        return holding(column(holder, margins=(0, 2, 0, 4)), "card")
