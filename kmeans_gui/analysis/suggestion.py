"""Which k to suggest, if any, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from kmeans_gui.document.numbers import fixed

SHARP = 2.5  # times as steep before an elbow as after. An even square reaches 1.7, at k = 4.
NEAR_BEST = 0.75  # the least silhouette of an elbow, as a share of the best
PROMISING = 0.5  # a silhouette that is worth following past the last k, even with no gap
TIGHT_HALVES = 0.7  # halving any long cloud makes an elbow at 2, and silhouettes of up to 0.63


@dataclass(frozen=True)
class Score:
    k: int
    seed: int
    cost: float
    silhouette: float | None
    groups: int  # how many are left when clusters with no gap between them are joined
    weakest: float = 0.0  # the lowest mean silhouette of any cluster
    has_gap: bool = False  # between some clusters, even if all are joined by way of others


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


def suggest(
    scores: Sequence[Score], whole_cost: float, probes: Sequence[Score], is_exhaustive: bool
) -> Suggestion:
    """Among the runs with a magnet for every group that gaps part: an elbow, or else the peak.

    `whole_cost` is that of k = 1. `probes` are rough runs at some larger k. `is_exhaustive` says
    that no larger k can run.
    """
    if not scores:
        return Suggestion(None, "There are too few distinct points to compare values of k.")
    last = scores[-1].k
    if (seen := max((probe.groups for probe in probes), default=1)) > last:
        reason = f"Gaps part about {seen} groups or more, so the best k lies past {last}."
        return Suggestion(None, reason, seen)
    groups = sorted([1, *(score.groups for score in scores)])[-2]  # one run alone may be a fluke
    eligible = [score for score in scores if score.k >= groups]
    peak = max(eligible, key=_height)
    elbow = _elbow(eligible, [whole_cost, *(score.cost for score in scores)], _height(peak))
    value, further = fixed(_height(peak), 2), max([peak, *probes], key=_height)

    has_gap = groups > 1 or any(score.has_gap for score in scores if score.k <= peak.k)
    # Few points, or many neighbours, can hide every gap. Outliers make elbows too, but are weak.
    agree = elbow is peak and peak.weakest >= (_height(peak) / 2 if peak.k > 2 else TIGHT_HALVES)
    is_rising = peak.k == last and not is_exhaustive
    if further is peak and not (has_gap or agree or (is_rising and _height(peak) >= PROMISING)):
        reason = f"The silhouette is best at {peak.k} ({value}), but no clear gap parts the points."
        return Suggestion(None, reason)
    if further is not peak or is_rising:
        reason = f"The silhouette has not clearly peaked by {last}, so the best k may lie past it."
        return Suggestion(None, reason, further.k)
    if elbow and elbow is not peak:
        value = fixed(_height(elbow), 2)
        reason = f"The cost has a sharp elbow here, and the silhouette ({value}) is near its best."
        return Suggestion(elbow.k, reason)
    if peak is not max(scores, key=_height):
        reason = f"Gaps part {groups} groups, and from there on {peak.k} has the best silhouette"
        return Suggestion(peak.k, f"{reason} ({value}).")
    also = "and the cost has a sharp elbow" if elbow else "though some clusters touch"
    also = "and gaps part all the clusters" if peak.groups >= peak.k else also
    return Suggestion(peak.k, f"The silhouette peaks here ({value}), {also}.")


def _elbow(scores: Sequence[Score], costs: Sequence[float], best: float) -> Score | None:
    """Where the cost, from k = 1 on, most suddenly stops falling, if it does so sharply.

    Without clusters it falls as a power of k, so slopes are compared on logarithmic axes.
    """
    slopes = {
        k: math.log(before / cost) / math.log(k / (k - 1))
        for k, (before, cost) in enumerate(pairwise(costs), 2)
        if before and cost
    }

    def sharpness(score: Score) -> float:
        after = max(slopes.get(score.k + step, 0) for step in (1, 2))
        return slopes.get(score.k, 0) / after if after > 0 else 0

    near = (score for score in scores if _height(score) >= NEAR_BEST * best)
    return max((score for score in near if sharpness(score) >= SHARP), key=sharpness, default=None)


def _height(score: Score) -> float:
    return -1.0 if score.silhouette is None else score.silhouette
