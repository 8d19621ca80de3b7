"""What each cluster is: a heat map and distributions by column, or a portrait in words."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.profiles import HIGH, LOW, Profiles, profiles
from kmeans_gui.document.legend import Legend
from kmeans_gui.progress import Progress
from kmeans_gui.ui.analysis.distributions import Distributions
from kmeans_gui.ui.analysis.following import FollowingPanel
from kmeans_gui.ui.analysis.heat_table import HeatTable
from kmeans_gui.ui.analysis.portraits import Portraits
from kmeans_gui.ui.dialogs.keys import ask_for_keys
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import faded
from kmeans_gui.ui.widgets import Line, button, column, holding, label, row, tip

PROMISE = "Each cluster will be described here once the points are assigned."
HEAT_KEY = "Orange is above the overall mean, and blue below. Click a row to see its spread."
STRONGEST = 165
PAGES = {"In words": "What sets each apart", "By column": "Mean of each column"}


class ProfilesPanel(FollowingPanel):
    result: Profiles | None
    points_picked = Signal(object)
    cluster_picked = Signal(int)

    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__(live, preferences, QWidget(), PROMISE)
        self._legend: Legend = ()
        self._portraits = Portraits()
        self._portraits.points_picked.connect(self.points_picked)
        self._portraits.cluster_picked.connect(self.cluster_picked)
        self._portraits.naming_asked.connect(
            lambda cluster: ask_for_keys(
                self, self._legend, cluster, partial(live.rekey, live.frame)
            )
        )
        self._heat = HeatTable("Mean of each column in each cluster", preferences, picks_rows=True)
        self._heat.selectionModel().currentRowChanged.connect(self._show_column)
        self._spread = Distributions("Distribution in each cluster", preferences)
        for part in (self._heat, self._spread):
            part.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self._key = label(role="muted", wraps=True)
        self._column, self._explained = Line("title"), Line("muted")
        under = row(self._explained, label("Median", "muted"))
        under.setStretch(0, 1)
        parts = self._key, 4, self._heat, 14, self._column, under, 4, self._spread, None
        self._pages = QStackedWidget()
        self._pages.addWidget(self._portraits)
        self._pages.addWidget(holding(column(*parts, gap=3)))

        self._title = Line("title")
        self._chips = [
            button(name, partial(self._turn_to, page), "chip") for page, name in enumerate(PAGES)
        ]
        heading = row(self._title, *self._chips, gap=4)
        heading.setStretch(0, 1)
        self._body.setLayout(column(heading, self._pages, gap=8, margins=(14, 12, 10, 2)))
        self._turn_to(0)

    def _analyse(self, clustering: Clustering, progress: Progress) -> Iterator[Profiles]:
        yield profiles(clustering, progress)

    def _fill(self, legend: Legend) -> None:
        assert self.result
        columns, heat, before = self.result.columns, self._heat, self._spread.profile
        self._legend = legend
        self._portraits.show_portraits(self.result.portraits, legend, self._preferences.theme)
        self._key.setText(f"{HEAT_KEY} {self.result.note}".strip())

        def fill(at: int, cluster: int) -> QColor:
            level = float(np.nan_to_num(columns[at].heat[cluster]))
            return faded(HIGH if level > 0 else LOW, round(STRONGEST * abs(level)))

        names = [each.name for each in columns]
        heat.show_cells(names, legend, lambda at: columns[at].texts, fill)
        heat.pick(names.index(before.name) if before and before.name in names else 0)
        self._show_column()

    def _show_column(self) -> None:
        if self.result and (at := self._heat.currentIndex().row()) >= 0:
            profile = self.result.columns[at]
            self._column.setText(profile.name)
            self._column.setToolTip(tip(profile.name))
            self._explained.setText(f"The clusters explain {profile.explained:.0%} of its variance")
            self._spread.show_profile(profile, self._legend)

    def _turn_to(self, page: int) -> None:
        self._pages.setCurrentIndex(page)
        self._title.setText(list(PAGES.values())[page])
        for index, chip in enumerate(self._chips):
            chip.setCheckable(True)
            chip.setChecked(index == page)
