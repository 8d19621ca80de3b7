"""Plain data that says what the cost plot shows."""

import math
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.data.wording import counted
from kmeans_gui.document.numbers import percent, readable
from kmeans_gui.document.plan import Plan, Recipe
from kmeans_gui.document.ticks import Ticks, log_ticks, round_ticks
from kmeans_gui.document.timeline import Entry, assignments, costs_of

# Apart from the first, chosen to differ from the clusters' own colours in the same picture.
CURVE_COLOURS = ("#2F6FE4", "#E8590C", "#12A594", "#B44BD6", "#B38600", "#D6336C", "#6B8E23")


@dataclass(frozen=True)
class Curve:
    label: str
    iterations: tuple[int, ...]
    costs: tuple[float, ...]
    edits: tuple[int, ...]  # the iterations made by hand
    measure: str  # what is summed
    space: tuple[object, ...]  # costs share an axis only if their measure and space agree
    colour: str = CURVE_COLOURS[0]
    is_pinned: bool = False
    details: tuple[str, ...] = ()  # named only where they tell one curve from another

    @classmethod
    def of(
        cls, recipe: Recipe, entries: list[Entry], settings: Settings, dataset: Dataset
    ) -> "Curve":
        assigned = assignments(entries)
        actions = {edit.action == "refine" for edit in recipe.edits}
        details = (
            "plain cost" * (settings.update == "mean" and not settings.objective.squared),
            f"k = {settings.k:,}",
            f"seed {settings.seed}" if recipe.start is None else "",
            f"scaling: {dataset.scale}",
            counted(len(dataset.columns), "column"),
            "edited" * (False in actions),
            "refined" * (True in actions or settings.refine),
        )
        return cls(
            recipe.title,
            tuple(entry.step.iteration for entry in assigned),
            tuple(costs_of(entries)),
            tuple(entry.step.iteration for entry in assigned if entry.edit),
            cost_title(settings),
            (dataset.columns, dataset.scale, len(dataset.points)),
            details=details,
        )

    @property
    def shares(self) -> tuple[float, ...]:
        return tuple(cost / self.costs[0] if self.costs[0] else 1.0 for cost in self.costs)

    @property
    def drop(self) -> str:
        """How the cost has changed since the first assignment."""
        if len(self.costs) < 2:
            return ""
        change = self.shares[-1] - 1
        size = percent(abs(change)) if abs(change) < 1e-3 else f"{abs(change):.1%}"
        return f"{'up' if change > 0 else 'down'} {size}"

    @property
    def outcome(self) -> str:
        facts = filter(None, [*map(readable, self.costs[-1:]), self.drop])
        return " · ".join(facts) or "No cost yet"


@dataclass(frozen=True)
class Chart:
    curves: tuple[Curve, ...]
    active: int
    is_log: bool = False
    wants_shares: bool = False

    @classmethod
    def of(cls, runs: list[Curve], pins: list[Curve], plan: Plan) -> "Chart":
        curves = runs + [replace(pin, is_pinned=True) for pin in pins]
        coloured = (
            replace(curve, label=label, colour=colour)
            for curve, label, colour in zip(curves, _labels(curves), cycle(CURVE_COLOURS))
        )
        return cls(tuple(coloured), plan.active, plan.log_cost, plan.cost_shares)

    @property
    def has_mixed_units(self) -> bool:
        return len({(curve.measure, curve.space) for curve in self.curves}) > 1

    @property
    def shows_shares(self) -> bool:
        return self.wants_shares or self.has_mixed_units

    @property
    def title(self) -> str:
        if self.shows_shares:
            return "Share of first cost" + ", as units differ" * self.has_mixed_units
        return self.curves[self.active].measure

    @property
    def last_iteration(self) -> int:
        return max([5, *(curve.iterations[-1] for curve in self.curves if curve.iterations)])

    def drawn(self) -> tuple[list[Floats], Ticks]:
        """Each curve's heights from 0 to 1, so that no cost is too large to draw, and the ticks."""
        if self.shows_shares:
            series = [100 * np.array(curve.shares) for curve in self.curves]
        else:
            series = [np.array(curve.costs) for curve in self.curves]
        values = np.concatenate(series)
        top = float(values.max(initial=0))
        if self.is_log and top:
            # A cost of zero has no logarithm, so it sits at a tenth of the least other.
            floor = min(values[values > 0].min() / (1 if values.all() else 10), top / 1.01)
            span = math.log10(top / floor)
            heights = [np.log10(each.clip(floor) / floor) / span for each in series]
            ticks = [(math.log10(at / floor) / span, text) for at, text in log_ticks(floor, top)]
        else:
            heights = [each / (top or 1) for each in series]
            ticks = [(at / top, text) for at, text in round_ticks(0, top * 1.06, 5)]
        return heights, [(at, text + "%" * self.shows_shares) for at, text in ticks]


def _labels(curves: list[Curve]) -> list[str]:
    """What differs comes first, since a narrow legend cuts the end off."""
    columns = list(zip(*((curve.label, *curve.details) for curve in curves), strict=True))
    telling = [column for column in columns if len(set(column)) > 1]
    if columns[0] not in telling:
        telling.append(columns[0])
    return [" · ".join(filter(None, parts)) for parts in zip(*telling, strict=True)]


def cost_title(settings: Settings) -> str:
    objective = settings.objective
    if objective.metric.on_sphere:
        return "Sum of 1 − cos"
    name = "" if objective.metric.name == "euclidean" else f"{objective.metric.title} "
    return f"Sum of {'squared ' * objective.squared}{name}distances"
