"""Everything that the window shows at one moment, computed from the plan."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.settings import Settings
from engine.step import Kind, Step
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.document.chart import Chart
from kmeans_gui.document.matrix import Matrix
from kmeans_gui.document.membership import Inks
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.narration import Narration
from kmeans_gui.document.picture import Picture
from kmeans_gui.document.plan import Plan, Recipe
from kmeans_gui.document.scene import Scene
from kmeans_gui.document.timeline import Entry
from kmeans_gui.document.viewing import Viewpoint


@dataclass(frozen=True, eq=False)
class RunFrame:
    recipe: Recipe
    settings: Settings  # as the engine took them
    scene: Scene
    narration: Narration
    entry: Entry | None = None  # the step shown
    coming: Entry | None = None
    problem: str | None = None  # why there is no run
    is_refined: bool = False

    @property
    def labels(self) -> Inks | None:
        """Each point's magnet, once they have been assigned."""
        return self.scene.labels

    @property
    def k(self) -> int:
        if self.entry and self.entry.step.sizes:
            return len(self.entry.step.sizes)
        return 0 if self.recipe.has_no_magnets else self.settings.k

    @property
    def is_placing_by_hand(self) -> bool:
        return self.recipe.start is not None and not (self.entry and self.entry.step.sizes)

    @property
    def has_room_for_edits(self) -> bool:
        """Whether a place in the view means a place for a magnet."""
        projection = self.scene.projection
        return projection.is_linear and projection.kind != "separating"

    @property
    def is_editable(self) -> bool:
        """A drawn start must be whole before the run can go on from an edit."""
        if not self.has_room_for_edits:
            return False
        if self.is_placing_by_hand:
            return True
        return self.entry is not None and len(self.entry.step.centroids) == self.k

    @property
    def can_refine(self) -> bool:
        has_stopped = self.entry is not None and self.entry.step.stop is not None
        return has_stopped and not self.coming and not self.is_refined


@dataclass(frozen=True)
class Outline:
    """The moments known so far, for the timeline."""

    moments: tuple[Moment, ...]
    edits: frozenset[Moment]
    is_complete: bool


@dataclass(frozen=True, eq=False)
class Frame:
    plan: Plan
    dataset: Dataset
    moment: Moment
    runs: tuple[RunFrame, ...]
    chart: Chart
    outline: Outline
    matrix: Matrix | None = None
    picture: Picture | None = None
    paints: tuple[tuple[int, ...], ...] = ()  # in the picture, for each magnet

    @cached_property
    def view(self) -> Viewpoint:
        return self.plan.view.within(self.dataset)

    @property
    def run(self) -> RunFrame:
        return self.runs[self.plan.active]

    @property
    def coming(self) -> Moment | None:
        """Where Step leads, or None at the end."""
        return min((run.coming.moment for run in self.runs if run.coming), default=None)

    @property
    def coming_kind(self) -> Kind | None:
        return self.coming.kind if self.coming else None

    def can_show(self, layer: str) -> bool:
        scene = self.run.scene
        return {
            "regions": scene.projection.is_faithful,
            "trails": scene.projection.is_linear,
            "shapes": scene.has_dots,
            "arrows": self.view.kind in ("pca", "separating"),
        }.get(layer, True)

    @property
    def step(self) -> Step[Floats] | None:
        """The active run's step, with its centroids in the file's own units."""
        if self.run.entry is None:
            return None
        step: Step[Floats] = self.run.entry.step  # type: ignore[assignment]
        return replace(step, centroids=self.dataset.to_file_units(np.asarray(step.centroids)))
