"""Turns a plan and a cursor into the frame that shows them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.backends.protocol import BackendError
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.projection import loading_arrows
from kmeans_gui.data.spark.sample import point_count, sample_words
from kmeans_gui.data.table import Table
from kmeans_gui.document import composing, narration
from kmeans_gui.document.chart import Chart, Curve
from kmeans_gui.document.compiling import RASTER, ensure_compiled
from kmeans_gui.document.frame import Frame, Outline, RunFrame
from kmeans_gui.document.identities import legend_at
from kmeans_gui.document.matrix import matrix_of
from kmeans_gui.document.membership import Labeller
from kmeans_gui.document.moment import BEGINNING, END, NEXT_ITERATION, Cursor, Moment
from kmeans_gui.document.narration import Narration
from kmeans_gui.document.picture import repainted
from kmeans_gui.document.plan import Pin, Plan, Recipe
from kmeans_gui.document.scene import Scene
from kmeans_gui.document.sources import FileSource
from kmeans_gui.document.timeline import Entry, Timeline
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.progress import Progress

MOST_HELD = 2


@dataclass
class _Run:
    """A recipe's timeline, or the reason that it has none."""

    recipe: Recipe
    timeline: Timeline | None = None
    labeller: Labeller | None = None
    notice: Narration | None = None
    problem: str | None = None

    def fail(self, fault: ValueError) -> None:
        self.timeline, self.problem = None, str(fault)
        self.notice = Narration("These settings cannot run", self.problem)

    def reach(self, moment: Moment, progress: Progress) -> None:
        try:
            if self.timeline:
                self.timeline.reach(moment, progress)
        except BackendError as fault:  # the steps so far still hold
            self.problem = str(fault)
            self.notice = Narration("The run cannot go on", self.problem)
        except ValueError as fault:
            self.fail(fault)

    def until(self, moment: Moment) -> list[Entry]:
        return self.timeline.until(moment) if self.timeline else []


class Stager:
    """For one thread at a time. Data that cannot be used raises; settings that cannot are shown."""

    def __init__(self, workshop: Workshop | None = None) -> None:
        self._workshop = workshop or Workshop()
        self._runs: list[_Run] = []
        self._moment = BEGINNING
        self._held: list[tuple[object, Table]] = []  # each with its lineage

    def frame(self, plan: Plan, cursor: Cursor, progress: Progress) -> Frame:
        workshop = self._workshop
        dataset = workshop.dataset(plan.source, plan.preparation, progress)
        self._runs = [self._run(dataset, recipe, progress) for recipe in plan.recipes]
        self._moment = moment = self._locate(cursor, self._runs[plan.active], progress)
        tint = workshop.tint(dataset, plan.colour_by, progress)
        selected = plan.selection.points(dataset) if plan.selection else None
        runs, curves = [], []
        for run in self._runs:
            shown = self._show(plan, dataset, run, moment, progress)
            if run.notice and run.timeline and not shown.coming:
                shown = replace(shown, narration=run.notice, problem=run.problem)
            runs.append(replace(shown, scene=composing.tinted(shown.scene, tint, selected)))
            curves.append(Curve.of(run.recipe, run.until(moment), shown.settings, dataset))
        chart = Chart.of(curves, [self._pin(plan, pin, progress) for pin in plan.pins], plan)
        frame = Frame(plan, dataset, moment, tuple(runs), chart, self._outline())
        frame = self._with_extras(frame)
        self._hold(plan, dataset.table)
        workshop.tidy()
        return frame

    def look_ahead(self, progress: Progress) -> Outline:
        """Finish the runs of the latest frame, so that the timeline can show all of them.

        The labels of the first two assignments come first, since they are a run's slowest.
        """
        for early in Moment.of("assign", 0), Moment.of("assign", 1):
            for run in self._runs if self._moment < early else ():
                run.reach(early, progress)
                if run.labeller and (entries := run.until(early)) and entries[-1].moment == early:
                    run.labeller.membership(entries)
        for run in self._runs:
            run.reach(END, progress)
        return self._outline()

    def _hold(self, plan: Plan, table: Table) -> None:
        """The last tables read for this piece of work, so that Undo has no need of their file."""
        held = [each for each in self._held if each[0] is plan.lineage and each[1] is not table]
        is_from_file = isinstance(plan.source, FileSource)
        self._held = [*held, (plan.lineage, table)][-MOST_HELD:] if is_from_file else held

    def _run(self, dataset: Dataset, recipe: Recipe, progress: Progress) -> _Run:
        run = _Run(recipe)
        if not len(dataset.points):
            run.notice = narration.BLANK_SHEET
        elif recipe.has_no_magnets:
            run.notice = narration.NO_MAGNETS_YET
        else:
            try:
                run.timeline = self._workshop.timeline(dataset, recipe, progress)
                run.labeller = self._workshop.labeller(dataset, run.timeline.settings, progress)
            except BackendError:
                raise  # so that what is on screen stays
            except ValueError as fault:
                run.fail(fault)
        return run

    def _timelines(self) -> list[Timeline]:
        return [run.timeline for run in self._runs if run.timeline]

    def _locate(self, cursor: Cursor, active: _Run, progress: Progress) -> Moment:
        def latest(limit: Moment) -> Moment:
            for run in self._runs:
                run.reach(limit, progress)
            pasts = [run.until(limit) for run in self._runs]
            return max((past[-1].moment for past in pasts if past), default=BEGINNING)

        moment = latest(cursor.moment or (active.timeline and active.timeline.edited_at) or END)
        for press in cursor.presses:
            if press == NEXT_ITERATION:
                moment = latest(Moment.of("assign", moment.iteration + (moment.kind == "assign")))
            elif press > 0:
                following = [timeline.after(moment) for timeline in self._timelines()]
                moment = latest(min((each.moment for each in following if each), default=moment))
            else:
                moment = latest(moment._replace(ordinal=moment.ordinal - 1))
        return moment

    def _bare_scene(self, plan: Plan, dataset: Dataset, run: _Run, progress: Progress) -> Scene:
        view, metric = plan.view.within(dataset), run.recipe.settings.objective.metric
        if view.kind == "separating":
            run.reach(END, progress)
        projection = self._workshop.projection(
            plan.source, dataset, view, metric, run.timeline, progress
        )
        if words := sample_words(dataset):
            note = f"Showing {words}. Magnets, sizes and cost come from all. {projection.note}"
            noted = partial(replace, projection, note=note.strip())
            projection = self._workshop.kept(("sample", projection), noted)
        scene = Scene.bare(projection, metric)
        if not scene.has_dots:
            ensure_compiled([RASTER], progress)
        if "arrows" in plan.layers and projection.kind in ("pca", "separating"):
            return replace(scene, arrows=loading_arrows(projection, dataset.columns))
        return scene

    def _show(
        self, plan: Plan, dataset: Dataset, run: _Run, moment: Moment, progress: Progress
    ) -> RunFrame:
        scene = self._bare_scene(plan, dataset, run, progress)
        recipe, timeline, labeller = run.recipe, run.timeline, run.labeller
        entries = run.until(moment)
        if timeline is None or labeller is None:
            assert run.notice
            return RunFrame(recipe, recipe.settings, scene, run.notice, problem=run.problem)

        settings, coming = timeline.settings, timeline.after(moment)
        if not entries:
            told = narration.ready(point_count(dataset), settings)
            return RunFrame(recipe, settings, scene, told, None, coming)
        entry = entries[-1]
        magnets = entry.step.centroids
        places = composing.magnet_places(scene.projection, entries, labeller)
        legend = legend_at(recipe, settings.k, entry.moment, len(magnets))
        scene = replace(scene, magnets=places, legend=legend)
        if entry.step.kind == "place":
            is_drawing = settings.init == "k-means++" and len(magnets) < settings.k
            odds = labeller.odds(magnets) if is_drawing else None
            scene = composing.placing_scene(scene, entry, settings.init == "farthest", odds)
            told = narration.placing(entry.step, settings)
            return RunFrame(recipe, settings, scene, told, entry, coming)
        membership = labeller.membership(entries)
        is_refined = coming is None and recipe.ends_refined
        scene = composing.clustered_scene(scene, entries, membership, plan.layers)
        told = narration.clustering(entries, membership, settings, is_refined)
        return RunFrame(recipe, settings, scene, told, entry, coming, is_refined=is_refined)

    def _with_extras(self, frame: Frame) -> Frame:
        """The scatter matrix and the repainted picture, which show only the active run."""
        run, view = frame.run, frame.view
        centroids = np.asarray(run.entry.step.centroids) if run.entry else None
        if view.kind == "matrix":
            frame = replace(frame, matrix=matrix_of(frame.dataset, view.page, run.scene, centroids))
        colours = None if run.scene.metric.on_sphere else centroids
        picture, paints = repainted(frame.dataset, run.labels, colours)
        return replace(frame, picture=picture, paints=paints)

    def _pin(self, plan: Plan, pin: Pin, progress: Progress) -> Curve:
        def make() -> Curve:
            dataset = self._workshop.dataset(plan.source, pin.preparation, progress)
            if not len(dataset.points) or pin.recipe.has_no_magnets:  # pinned before it was shown
                return Curve.of(pin.recipe, [], pin.recipe.settings, dataset)
            timeline = self._workshop.timeline(dataset, pin.recipe, progress)
            return Curve.of(pin.recipe, timeline.finish(progress), timeline.settings, dataset)

        return self._workshop.kept((plan.source, pin), make)

    def _outline(self) -> Outline:
        timelines = self._timelines()
        entries = [entry for timeline in timelines for entry in timeline.entries]
        return Outline(
            (BEGINNING, *sorted({entry.moment for entry in entries})),
            frozenset(entry.moment for entry in entries if entry.edit),
            all(timeline.is_complete for timeline in timelines),
        )
