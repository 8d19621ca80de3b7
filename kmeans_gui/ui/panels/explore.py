"""The exploring panels, as tabs."""

from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.analysis.choose_k import ChooseKPanel
from kmeans_gui.ui.analysis.panel import AnalysisPanel
from kmeans_gui.ui.analysis.profiles import ProfilesPanel
from kmeans_gui.ui.analysis.trust import TrustPanel
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.panels.rows import RowsPanel
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import TabbedCard, action_button, holding, row


class ExploreCard(TabbedCard):
    def __init__(
        self, live: LiveDocument, commands: Commands, picker: Picker, preferences: Preferences
    ) -> None:
        profiles, trust = ProfilesPanel(live, preferences), TrustPanel(live, preferences)
        choose_k = ChooseKPanel(live, preferences)
        rows = RowsPanel(live, picker, commands, preferences)
        panels: dict[str, tuple[str, QWidget]] = {
            "profiles": ("Profiles", profiles),
            "choose_k": ("Choose k", choose_k),
            "trust": ("Trust", trust),
            "rows": ("Rows", rows),
        }
        super().__init__("Explore", panels)
        self.choose_k, self.rows = choose_k, rows
        self.analyses: dict[str, AnalysisPanel] = {
            "choose_k": choose_k,
            "profiles": profiles,
            "trust": trust,
        }
        profiles.points_picked.connect(picker.points)
        profiles.cluster_picked.connect(picker.cluster)
        done = row(action_button(commands["explore"], "Done", "link"), margins=(0, 0, 10, 6))
        self.tabs.setCornerWidget(holding(done))
