"""Plain data that says what the cost plot shows."""

from dataclasses import dataclass, replace

from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.document.numbers import percent, readable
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

    @classmethod
    def of(cls, label: str, entries: list[Entry], settings: Settings, dataset: Dataset) -> "Curve":
        assigned = assignments(entries)
        return cls(
            label,
            tuple(entry.step.iteration for entry in assigned),
            tuple(costs_of(entries)),
            tuple(entry.step.iteration for entry in assigned if entry.edit),
            cost_title(settings),
            (dataset.columns, dataset.scale, len(dataset.points)),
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

    @classmethod
    def of(cls, runs: list[Curve], pins: list[Curve], active: int) -> "Chart":
        curves = runs + [replace(pin, is_pinned=True) for pin in pins]
        coloured = (
            replace(curve, colour=CURVE_COLOURS[index % len(CURVE_COLOURS)])
            for index, curve in enumerate(curves)
        )
        return cls(tuple(coloured), active)

    @property
    def has_mixed_units(self) -> bool:
        return len({(curve.measure, curve.space) for curve in self.curves}) > 1


def cost_title(settings: Settings) -> str:
    objective = settings.objective
    if objective.metric.on_sphere:
        return "Sum of 1 − cos"
    name = "" if objective.metric.name == "euclidean" else f"{objective.metric.title} "
    return f"Sum of {'squared ' * objective.squared}{name}distances"
