"""Which k to suggest, if any, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from kmeans_gui.document.numbers import fixed


@dataclass(frozen=True)
class Score:
    k: int
    seed: int
    cost: float
    silhouette: float | None
    groups: int  # how many are left when clusters with no gap between them are joined


@dataclass(frozen=True)
class Suggestion:
    k: int | None
    reason: str
    beyond: int | None = None  # roughly where a better k may lie, if past those tried

    @property
    def title(self) -> str:
        return f"Suggested k: {self.k}" if self.k else "No k stands out"

    @property
    def further(self) -> int | None:
        """How far to search next, with room to see the silhouette fall again."""
        return self.beyond and self.beyond + 2 + self.beyond // 10


def suggest(scores: Sequence[Score], probes: Sequence[Score], is_exhaustive: bool) -> Suggestion:
    """The best silhouette among the runs that have a magnet for every group that gaps part.

    `probes` are rough runs at some larger k. `is_exhaustive` says that no larger k can run.
    """
    if not scores:
        return Suggestion(None, "There are too few distinct points to compare values of k.")
    last = scores[-1].k
    groups = sorted([1, *(score.groups for score in scores)])[-2]  # one run alone may be a fluke
    if (seen := max((probe.groups for probe in probes), default=1)) > last:
        reason = f"Gaps part about {seen} groups or more, so the best k lies past {last}."
        return Suggestion(None, reason, seen)
    overall = max(scores, key=_height)
    best = max((score for score in scores if score.k >= groups), key=_height)
    value = fixed(_height(best), 2)
    further = max([best, *probes], key=_height)
    if further is best and all(score.groups == 1 for score in scores if score.k <= best.k):
        reason = f"Silhouette is best at {best.k} ({value}), but no clear gap parts its clusters."
        return Suggestion(None, reason)
    if further is not best or (best.k == last and not is_exhaustive):
        reason = f"The silhouette has not clearly peaked by {last}, so the best k may lie past it."
        return Suggestion(None, reason, further.k)
    if best is not overall:
        reason = f"Gaps part {groups} groups, and from there on {best.k} has the best silhouette"
        return Suggestion(best.k, f"{reason} ({value}).")
    parted = "gaps part all the clusters" if best.groups >= best.k else "some clusters touch"
    return Suggestion(best.k, f"The silhouette peaks here ({value}), and {parted}.")


def _height(score: Score) -> float:
    return -1.0 if score.silhouette is None else score.silhouette
