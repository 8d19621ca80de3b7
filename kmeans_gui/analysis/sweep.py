"""A refined run for each k, scored as it ends."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engine.settings import Settings
from kmeans_gui.analysis.runner import Runner, reporting
from kmeans_gui.analysis.sampling import as_clustered
from kmeans_gui.analysis.silhouette import Blade, measured_rows, sample_note, silhouette
from kmeans_gui.analysis.suggestion import Score, Suggestion, suggest
from kmeans_gui.analysis.valleys import FEWEST_LEVELS, count_groups, unrounded
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Labels
from kmeans_gui.document.chart import Chart, Curve, cost_title
from kmeans_gui.document.loading import load_points
from kmeans_gui.document.numbers import fixed, readable
from kmeans_gui.document.plan import LARGEST_SEED
from kmeans_gui.document.ticks import Ticks, round_ticks
from kmeans_gui.progress import Progress

USUAL_MAX_K = 12
STEEP = 15  # times from the lowest cost to the highest, past which the axis is logarithmic
FURTHEST_K = 128  # that the search goes to unasked
PROBE_STEP, PROBE_ITERATIONS, FURTHEST_PROBE = 1.5, 15, 160
UNEVEN, RETRIES, RETRY_STRIDE = 3, 4, 100
FEWEST_PROBED = 10  # points to a cluster, below which a probe could show nothing


@dataclass(frozen=True)
class Panel:
    """One score from k = 2 on. Heights and ticks run from 0 to 1, so that any cost fits."""

    title: str
    heights: tuple[float | None, ...]
    texts: tuple[str, ...]
    ticks: Ticks


@dataclass(frozen=True)
class Sweep:
    settings: Settings  # of every run, but for k and perhaps the seed
    measure: str  # what the cost sums
    scores: tuple[Score, ...]
    last: int  # the k that the search is heading for
    note: str  # says so if silhouettes are estimated
    suggestion: Suggestion | None = None  # None until the search has ended
    is_exhaustive: bool = False  # whether the data allows no larger k

    def settings_for(self, k: int) -> Settings:
        return replace(self.settings, k=k, seed=self.scores[k - 2].seed)

    @property
    def panels(self) -> tuple[Panel, Panel]:
        return self._cost_panel(), self._silhouette_panel()

    def _cost_panel(self) -> Panel:
        costs = tuple(score.cost for score in self.scores)
        is_log = bool(costs) and 0 < STEEP * min(costs) < max(costs)
        (heights,), ticks = Chart((Curve("", (), costs, (), "", ()),), 0, is_log).drawn()
        texts = tuple(map(readable, costs))
        return Panel("Cost" + " (log)" * is_log, tuple(heights.tolist()), texts, ticks)

    def _silhouette_panel(self) -> Panel:
        values = [score.silhouette for score in self.scores]
        known = [value for value in values if value is not None] or [0, 1]
        low, high = math.floor(20 * min(known)) / 20, math.floor(20 * max(known) + 1) / 20
        high = min(high, max(1, low + 0.1))
        heights = tuple(None if each is None else (each - low) / (high - low) for each in values)
        texts = tuple("–" if each is None else fixed(each, 2) for each in values)
        ticks = round_ticks(low - 1e-9, high + 1e-9, 5)
        shares = [((at - low) / (high - low), text) for at, text in ticks]
        return Panel("Silhouette", heights, texts, shares)


def swept(settings: Settings) -> Settings:
    """The settings without what a sweep varies. Given positions suit only one k."""
    init = settings.init if isinstance(settings.init, str) else Settings().init
    return replace(settings, init=init, k=2, refine=True)


def sweep(
    dataset: Dataset,
    settings: Settings,
    max_k: int | None,
    progress: Progress,
    known: tuple[Score, ...] = (),
) -> Iterator[Sweep]:
    """The scores so far, after each k. With no `max_k` it goes on while the best may lie further.

    `known` are the scores of an earlier sweep of the same dataset and settings.
    """
    settings, count = swept(settings), len(dataset.points)
    if not count:
        raise ValueError("There are no points yet. Paint some, or open a file.")
    # Loaded as the window loads them, for its messages about rows that cannot be used.
    if settings.objective.metric.on_sphere and not dataset.points.any(axis=1).all():
        load_points(settings, dataset)
    scorer = _Scorer(dataset, settings)
    most = min(scorer.distinct((max_k or FURTHEST_K) + 1, progress), count - 1)
    last = min(max_k or max(USUAL_MAX_K, len(known) + 1), most)
    note = sample_note(len(scorer.rows), count)
    result = Sweep(settings, cost_title(settings), known[: max(last - 1, 0)], last, note)
    yield result
    probes: list[Score] | None = None
    while True:
        for k in range(len(result.scores) + 2, last + 1):
            report = reporting(progress, f"Trying k = {k}", (k - 2) / (last - 1))
            scores = scorer.mended((*result.scores, scorer.score(k, settings.seed, report)), report)
            result = replace(result, scores=scores, last=last)
            yield result
        if probes is None:
            probes = list(scorer.probes(result.scores, reporting(progress, "Looking further")))
        beyond = [each for each in probes if each.k > last]
        suggestion = suggest(result.scores, scorer.whole_cost(progress), beyond, last == most)
        if max_k or not suggestion.further or last >= min(most, FURTHEST_K):
            break
        last = min(suggestion.further, most, FURTHEST_K)
    yield replace(result, suggestion=suggestion, is_exhaustive=last == most)


class _Scorer:
    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._points, self._settings = dataset.points, settings
        self._metric = settings.objective.metric
        self._runner = Runner(dataset.points)
        self.rows = measured_rows(*dataset.points.shape)
        self._sample = dataset.points[self.rows]
        self._smooth = as_clustered(unrounded(self._sample), self._metric)

    def distinct(self, at_most: int, progress: Progress) -> int:
        return self._runner.points(self._settings, progress).distinct(at_most)

    def whole_cost(self, progress: Progress) -> float:
        return self._runner.run(replace(self._settings, k=1), progress).cost

    def mended(self, scores: tuple[Score, ...], progress: Progress) -> tuple[Score, ...]:
        """A magnet that gains far less than the next one was wasted, so its k gets other seeds."""
        if len(scores) < 3:
            return scores
        *earlier, before, doubted, after = scores
        for step in range(1, RETRIES + 1):
            if doubted.cost - after.cost <= UNEVEN * (before.cost - doubted.cost):
                break
            seed = (self._settings.seed + step * RETRY_STRIDE) % LARGEST_SEED
            rival = self.score(doubted.k, seed, progress)
            doubted = min(doubted, rival, key=lambda score: score.cost)
        return *earlier, before, doubted, after

    def score(self, k: int, seed: int, progress: Progress) -> Score:
        settings = replace(self._settings, k=k, seed=seed)
        best = self._runner.best_run(settings, progress)
        labels = self._runner.labels(settings, best.magnets, progress)[self.rows]
        found = silhouette(self._sample, labels, k, self._metric, progress)
        if found is None:
            return Score(k, best.seed, best.cost, None, 1)
        is_rounding = not best.cost and k >= FEWEST_LEVELS  # perhaps a magnet on each step
        is_plain = not is_rounding and all(map(self._is_unmistakable, found.blades))
        groups = k if is_plain else self._groups(labels, progress)
        weakest = min(blade.mean or 0 for blade in found.blades)
        # Between just the nearest clusters, one gap could be chance, but hardly two.
        has_gap = groups > 1 or self._groups(labels, progress, is_rough=True) > 2
        return Score(k, best.seed, best.cost, found.mean, groups, weakest, has_gap)

    def probes(self, scores: tuple[Score, ...], progress: Progress) -> Iterator[Score]:
        """Quick runs on the sample at ever larger k: those that show more than a swept run does."""
        k, most = len(scores) + 1, min(len(self._sample) // FEWEST_PROBED, FURTHEST_PROBE)
        if most <= k:
            return
        rough = replace(
            self._settings, init="k-means++", refine=False, max_iterations=PROBE_ITERATIONS
        )
        runner = Runner(self._sample)
        most = runner.points(rough, progress).distinct(most)
        explained = max((score.k for score in scores if score.groups == score.k), default=1)
        while k < most:
            k = min(math.ceil(k * PROBE_STEP), most)
            settings = replace(rough, k=k)
            outcome = runner.run(settings, progress)
            labels = runner.labels(settings, outcome.magnets, progress)
            if (groups := self._groups(labels, progress, is_rough=True)) > explained:
                found = silhouette(self._sample, labels, k, self._metric, progress)
                yield Score(k, outcome.seed, outcome.cost, found.mean if found else None, groups)

    def _groups(self, labels: Labels, progress: Progress, is_rough: bool = False) -> int:
        return count_groups(self._smooth, labels, self._metric.on_sphere, progress, is_rough)

    def _is_unmistakable(self, blade: Blade) -> bool:
        """Tighter than any slice of an even spread, even with too few points for a valley."""
        slack = 0.3 - 0.4 / max(blade.count, 1)
        return (blade.mean or 0) >= 1 - (slack * abs(slack) if self._metric.on_sphere else slack)
