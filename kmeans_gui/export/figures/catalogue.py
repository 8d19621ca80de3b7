"""The plots that can be exported. A new one is a module in `plots` and a line here."""

from collections.abc import Callable
from dataclasses import dataclass

from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.subject import Subject

# The least room for each, in square units.
FIRST_PLOT, COST_BESIDE, FURTHER_PLOT, NARRATION = 97_000, 60_000, 40_000, 70_000


@dataclass(frozen=True)
class Plot:
    title: str
    function: str  # gives the plot's layers, as module:name within `plots`
    is_offered: Callable[[Subject], object]
    follows_run: bool = False  # so it can be animated


def _has_frame(subject: Subject) -> bool:
    return subject.frame is not None


def _has_picture(subject: Subject) -> bool:
    return subject.frame is not None and subject.frame.picture is not None


def _has(result: str, *parts: str) -> Callable[[Subject], object]:
    def test(subject: Subject) -> object:
        found = subject.results.get(result)
        for part in parts:
            found = getattr(found, part, None)
        return found

    return test


PLOTS = {
    "both": Plot("Clusters beside cost", "run:both", _has_frame, follows_run=True),
    "clusters": Plot("Clusters", "run:clusters", _has_frame, follows_run=True),
    "cost": Plot("Cost", "run:cost", _has_frame, follows_run=True),
    "picture": Plot("Repainted picture", "run:picture", _has_picture, follows_run=True),
    "choose_k": Plot("Choose k", "choose_k:choose_k", _has("choose_k", "scores")),
    "trials": Plot("Costs of many starts", "trials:trials", _has("trials")),
    "profiles": Plot("Profiles: means", "profiles:heat_map", _has("profiles")),
    "distributions": Plot("Profiles: distributions", "profiles:distributions", _has("profiles")),
    "silhouette": Plot("Silhouette", "trust:silhouette", _has("trust", "silhouette")),
    "stability": Plot("Stability", "trust:stability", _has("trust", "stability")),
    "classes": Plot("Known classes", "trust:cross_table", _has("trust", "agreement", "classes")),
}


def offered(subject: Subject) -> dict[str, Plot]:
    return {name: plot for name, plot in PLOTS.items() if plot.is_offered(subject)}


def roomy(page: Page, subject: Subject, plot: str) -> Page:
    """The page, with text small enough that it does not squeeze out the plots."""
    area = FIRST_PLOT + COST_BESIDE * (plot == "both") + NARRATION * page.is_narrated
    if plot in ("both", "clusters"):
        area += FURTHER_PLOT * (len(subject.shown.runs) - 1 + _has_picture(subject))
    return page.holding(area)
