"""Everything that the user has chosen, as immutable values. The rest is computed from them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from engine import backends
from engine.magnets import Magnets
from engine.metrics import METRICS, UPDATES
from engine.settings import Settings
from engine.starts import STARTS
from kmeans_gui.data.options import USUAL, Preparation
from kmeans_gui.data.samples import SAMPLES
from kmeans_gui.document.identities import last_k
from kmeans_gui.document.legend import Legend, without
from kmeans_gui.document.moment import END, Moment
from kmeans_gui.document.selection import Selection
from kmeans_gui.document.sources import FileSource, SampleSource, SavedSource, Source, SparkSource
from kmeans_gui.document.viewing import Viewpoint

NO_MAGNETS = Magnets(b"", 1)
MOST_MAGNETS = 1_000
MOST_PINS = 6
LARGEST_SEED = 2**31 - 1
LAYERS = {
    "regions": "Regions",
    "trails": "Trails",
    "pulls": "Pull lines",
    "shapes": "Shapes",
    "arrows": "Arrows",
}
# Runs side by side differ in method and start, and agree in these.
SHARED_SETTINGS = ("k", "seed", "max_iterations")


@dataclass(frozen=True)
class NamedStart(Magnets):
    """Positions that came from a file, which is no longer needed."""

    name: str


@dataclass(frozen=True)
class Edit:
    """A change made by hand to a run, which then goes on from there."""

    action: Literal["drag", "add", "remove", "refine"]
    after: Moment | None = END  # None is straight after the previous edit
    magnet: int = 0
    position: tuple[float, ...] = ()  # in the file's own units

    def applied(self, magnets: Magnets) -> Magnets:
        if self.action == "add":
            return magnets.added(self.position)
        if self.action == "remove":
            return magnets.without(self.magnet)
        return magnets.moved(self.magnet, self.position)


@dataclass(frozen=True)
class Recipe:
    """How to make one run."""

    settings: Settings
    start: Magnets | Path | None = None
    """Positions in the file's own units, or a file of them. They override the settings' start."""
    edits: tuple[Edit, ...] = ()
    keys: Legend = ()
    """The names and colours that the user has chosen."""

    @property
    def has_no_magnets(self) -> bool:
        return isinstance(self.start, Magnets) and not len(self.start)

    @property
    def ends_refined(self) -> bool:
        return self.settings.refine or (bool(self.edits) and self.edits[-1].action == "refine")

    @property
    def start_title(self) -> str:
        if self.start is None:
            return STARTS[str(self.settings.init)].title
        return self.start.name if isinstance(self.start, Path | NamedStart) else "By hand"

    @property
    def method_title(self) -> str:
        settings = self.settings
        update = "" if settings.update == "mean" else f" {UPDATES[settings.update].lower()}s"
        return METRICS[settings.metric].title + update

    @property
    def title(self) -> str:
        return f"{self.method_title} · {self.start_title}"

    def changed(self, **changes: Any) -> "Recipe":
        """With other settings. Edits and names belong to the run that they were made in."""
        metric = METRICS.get(str(changes.get("metric")))
        if metric and metric.on_sphere:
            changes.setdefault("update", "mean")
        return Recipe(replace(self.settings, **changes), None if "init" in changes else self.start)

    def edited(self, edit: Edit) -> "Recipe":
        keys = without(self.keys, edit.magnet) if edit.action == "remove" else self.keys
        return replace(self, edits=(*self.edits, edit), keys=keys)


@dataclass(frozen=True)
class Pin:
    """A run whose cost curve stays on the plot."""

    recipe: Recipe
    preparation: Preparation


@dataclass(frozen=True, eq=False)
class Origin:
    """Marks data that differs from what the work began with, such as a subset or another sheet."""

    sources: tuple[Source, ...]  # those that it was made from


@dataclass(frozen=True)
class Plan:
    source: Source
    preparation: Preparation = USUAL
    recipes: tuple[Recipe, ...] = (Recipe(Settings()),)
    active: int = 0  # the run that the controls act on
    pins: tuple[Pin, ...] = ()
    layers: frozenset[str] = frozenset({"regions", "trails"})
    view: Viewpoint = Viewpoint()  # noqa: RUF009 (immutable)
    colour_by: str | None = None  # a column, in place of the clusters
    selection: Selection | None = None
    log_cost: bool = False
    cost_shares: bool = False  # each cost as a share of its first
    lineage: object = field(default_factory=object, compare=False, repr=False)
    """The same through every change until other data is opened: it marks one piece of work."""
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @classmethod
    def opening(cls, **changes: Any) -> "Plan":
        """The first thing that a new user sees: a start poor enough to be worth watching."""
        settings = Settings(k=SAMPLES["blobs"].k, init="random", seed=2)
        return cls(SampleSource("blobs"), recipes=(Recipe(replace(settings, **changes)),))

    @property
    def recipe(self) -> Recipe:
        return self.recipes[self.active]

    @property
    def sources(self) -> tuple[Source, ...]:
        """Its own, and those that it was made from."""
        return self.source, *(self.origin.sources if self.origin else ())

    @property
    def files(self) -> list[Path]:
        """Those that it is read from, which no output may replace."""
        paths = [each.path for each in self.sources if isinstance(each, FileSource | SavedSource)]
        starts = [each.start for each in (*self.recipes, *(pin.recipe for pin in self.pins))]
        return [each for each in (*paths, *starts) if isinstance(each, Path)]

    def read_by_spark(self) -> "Plan":
        """If Spark is to cluster a file, it reads it too. What is left here needs no Spark."""
        if self.recipe.settings.backend != "spark" or not isinstance(self.source, FileSource):
            return self
        backends.module("spark")  # or say what to install
        source = SparkSource(self.source.path, self.source.options)
        return replace(self.with_settings(backend="auto"), source=source)

    def with_recipe(self, recipe: Recipe) -> "Plan":
        before, after = self.recipes[: self.active], self.recipes[self.active + 1 :]
        return replace(self, recipes=(*before, recipe, *after))

    def with_settings(self, **changes: Any) -> "Plan":
        plan = self.with_recipe(self.recipe.changed(**changes))
        if shared := {name: changes[name] for name in SHARED_SETTINGS if name in changes}:
            plan = replace(plan, recipes=tuple(each.changed(**shared) for each in plan.recipes))
        return plan

    def with_source(self, source: Source) -> "Plan":
        """Other data under the same settings, without what made sense only for the old."""
        plan = Plan(source, USUAL, self._unedited(keep_starts=False), layers=self.layers)
        if isinstance(source, SampleSource):
            return plan.with_settings(k=SAMPLES[source.name].k)
        if isinstance(self.source, SampleSource) and self._has_the_opening_start():
            return plan.with_settings(init=Settings.init, seed=0)  # that one is poor on purpose
        return plan

    def _has_the_opening_start(self) -> bool:
        opening = Plan.opening().recipe.settings
        starts = [(each.settings.init, each.settings.seed) for each in self.recipes]
        return starts == [(opening.init, opening.seed)]

    def with_points(self, source: Source) -> "Plan":
        """The same columns with other rows, as after a brush stroke or a reload."""
        recipes = self._unedited(keep_starts=True)
        return replace(self, source=source, recipes=recipes, pins=(), selection=None)

    def with_excerpt(self, source: Source) -> "Plan":
        """With data that leaves some of the present data out, so it must not be saved over it."""
        return replace(self.with_points(source), origin=Origin(self.sources))

    def with_preparation(self, preparation: Preparation) -> "Plan":
        same_columns = preparation.columns == self.preparation.columns
        return replace(self, preparation=preparation, recipes=self._unedited(same_columns))

    def overridden(
        self, settings: dict[str, Any], start: Magnets | Path | None, preparing: dict[str, Any]
    ) -> "Plan":
        """With what a command or a call asks for. Asking for what it has changes nothing."""
        plan, recipe = self, self.recipe
        if (preparation := replace(self.preparation, **preparing)) != self.preparation:
            plan = plan.with_preparation(preparation)
        first_k = len(recipe.start) if isinstance(recipe.start, Magnets) else recipe.settings.k
        has = vars(recipe.settings) | {"k": last_k(recipe, first_k)}
        changes = {name: new for name, new in settings.items() if new != has[name]}
        if recipe.start is not None and "init" in settings:
            changes["init"] = settings["init"]
        elif recipe.start is not None and "k" in changes:
            changes["init"] = recipe.settings.init  # given positions would set k themselves
        plan = plan.with_settings(**changes) if changes else plan
        return plan if start is None else plan.with_recipe(Recipe(plan.recipe.settings, start))

    def _unedited(self, keep_starts: bool) -> tuple[Recipe, ...]:
        return tuple(
            Recipe(each.settings, each.start if keep_starts else None) for each in self.recipes
        )

    def by_hand(self) -> "Plan":
        return self.with_recipe(Recipe(self.recipe.settings, NO_MAGNETS))

    def pinned(self) -> "Plan":
        pin = Pin(self.recipe, self.preparation)
        return self if pin in self.pins else replace(self, pins=(*self.pins, pin)[-MOST_PINS:])

    def side_by_side(self, count: int) -> "Plan":
        """Keep the active run first, and fill any new places with its other starts and metrics."""
        if count < len(self.recipes) and self._is_classic_study():  # its terms end with it
            usual = {"max_iterations": Settings.max_iterations, "squared": None}
            recipes = [each.changed(**usual) for each in self.recipes]
            return replace(self, recipes=tuple(recipes)).side_by_side(count)
        others = [each for index, each in enumerate(self.recipes) if index != self.active]
        variants = [
            self.recipe.changed(metric=metric, init=start)
            for metric in dict.fromkeys([self.recipe.settings.metric, *METRICS])
            for start in STARTS
        ]
        recipes = [self.recipe, *others]
        titles = {each.title for each in recipes}
        recipes += [each for each in variants if each.title not in titles]
        return replace(self, recipes=tuple(recipes[:count]), active=0)

    def _is_classic_study(self) -> bool:
        now, study = (
            [each.settings for each in plan.recipes] for plan in (self, self.classic_study())
        )
        return now == study

    def classic_study(self) -> "Plan":
        """Random and farthest-first starts, under Euclidean and Manhattan, for 20 iterations."""
        shared = {"update": "mean", "max_iterations": 20, "refine": False}
        recipes = tuple(
            self.recipe.changed(metric=metric, squared=squared, init=start, **shared)
            for metric, squared in (("euclidean", None), ("manhattan", False))
            for start in ("random", "farthest")
        )
        return replace(self, recipes=recipes, active=0)
