"""The few lines of the method, and its formulas, as the settings make them."""

from dataclasses import dataclass

from engine.settings import Settings
from engine.starts import STARTS
from kmeans_gui.document.frame import RunFrame


@dataclass(frozen=True)
class Method:
    lines: dict[str, str]  # by the kind of step that each describes
    lit: str | None
    distance: str
    cost: str


def method_of(run: RunFrame) -> Method:
    settings = run.settings
    metric = settings.objective.metric
    start = STARTS[str(settings.init)].rule if run.recipe.start is None else "where you choose"
    centre = "mean direction" if metric.on_sphere else settings.update
    lines = {
        "place": f"Place k magnets, {start}.",
        "assign": "Assign each point to its nearest magnet.",
        "stop": "Stop if no magnet would move, or at the limit.",
        "jump": "Jump any magnet with no points to the farthest point.",
        "move": f"Move each magnet to the {centre} of its points. Go to 2.",
    }
    step = run.entry.step if run.entry else None
    lit = None if step is None else "stop" if step.stop else step.kind
    return Method(lines, lit, f"d(p, m) = {metric.formula}", _cost(settings))


def _cost(settings: Settings) -> str:
    objective = settings.objective
    return f"cost = Σ d(p, m){'²' * (objective.squared and not objective.metric.on_sphere)}"
