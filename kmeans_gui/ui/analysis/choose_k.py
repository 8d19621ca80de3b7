"""Tries each k, plots the scores as they come, and adopts the run that is clicked."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from engine.settings import Settings
from kmeans_gui.analysis.sweep import USUAL_MAX_K, Sweep, sweep, swept
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.spark.sample import sample_words
from kmeans_gui.document.moment import END, Cursor
from kmeans_gui.document.plan import MOST_MAGNETS
from kmeans_gui.ui.analysis.panel import AnalysisPanel
from kmeans_gui.ui.analysis.sweep_plot import SweepPlot
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Line, button, column, holding, label, row

PROMISE = (
    f"Runs k from 2 to {USUAL_MAX_K}, and further if the best may lie there. "
    "Click any k on the plot to see its clusters."
)


class ChooseKPanel(AnalysisPanel):
    result: Sweep | None

    def __init__(self, live: LiveDocument, preferences: Preferences) -> None:
        super().__init__(live, preferences)
        self._question: tuple[Dataset, Settings] | None = None
        self._max_k: int | None = None
        self._is_wanted = False
        self._title, self._reason = Line("heading"), label(wraps=True)
        self._note = label(role="muted", wraps=True)
        self._use = button("Use it", self._use_suggestion, "primary", "Use the suggested k")
        self._title.setMinimumHeight(34)  # so that the plot stays put as the button comes and goes
        self._begin_button = button("Suggest k", self.start, "primary")
        self._plot = SweepPlot(preferences)
        self._plot.picked.connect(self._adopt)
        self._hint = Line("muted")
        self._further = button("Search further", self._go_on, "link")
        heading, resting = row(self._title, self._use), row(self._hint, self._further)
        heading.setStretch(0, 1)
        resting.setStretch(0, 1)
        self._resting, self._filler = holding(resting), QWidget()
        self._offer = holding(row(self._begin_button, None))
        parts = self._offer, self._plot, self._filler, self._resting, self._working
        layout = column(heading, self._reason, self._note, 8, *parts, margins=(14, 8, 12, 6))
        layout.setStretchFactor(self._filler, 1)
        self.setLayout(layout)

    def start(self) -> None:
        """Begin the sweep, or go on with it, as soon as the panel is visible."""
        self._review()
        self._is_wanted, self._problem = not (self.result and self.result.suggestion), ""
        self._refresh()

    def take_focus(self) -> None:
        """For the keys that pick a k. The plot has it as soon as it appears."""
        self._plot.setFocus()

    def _review(self) -> None:
        frame = self._live.frame
        question = (frame.dataset, swept(frame.run.recipe.settings)) if frame else None
        if question != self._question and not self._is_adopted(question):
            self._halt()
            self._is_wanted = self._is_wanted and self._question is None
            self._question, self.result, self._max_k, self._problem = question, None, None, ""
        if self.result and self.result.suggestion:
            self._is_wanted = False
        if self._question and self._is_wanted and self._may_work():
            dataset, settings = self._question
            max_k, known = self._max_k, self.result.scores if self.result else ()
            self._begin("Starting", lambda report: sweep(dataset, settings, max_k, report, known))

    def _is_adopted(self, question: tuple[Dataset, Settings] | None) -> bool:
        """Whether only the seed has changed, to that of a swept run."""
        if not (question and self._question and self.result):
            return False
        dataset, settings = self._question
        seeds = {score.seed for score in self.result.scores}
        return any(question == (dataset, replace(settings, seed=seed)) for seed in seeds)

    def _draw(self) -> None:
        result, current = self.result, self._current()
        suggestion = result and result.suggestion
        has_plot = bool(result and (result.scores or self.is_busy))
        title, reason = "How many clusters?", self._problem or PROMISE
        if suggestion:
            title, reason = suggestion.title, suggestion.reason
        elif has_plot and not self._problem:
            reason = "Each k gets a refined run, so that a poor start makes no false elbow."
        self._title.setText(title)
        self._reason.setText(reason)
        words = sample_words(self._live.frame.dataset) if self._live.frame else ""
        sampled = f"The runs are on {words}. " * bool(words)
        self._note.setText(f"{sampled}{result.note}".strip() if result else "")
        self._note.setVisible(bool(self._note.text()))
        self._use.setVisible(bool(suggestion and suggestion.k not in (None, current)))
        self._offer.setVisible(not (has_plot or suggestion or self.is_busy))
        self._filler.setVisible(not has_plot)
        self._plot.setVisible(has_plot)
        self._resting.setVisible(has_plot and not self.is_busy)
        if result:
            self._plot.show_sweep(result, current)
            self._hint.setText(
                f"Showing k = {current}" if current else "Click any k to see its clusters"
            )
            self._further.setText("Search further" if suggestion else "Go on")
            self._further.setAccessibleName(self._further.text())
            self._further.setVisible(not result.is_exhaustive and result.last < MOST_MAGNETS)

    def _current(self) -> int | None:
        """The k of the run on screen, if that is one of those swept."""
        recipe, result = self._live.plan.recipe, self.result
        k = recipe.settings.k
        if result is None or recipe.start is not None or recipe.edits:
            return None
        is_swept = 2 <= k < 2 + len(result.scores) and recipe.settings == result.settings_for(k)
        return k if is_swept else None

    def _adopt(self, k: int) -> None:
        if self.result:
            plan, chosen = self._live.plan, self.result.settings_for(k)
            if k != self._current():  # otherwise its clusters keep their names
                plan = plan.with_settings(k=k, init=chosen.init, seed=chosen.seed, refine=True)
            self._live.change(f"choosing k = {k}", plan, Cursor(END))

    def _use_suggestion(self) -> None:
        if self.result and self.result.suggestion and self.result.suggestion.k:
            self._adopt(self.result.suggestion.k)

    def _go_on(self) -> None:
        if (result := self.result) and result.suggestion:
            self._max_k = min(max(result.suggestion.further or 0, 2 * result.last), MOST_MAGNETS)
            self.result = replace(result, suggestion=None)
        self.start()
