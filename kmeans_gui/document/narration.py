"""Says what a step did, in a heading and a sentence or two made from the run's own numbers."""

from dataclasses import dataclass

import numpy as np

from engine.magnets import Magnets
from engine.settings import Settings
from engine.starts import candidate_count
from engine.step import Step
from kmeans_gui.data.wording import counted
from kmeans_gui.document.distances import distances
from kmeans_gui.document.membership import Membership
from kmeans_gui.document.numbers import percent, readable
from kmeans_gui.document.timeline import Entry, costs_of


@dataclass(frozen=True)
class Narration:
    heading: str
    text: str


BLANK_SHEET = Narration("A blank sheet", "Drag on the plot to paint some points.")
NO_MAGNETS_YET = Narration("Start · Place by hand", "Click the plot wherever you want a magnet.")


def ready(points: int, settings: Settings) -> Narration:
    return Narration(
        "Ready",
        f"{counted(points, 'point')}, and no clusters yet. "
        f"K-means begins by placing {counted(settings.k, 'magnet')}.",
    )


def placing(step: Step[Magnets], settings: Settings) -> Narration:
    count = len(step.centroids)
    if step.magnet is None:
        return Narration(
            f"Start · {counted(count, 'magnet')} placed",
            "They stand where you put them. Next, each point will join its nearest magnet.",
        )
    at_random = "was dropped on a point picked at random"
    reasons = {
        "random": at_random,
        "farthest": "took the point farthest from its nearest magnet",
        "k-means++": f"took the best of {candidate_count(settings.k)} points drawn by odds",
    }
    text = f"Magnet 1 {at_random if settings.init in reasons else 'was placed'}."
    if count > 1:
        positions = np.asarray(step.centroids)
        gaps = distances(settings.objective.metric, positions[-1], positions[:-1])
        where = f"{readable(min(gaps))} from magnet {np.argmin(gaps) + 1}"
        text = f"Magnet {count} {reasons.get(str(settings.init), 'was placed')}, {where}."
    if count == settings.k:
        text += " That completes the start."
    elif settings.init == "k-means++":
        text += " The more violet a point, the likelier it is to be drawn next."
    return Narration(f"Start · Magnet {count} of {settings.k}", text)


def clustering(
    entries: list[Entry], membership: Membership, settings: Settings, is_refined: bool
) -> Narration:
    """For any step after the start. `is_refined` is set where a search for better has ended."""
    entry = entries[-1]
    step = entry.step
    title = f"Iteration {step.iteration:,}"
    if step.kind == "move":
        return Narration(f"{title} · Move", _moved(step, entries[-2].step, settings))
    if step.kind == "jump":
        return Narration(f"{title} · Jump", _jumped(step, entries[-2].step))
    costs = costs_of(entries)
    if entry.edit:
        is_renumbered = entry.edit.magnet < len(step.centroids)
        deed = {
            "drag": f"You moved magnet {entry.edit.magnet + 1}.",
            "add": f"You added magnet {len(step.centroids)}.",
            "remove": f"You removed magnet {entry.edit.magnet + 1}"
            + (", and the later ones took lower numbers." if is_renumbered else "."),
        }[entry.edit.action]
        if len(costs) == 1 or entry.edit.action == "remove":
            outcome = f"With each point at its nearest magnet, {_cost_change(costs)}."
        else:
            outcome = f"{_switches(membership, entry)}, and {_cost_change(costs)}."
        ending = " · Converged" if step.stop == "converged" else ""
        return Narration(f"{title} · Your edit{ending}", f"{deed} {outcome}")
    if step.stop:
        return _stopped(entries, membership, is_refined)
    if len(costs) == 1:
        text = f"Each point joined its nearest magnet, and {_cost_change(costs)}."
    else:
        text = f"{_switches(membership, entry)}, and {_cost_change(costs)}."
    if 0 in step.sizes:
        text += f" Magnet {step.sizes.index(0) + 1} has no points."
    elif len(costs) > 1 and costs[-1] > costs[-2]:
        text += f" It can rise: the {settings.update} is not the cheapest place under this cost."
    return Narration(f"{title} · Assign", text)


def _switches(membership: Membership, entry: Entry) -> str:
    count = membership.switches
    if membership.is_sample and entry.edit:  # an edit begins a new tally
        return f"{count:,} of the points drawn changed sides"
    if membership.is_sample and entry.step.changed:
        return f"{counted(entry.step.changed, 'point')} changed sides"
    if not count:
        return "No point changed sides"
    left, right, most = membership.busiest_route(len(entry.step.centroids))
    share = "" if count == 1 else "all " if most == count else f"{most:,} of them "
    return f"{counted(count, 'point')} changed sides, {share}from magnet {left + 1} to {right + 1}"


def _cost_change(costs: list[float]) -> str:
    now = readable(costs[-1])
    if len(costs) == 1:
        return f"the cost starts at {now}"
    if costs[-1] == costs[-2]:
        return f"the cost stayed at {now}"
    verb = "fell" if costs[-1] < costs[-2] else "rose"
    share = f" {percent(abs(costs[-1] / costs[-2] - 1))}" if costs[-2] else ""
    return f"the cost {verb}{share} to {now}"


def _moved(step: Step[Magnets], before: Step[Magnets], settings: Settings) -> str:
    metric = settings.objective.metric
    moves = distances(metric, np.asarray(step.centroids), np.asarray(before.centroids))
    centre = "mean direction" if metric.on_sphere else settings.update
    if not any(moves):
        return f"Each magnet was already at the {centre} of its points."
    if len(moves) == 1:
        return f"The magnet moved {readable(moves[0])}, to the {centre} of its points."
    still = f"; {counted(moves.count(0), 'magnet')} stayed put" if 0 in moves else ""
    return (
        f"Each magnet moved to the {centre} of its points. "
        f"Magnet {np.argmax(moves) + 1} went farthest, by {readable(max(moves))}{still}."
    )


def _jumped(step: Step[Magnets], before: Step[Magnets]) -> str:
    magnet = step.magnet or 0
    taken = f"It took {counted(step.sizes[magnet], 'point')} there."
    if before.sizes[magnet] == 0:
        reason = "had no points, so it jumped to the point farthest from its own magnet"
    else:
        reason = "could be spared where it was, so it jumped to where it lowers the cost more"
    return f"Magnet {magnet + 1} {reason}. {taken}"


def _stopped(entries: list[Entry], membership: Membership, is_refined: bool) -> Narration:
    step, costs = entries[-1].step, costs_of(entries)
    iterations = counted(step.iteration, "iteration")
    if step.stop == "converged":
        heading = f"Converged after {iterations}"
        text = "No point changed sides, so the magnets have nowhere to move."
        if step.changed or membership.switches or len(costs) == 1:
            text = "Every magnet is at the centre of its points, so none will move."
    elif step.stop == "cycle":
        heading = f"Stopped in a cycle after {iterations}"
        text = "The clusters are those of an earlier iteration, so they would repeat for ever."
    else:
        heading = f"Stopped at the limit of {iterations}"
        text = "The magnets have not come to rest; a higher limit would let them go on."
    text += f" The cost ends at {readable(costs[-1])}"
    if costs[-1] < costs[0]:
        text += f", {percent(1 - costs[-1] / costs[0])} below its start"
    return Narration(heading, text + (", and refining finds no lower." if is_refined else "."))
