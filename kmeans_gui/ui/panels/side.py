"""The right-hand side: the results, or in their place the data or the exploring panels.

Panels that begin hidden are made when first shown, so that the launch does not wait for them.
"""

from __future__ import annotations

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QWidget

from kmeans_gui.data.spark.sample import sample_words
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.opening import Opener
from kmeans_gui.ui.panels.clusters import ClustersPanel
from kmeans_gui.ui.panels.cost import CostPanel
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.styling import Styler
from kmeans_gui.ui.widgets import Later, TabbedCard, column

if TYPE_CHECKING:
    from kmeans_gui.ui.analysis.panel import AnalysisPanel
    from kmeans_gui.ui.panels.explore import ExploreCard
    from kmeans_gui.ui.panels.trials import TrialsPanel

IMPORT_AFTER_MS = 250  # while the user is still looking, to halve the first showing


class Worker(Protocol):
    """A part of the window with jobs of its own."""

    @property
    def is_busy(self) -> bool: ...

    def stop(self) -> None:
        """For good, as the window closes."""


class Side(QFrame):
    page_changed = Signal()
    failed = Signal(object)

    def __init__(
        self,
        live: LiveDocument,
        commands: Commands,
        picker: Picker,
        opener: Opener,
        preferences: Preferences,
    ) -> None:
        super().__init__()
        self.page = "results"
        self._live, self._commands, self._picker = live, commands, picker
        self._opener, self._preferences = opener, preferences
        self.workers: list[Worker] = []
        self._analyses: dict[str, AnalysisPanel | TrialsPanel] = {}
        self._column = column(gap=10)
        QTimer.singleShot(IMPORT_AFTER_MS, self, lambda: import_module(f"{__package__}.explore"))
        self.setLayout(self._column)

    def build(self, player: Player, styler: Styler) -> None:
        """Apart from construction, since the commands need a side to act on."""
        live, commands, preferences = self._live, self._commands, self._preferences
        self._player = player
        self._cost = CostPanel(live, player, preferences)
        self._comparing = Later(self._compare)
        panels: dict[str, tuple[str, QWidget]] = {
            "clusters": ("Clusters", ClustersPanel(live, self._picker, commands, preferences)),
            "algorithm": ("Algorithm", Later(self._algorithm)),
            "compare": ("Compare", self._comparing),
        }
        self._results = TabbedCard("Results", panels)
        self._column.addWidget(self._cost, 2)
        self._column.addWidget(self._results, 3)
        self._styler = styler
        styler.add(self._cost, self._results)

    def _algorithm(self) -> QWidget:
        from kmeans_gui.ui.panels.algorithm import AlgorithmPanel

        return AlgorithmPanel(self._live)

    def _compare(self) -> QWidget:
        from kmeans_gui.ui.panels.compare import ComparePanel

        return ComparePanel(self._live, self._commands, self.trials)

    @cached_property
    def trials(self) -> TrialsPanel:
        from kmeans_gui.ui.panels.trials import TrialsPanel

        trials = self._analyses["trials"] = TrialsPanel(self._live, self._player, self._preferences)
        self.workers.append(trials)
        return trials

    @cached_property
    def _explore(self) -> ExploreCard:
        from kmeans_gui.ui.panels.explore import ExploreCard

        card = ExploreCard(self._live, self._commands, self._picker, self._preferences)
        self._analyses |= card.analyses
        for panel in card.analyses.values():
            panel.failed.connect(self.failed)
        self.workers += [card.rows, *card.analyses.values()]
        self._add_hidden(card)
        return card

    @cached_property
    def _data(self) -> QWidget:
        from kmeans_gui.ui.panels.data import DataPanel

        panel = DataPanel(self._live, self._commands, self._opener, self._preferences)
        self._add_hidden(panel)
        return panel

    @property
    def results(self) -> dict[str, object]:
        """What the panels have worked out for the clusters on screen, by name."""
        found = {name: panel.result for name, panel in self._analyses.items()}
        if self._live.frame and sample_words(self._live.frame.dataset):
            # The others' figures would not say that they are of a sample.
            found = {"trials": found.get("trials")}
        return {name: result for name, result in found.items() if result}

    def cancel(self) -> bool:
        """Give up a panel's long work, and say whether there was any."""
        working = [panel for panel in self._analyses.values() if panel.is_busy]
        for panel in working:
            panel.cancel()
        return bool(working)

    def shows(self, page: str) -> bool:
        return self.page == page

    def toggle(self, page: str) -> None:
        self.show_page("results" if self.shows(page) else page)

    def show_page(self, page: str) -> None:
        before = self._parts_of(self.page)
        self.page = "cost" if self._preferences.is_presenting else page
        shown = self._parts_of(self.page)
        for part in set(before) - set(shown):
            if (focused := self.window().focusWidget()) and part.isAncestorOf(focused):
                self.setFocus()  # or Qt would hand it to a button far away
            part.hide()
        for part in shown:
            part.show()
        self.page_changed.emit()

    def show_tab(self, name: str) -> None:
        is_result = name in self._results.panels
        page, card = ("results", self._results) if is_result else ("explore", self._explore)
        card.tabs.setCurrentWidget(card.panels[name])
        if not self.shows(page):
            self.show_page(page)

    def try_starts(self) -> None:
        self.show_tab("compare")
        self._comparing.fill()  # while presenting it is not shown
        self.trials.start()

    def choose_k(self) -> None:
        self.show_tab("choose_k")
        self._explore.choose_k.start()
        self._explore.choose_k.take_focus()

    def find_rows(self) -> None:
        self.show_tab("rows")
        self._explore.rows.search.setFocus()

    def _parts_of(self, page: str) -> list[QWidget]:
        if page in ("data", "explore"):
            return [self._data if page == "data" else self._explore]
        return [self._cost, self._results] if page == "results" else [self._cost]

    def _add_hidden(self, part: QWidget) -> None:
        part.hide()
        self._column.addWidget(part)
        self._styler.add(part)
