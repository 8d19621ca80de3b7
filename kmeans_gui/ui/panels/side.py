"""The right-hand side: the results, or in their place the data or the exploring panels."""

from typing import Protocol

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from kmeans_gui.data.spark.sample import sample_words
from kmeans_gui.ui.analysis.choose_k import ChooseKPanel
from kmeans_gui.ui.analysis.panel import AnalysisPanel
from kmeans_gui.ui.analysis.profiles import ProfilesPanel
from kmeans_gui.ui.analysis.trust import TrustPanel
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

    def stop(self) -> None:
        """For good, as the window closes."""


class Side(QFrame):
    page_changed = Signal()
    failed = Signal(object)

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
        self._live = live
        self.trials = TrialsPanel(live, player, preferences)
        self.rows = RowsPanel(live, picker, commands, preferences)
        self._analyses: dict[str, AnalysisPanel] = {
            "choose_k": (choose_k := ChooseKPanel(live, preferences)),
            "profiles": (profiles := ProfilesPanel(live, preferences)),
            "trust": (trust := TrustPanel(live, preferences)),
        }
        self._start_sweep = choose_k.start
        profiles.points_picked.connect(picker.points)
        profiles.cluster_picked.connect(picker.cluster)
        for panel in self._analyses.values():
            panel.failed.connect(self.failed)
        self.workers = [self.trials, self.rows, *self._analyses.values()]
        results = self._card(
            "results",
            clusters=("Clusters", ClustersPanel(live, picker, commands, preferences)),
            algorithm=("Algorithm", AlgorithmPanel(live)),
            compare=("Compare", ComparePanel(live, commands, self.trials)),
        )
        explore = self._card(
            "explore",
            profiles=("Profiles", profiles),
            choose_k=("Choose k", choose_k),
            trust=("Trust", trust),
            rows=("Rows", self.rows),
        )
        done = row(action_button(commands["explore"], "Done", "link"), margins=(0, 0, 10, 6))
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

    @property
    def results(self) -> dict[str, object]:
        """What the panels have worked out for the clusters on screen, by name."""
        found = {name: panel.result for name, panel in self._analyses.items()}
        if self._live.frame and sample_words(self._live.frame.dataset):
            found = {}  # their figures would not say that they are of a sample
        found["trials"] = list(self.trials.results)
        return {name: result for name, result in found.items() if result}

    def cancel(self) -> bool:
        """Give up a panel's long work, and say whether there was any."""
        panels: list[TrialsPanel | AnalysisPanel] = [self.trials, *self._analyses.values()]
        working = [panel for panel in panels if panel.is_busy]
        for panel in working:
            panel.cancel()
        return bool(working)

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

    def choose_k(self) -> None:
        self.show_tab("choose_k")
        self._start_sweep()

    def _card(self, page: str, **panels: tuple[str, QWidget]) -> QFrame:
        holder = tabs(page.capitalize())
        for name, (title, panel) in panels.items():
            holder.addTab(panel, title)
            self._tabs[name] = page, holder, panel
        return holding(column(holder, margins=(0, 2, 0, 4)), "card")
