from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from engine import KMeans
from engine.settings import Settings
from kmeans_gui.analysis.runner import Runner
from kmeans_gui.analysis.sweep import sweep
from kmeans_gui.analysis.valleys import count_groups
from kmeans_gui.data.projection import directions
from kmeans_gui.progress import silent
from tests.analysis.clusterings import dataset_of

KNOWN = {"s1": 15, "s2": 15, "a1": 20, "a3": 50, "unbalance": 8, "dim032": 16, "ruspini": 4}


def swept(points, max_k=None, **settings):
    settings = Settings(**{"backend": "fast", **settings})
    *_, result = sweep(dataset_of(points), settings, max_k, silent)
    return result


def around(centres, each):
    points = np.repeat(np.asarray(centres, float), each, axis=0)
    return points + np.random.default_rng(0).normal(size=points.shape)


def grid(across, up):
    return [(9 * x + 4 * (y % 2), 8 * y) for x in range(across) for y in range(up)]


@pytest.mark.parametrize("name", KNOWN)
def test_the_known_k_of_each_benchmark_is_suggested(shared_data, name):
    assert swept(np.loadtxt(shared_data / "optima" / f"{name}.txt")).suggestion.k == KNOWN[name]


@pytest.mark.parametrize(
    ("centres", "each"),
    [
        pytest.param([[0], [9]], 400, id="one column"),
        pytest.param(grid(3, 2), 5, id="five points each"),
        pytest.param(grid(4, 4), 50, id="past the usual range"),
        pytest.param([(0, 0), (7, 0), (90, 0), (90, 7)], 200, id="two far pairs"),
        pytest.param(grid(2, 2), [1_000, 1_000, 60, 60], id="unequal sizes"),
        pytest.param(3.1 * np.eye(10), 120, id="all touching each other"),
    ],
)
def test_blobs_are_counted(centres, each):
    assert swept(around(centres, each)).suggestion.k == len(centres)


@pytest.mark.parametrize("shape", [(1_000, 1), (20, 2), (800, 2), (400, 60)])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_noise_and_one_blob_get_no_suggestion(kind, shape):
    found = swept(getattr(np.random.default_rng(1), kind)(size=shape)).suggestion
    assert (found.k, found.beyond) == (None, None)
    assert "no clear gap" in found.reason


@pytest.mark.parametrize("distort", [np.round, np.exp, lambda points: np.vstack([points, [60, 0]])])
def test_rounding_a_long_tail_or_an_outlier_makes_no_clusters(distort):
    assert swept(distort(around([(0, 0)], 900) * 1.5)).suggestion.k is None


@pytest.mark.parametrize("shape", [(200, 2), (1_000, 2), (200, 100)])
def test_directions_spread_evenly_get_no_suggestion(shape):
    assert swept(np.random.default_rng(3).normal(size=shape), metric="cosine").suggestion.k is None


@pytest.mark.parametrize(("pull", "groups"), [(0, 1), (7, 9)])
def test_directions_in_many_columns_have_gaps_only_if_they_are_clustered(pull, groups):
    points = directions(around(pull * np.eye(9, 300), 500))
    model = KMeans(9, metric="cosine", seed=0, refine=True)
    model.fit(points)
    assert count_groups(points, model.labels, True, silent) == groups


def test_groups_that_no_point_lies_between_are_still_tested_for_a_gap():
    half = np.array([1, 1.2, 1.6, 2, 2.4, 2.8])
    points, labels = np.append(-half, half)[:, None], np.repeat(range(4), [1, 5, 1, 5])
    assert count_groups(points, labels, False, silent) == 1


def test_three_pairs_have_their_elbow_at_three_unless_the_search_stops_short():
    points = [0, 1, 100, 101, 200, 201]
    assert swept(points, backend="python").suggestion.k == 3
    assert swept(points, 2, backend="python").suggestion.k is None


@pytest.mark.parametrize("max_k", [4, 9, 16])
def test_a_range_that_may_be_too_short_gets_no_suggestion_but_a_way_on(max_k):
    found = swept(around(grid(4, 4), 50), max_k).suggestion
    assert found.k is None
    assert found.further > max_k


def test_a_hundred_touching_clusters_are_not_taken_for_the_four_quarters_of_their_grid():
    centres = [(4.4 * x, 4.4 * y) for x in range(10) for y in range(10)]
    found = swept(around(centres, 100), 5).suggestion
    assert found.k is None
    assert found.further > 12


@pytest.mark.parametrize("points", [[5], [5, 5, 5], [1, 2]])
def test_too_few_points_are_said_to_be_so(points):
    result = swept(points, backend="python")
    assert (result.scores, result.suggestion.k) == ((), None)
    assert "too few" in result.suggestion.reason


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine"])
def test_each_score_is_that_of_the_refined_run_in_the_runs_own_metric(metric):
    points = around([(9, 0), (0, 9), (-7, -7)], 12)
    result = swept(points, 4, metric=metric, backend="python")
    for score in result.scores:
        model = KMeans(score.k, metric=metric, seed=score.seed, refine=True)
        model.fit(points)
        assert score.cost == pytest.approx(model.cost)
        expected = silhouette_score(points, model.labels, metric=metric)
        assert score.silhouette == pytest.approx(expected)
    assert result.suggestion.k == 3


def test_a_run_that_refining_leaves_poor_makes_no_false_elbow(monkeypatch):
    run = Runner.run

    def stuck(runner, settings, progress):
        is_stuck = (settings.k, settings.seed) == (4, 0)
        return run(runner, replace(settings, k=3) if is_stuck else settings, progress)

    monkeypatch.setattr(Runner, "run", stuck)
    result = swept(around(grid(2, 2), 200))
    assert result.suggestion.k == 4
    assert result.settings_for(4).seed != 0
