"""Whether to believe the clusters: their silhouette, their stability, and any known classes."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QWidget

from kmeans_gui.analysis.classes import Agreement
from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.trust import Trust, trust
from kmeans_gui.data.wording import quoted
from kmeans_gui.document.legend import Legend
from kmeans_gui.document.numbers import fixed
from kmeans_gui.progress import Progress
from kmeans_gui.ui.analysis.following import FollowingPanel
from kmeans_gui.ui.analysis.heat_table import HeatTable
from kmeans_gui.ui.analysis.trust_plots import SilhouettePlot, StabilityPlot
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import faded
from kmeans_gui.ui.widgets import Line, Menu, column, label, row, scrolling

PROMISE = "The clusters will be put to the test here once the points are assigned."
SILHOUETTE_KEY = "A point scores 1 deep in its cluster, and 0 on a border."
STRONGEST = 150


class Section(QFrame):
    """A title with its one figure, what that means, and then the evidence."""

    def __init__(self, title: str, measure: str, *evidence: QWidget) -> None:
        super().__init__()
        self._measure, self._figure = Line("muted"), label(role="figure")
        self._measure.setText(measure)
        self._measure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._figure.setAccessibleName(f"{title} score")
        self._summary, self._note = label(wraps=True), label(role="muted", wraps=True)
        heading = row(label(title, "title"), self._measure, self._figure, gap=8)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self._summary, *evidence, self._note, gap=6))

    def say(self, summary: str, figure: str = "", note: str = "") -> None:
        for part, text in ((self._summary, summary), (self._figure, figure), (self._note, note)):
            part.setText(text)
            part.setVisible(bool(text))
        self._measure.setVisible(bool(figure))


class TrustPanel(FollowingPanel):
    result: Trust | None

    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__(live, preferences, QWidget(), PROMISE)
        self._classes: str | None = None
        self._blades = SilhouettePlot("Silhouette of each cluster", preferences)
        self._bars = StabilityPlot("Stability of each cluster", preferences)
        self._menu, self._table = Menu("Column of classes"), HeatTable("Cross-table", preferences)
        self._menu.activated.connect(self._choose_classes)
        self._silhouette = Section("Silhouette", "mean", self._blades)
        self._stability = Section("Stability", "mean overlap", self._bars)
        self._agreement = Section("Known classes", "adjusted Rand", self._menu, self._table)
        sections = self._silhouette, self._stability, self._agreement, None
        self._body.setLayout(column(scrolling(column(*sections, gap=20, margins=(14, 10, 12, 8)))))

    def _analyse(self, clustering: Clustering, progress: Progress) -> Iterator[Trust]:
        return trust(clustering, self._classes, progress, self.result)

    def _is_wanted(self) -> bool:
        if self.result is None or self._clustering is None:
            return True
        lacks_stability = self.result.stability is None and self._clustering.k > 1
        shown = self.result.agreement and self.result.agreement.column
        return lacks_stability or (
            self._classes in self.result.class_columns and self._classes != shown
        )

    def _fill(self, legend: Legend) -> None:
        assert self.result
        silhouette, stability = self.result.silhouette, self.result.stability
        self._blades.setVisible(silhouette is not None)
        if silhouette:
            notes = SILHOUETTE_KEY, silhouette.note, self.result.compactness.summary
            note = "\n".join(filter(None, notes))
            self._silhouette.say(silhouette.summary, fixed(silhouette.mean, 2), note)
            self._blades.show_silhouette(silhouette, legend)
        else:
            self._silhouette.say("", note="A silhouette needs points in two clusters or more.")
        self._bars.setVisible(stability is not None)
        if stability:
            self._stability.say(stability.summary, f"{stability.mean:.0%}", stability.note)
            self._bars.show_stability(stability, legend)
        else:
            alone = "A single cluster cannot come apart."
            self._stability.say("", note="Not measured yet." if len(legend) > 1 else alone)
        self._fill_agreement(self.result.class_columns, self.result.agreement, legend)

    def _fill_agreement(
        self, columns: tuple[str, ...], agreement: Agreement | None, legend: Legend
    ) -> None:
        self._menu.setVisible(agreement is not None)
        self._table.setVisible(bool(agreement and agreement.classes))
        if agreement is None:
            self._agreement.say("", note="The table has no column of classes to compare with.")
            return
        titles = [quoted(name)[1:-1] for name in columns]
        if titles != [self._menu.itemText(index) for index in range(self._menu.count())]:
            self._menu.clear()
            self._menu.addItems(titles)
        self._menu.setCurrentIndex(columns.index(agreement.column))
        index, counts = agreement.adjusted_rand, agreement.counts
        self._agreement.say(
            agreement.summary, "" if index is None else fixed(index, 2), agreement.note
        )
        sizes = counts.sum(axis=0).clip(1)

        def fill(at: int, cluster: int) -> QColor:
            share = counts[at, cluster] / sizes[cluster]
            return faded(legend[cluster].colour, round(STRONGEST * share))

        self._table.show_cells(agreement.classes, legend, agreement.texts, fill)

    def _choose_classes(self, index: int) -> None:
        if self.result:
            self._classes = self.result.class_columns[index]
            self._halt()
            self._retry()
