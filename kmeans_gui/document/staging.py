"""Turns a plan and a cursor into the frame that shows them."""

from dataclasses import dataclass, replace

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.document import narration
from kmeans_gui.document.chart import Chart, Curve
from kmeans_gui.document.compiling import RASTER, ensure_compiled
from kmeans_gui.document.frame import Frame, Outline, RunFrame
from kmeans_gui.document.legend import legend_for
from kmeans_gui.document.moment import BEGINNING, END, NEXT_ITERATION, Cursor, Moment
from kmeans_gui.document.narration import Narration
from kmeans_gui.document.plan import Pin, Plan, Recipe
from kmeans_gui.document.scene import Scene, clustered_scene, placing_scene
from kmeans_gui.document.timeline import Timeline
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.progress import Progress


@dataclass
class _Run:
    """A recipe's timeline, or the reason that it has none."""

    recipe: Recipe
    timeline: Timeline | None = None
    notice: Narration | None = None
    problem: str | None = None

    def fail(self, fault: ValueError) -> None:
        self.timeline, self.problem = None, str(fault)
        self.notice = Narration("These settings cannot run", self.problem)

    def reach(self, moment: Moment, progress: Progress) -> None:
        try:
            if self.timeline:
                self.timeline.reach(moment, progress)
        except ValueError as fault:
            self.fail(fault)


class Stager:
    """For one thread at a time. Data that cannot be used raises; settings that cannot are shown."""

    def __init__(self) -> None:
        self._workshop = Workshop()
        self._runs: list[_Run] = []

    def frame(self, plan: Plan, cursor: Cursor, progress: Progress) -> Frame:
        dataset = self._workshop.dataset(plan.source, plan.preparation, progress)
        self._runs = [self._run(dataset, recipe, progress) for recipe in plan.recipes]
        moment = self._locate(cursor, self._runs[plan.active], progress)
        runs = tuple(self._show(plan, dataset, run, moment, progress) for run in self._runs)
        curves = [
            Curve.of(
                run.recipe.title,
                run.timeline.until(moment) if run.timeline else [],
                shown.settings,
                dataset,
            )
            for run, shown in zip(self._runs, runs, strict=True)
        ]
        pins = [self._pinned(plan, pin, progress) for pin in plan.pins]
        self._workshop.tidy()
        chart = Chart.of(curves, pins, plan.active)
        return Frame(plan, dataset, moment, runs, chart, self._outline())

    def look_ahead(self, progress: Progress) -> Outline:
        """Finish the runs of the latest frame, so that the timeline can show all of them."""
        for run in self._runs:
            run.reach(END, progress)
        return self._outline()

    def _run(self, dataset: Dataset, recipe: Recipe, progress: Progress) -> _Run:
        run = _Run(recipe)
        if not len(dataset.points):
            run.notice = narration.BLANK_SHEET
        elif recipe.has_no_magnets:
            run.notice = narration.NO_MAGNETS_YET
        else:
            try:
                run.timeline = self._workshop.timeline(dataset, recipe, progress)
            except ValueError as fault:
                run.fail(fault)
        return run

    def _timelines(self) -> list[Timeline]:
        return [run.timeline for run in self._runs if run.timeline]

    def _locate(self, cursor: Cursor, active: _Run, progress: Progress) -> Moment:
        def latest(limit: Moment) -> Moment:
            for run in self._runs:
                run.reach(limit, progress)
            pasts = [timeline.until(limit) for timeline in self._timelines()]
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

    def _show(
        self, plan: Plan, dataset: Dataset, run: _Run, moment: Moment, progress: Progress
    ) -> RunFrame:
        recipe, timeline = run.recipe, run.timeline
        metric = recipe.settings.objective.metric
        projection = self._workshop.projection(plan.source, dataset, metric.on_sphere, progress)
        scene = Scene.bare(projection, metric)
        if not scene.has_dots:
            ensure_compiled([RASTER], progress)
        if timeline is None:
            assert run.notice
            return RunFrame(recipe, recipe.settings, scene, run.notice, problem=run.problem)

        settings, entries, coming = (
            timeline.settings,
            timeline.until(moment),
            timeline.after(moment),
        )
        if not entries:
            told = narration.ready(len(dataset.points), settings)
            return RunFrame(recipe, settings, scene, told, None, coming)
        entry = entries[-1]
        scene = replace(scene, legend=legend_for(len(entry.step.centroids), recipe.keys))
        labeller = self._workshop.labeller(dataset, settings, progress)
        if entry.step.kind == "place":
            magnets = entry.step.centroids
            is_drawing = settings.init == "k-means++" and len(magnets) < settings.k
            odds = labeller.odds(magnets) if is_drawing else None
            scene = placing_scene(scene, entry, settings.init == "farthest", odds)
            told = narration.placing(entry.step, settings)
            return RunFrame(recipe, settings, scene, told, entry, coming)
        membership = labeller.membership(entries)
        is_refined = coming is None and recipe.ends_refined
        scene = clustered_scene(scene, entries, membership, plan.layers)
        told = narration.clustering(entries, membership, settings, is_refined)
        return RunFrame(
            recipe, settings, scene, told, entry, coming, membership.labels, is_refined=is_refined
        )

    def _pinned(self, plan: Plan, pin: Pin, progress: Progress) -> Curve:
        def make() -> Curve:
            dataset = self._workshop.dataset(plan.source, pin.preparation, progress)
            timeline = self._workshop.timeline(dataset, pin.recipe, progress)
            settings, recipe = timeline.settings, pin.recipe
            details = [recipe.title, f"k {settings.k}"]
            details += [f"seed {settings.seed}"] * (recipe.start is None)
            details += ["edited"] * bool(recipe.edits)
            return Curve.of(" · ".join(details), timeline.finish(progress), settings, dataset)

        return self._workshop.kept((plan.source, pin), make)

    def _outline(self) -> Outline:
        timelines = self._timelines()
        entries = [entry for timeline in timelines for entry in timeline.entries]
        return Outline(
            (BEGINNING, *sorted({entry.moment for entry in entries})),
            frozenset(entry.moment for entry in entries if entry.edit),
            all(timeline.is_complete for timeline in timelines),
        )
