"""The fast back end's shortcuts against the oracle, on data large enough to take them."""

import numpy as np
import pytest

from engine import KMeans, backends
from engine.magnets import Magnets
from engine.settings import Settings
from tests.engine import oracle

every_objective = pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES)


def check_run(rows, k, moves, metric="euclidean", update="mean", squared=True, init="random"):
    model = KMeans(k, moves, metric, update, init, 0, squared, backend="fast")
    labels = oracle.check_steps(rows, model.steps(rows), metric, update, squared)
    clusters, _ = model.fit(rows)
    assert np.array_equal(model.labels, labels)
    assert np.array_equal(model.predict(rows), labels)
    assert np.array_equal(np.concatenate(clusters), np.argsort(labels, kind="stable"))


@every_objective
@pytest.mark.parametrize("kind", oracle.AWKWARD)
@pytest.mark.parametrize(("count", "width", "k"), [(9001, 2, 7), (5003, 3, 11), (1501, 21, 11)])
def test_shortcuts_change_no_step(kind, count, width, k, metric, update, squared):
    check_run(oracle.awkward(kind, count, width), k, 4, metric, update, squared)


@pytest.mark.parametrize("update", ["mean", "median"])
@pytest.mark.parametrize("width", [1, 2, 4])
def test_many_chunks_add_up(width, update):
    rows = oracle.awkward("blobs", 270_001, width)
    check_run(rows, 3, 2, update=update, squared=update == "mean", init="k-means++")


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("width", "k"), [(2, 300), (8, 300), (16, 1), (700, 5)])
def test_many_magnets_or_columns_change_no_step(metric, width, k):
    check_run(oracle.awkward("blobs", 900, width), k, 3, metric)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("width", [1, 2, 3, 4, 33])
@pytest.mark.parametrize("scale", [1e-170, 1e-160, 1e-30, 1, 1e100])
def test_points_a_hair_from_a_border_get_the_textbooks_side(metric, width, scale):
    random = np.random.default_rng(width)
    magnets = random.normal(size=(12, width))
    pairs = magnets[random.integers(12, size=(2, 4000))]
    hairs = random.normal(size=(4000, width)) * 10.0 ** random.integers(-17, -2, size=(4000, 1))
    rows = (pairs.mean(axis=0) + hairs) * scale
    points = backends.load(rows, Settings(metric=metric).objective, "fast", 12)
    assignment = points.assignment()
    for reach in (1, 1e3, 1e17, 1e30):  # from afar, rounding makes every magnet tie
        placed = magnets * scale + np.eye(1, width) * (reach - 1) * scale
        assignment.assign(Magnets.of(placed))
        wanted = oracle.separations(rows, placed, metric).argmin(axis=1)
        assert np.array_equal(assignment.labels(), wanted)
        assert np.array_equal(points.labels(Magnets.of(placed)), wanted)


@pytest.mark.parametrize("width", [2, 6])
def test_a_far_point_leaves_no_trace_in_a_cluster_that_it_passed_through(width):
    rows = oracle.awkward("blobs", 500, width)
    rows[7] = 1e25
    assignment = backends.load(rows, Settings().objective, "fast", 2).assignment()
    assignment.assign(Magnets.of([rows[0], -rows[7]]))
    tally = assignment.assign(Magnets.of([rows[0], rows[7]]))
    others = np.delete(rows, 7, axis=0)
    assert tally.cost == pytest.approx(((others - rows[0]) ** 2).sum(), rel=1e-12)
    np.testing.assert_allclose(assignment.centres(), [others.mean(axis=0), rows[7]], rtol=1e-12)


@pytest.mark.parametrize("width", [2, 6])
def test_a_magnets_worth_is_what_its_removal_would_cost(backend, width):
    rows = oracle.awkward("blobs", 333, width)
    assignment = backends.load(rows, Settings().objective, backend, 4).assignment()
    cost = assignment.assign(Magnets.of(rows[:4])).cost
    without = [np.delete(rows[:4], magnet, axis=0) for magnet in range(4)]
    rises = [oracle.assign(rows, others, "euclidean", True)[1] - cost for others in without]
    assert assignment.worth().losses == pytest.approx(rises)
    assert sum(assignment.worth().costs) == pytest.approx(cost)


@every_objective
@pytest.mark.parametrize("kind", oracle.AWKWARD)
@pytest.mark.parametrize("width", [3, 4, 13])
def test_coverage_keeps_exact_costs_and_the_best_candidate(kind, width, metric, update, squared):
    rows = oracle.awkward(kind, 1100, width)
    points = backends.load(rows, Settings(metric=metric, update=update).objective, "fast", 5)
    coverage, nearest = points.coverage(), np.inf
    clustered, point = oracle.as_clustered(rows, metric), points.rows([0])[0]
    for turn in range(5):
        coverage.add(point)
        nearest = np.minimum(nearest, oracle.separations(clustered, [point], metric))
        assert np.array_equal(coverage.costs(), oracle.costs(nearest[:, 0], metric, squared))

        candidates = points.rows([coverage.farthest()[0], *range(turn, 600, 100)])
        lowered = np.minimum(nearest, oracle.separations(clustered, candidates, metric))
        totals = oracle.costs(lowered, metric, squared).sum(axis=0)
        point = candidates[totals.argmin()]
        assert point in coverage.shortlist(candidates)
        np.testing.assert_allclose(coverage.costs_with(candidates), totals, rtol=1e-12)


@pytest.mark.parametrize("kind", ["blobs", "ties", "decimals", "tight and far", "two halves"])
@pytest.mark.parametrize("width", [1, 3, 4, 5, 9, 40])
def test_medians_are_exact_wherever_their_search_begins(kind, width):
    objective = Settings(update="median").objective
    for count in (1, 2, 7, 64, 130, 6000, 6001):
        if kind == "two halves":  # the middle falls between two heaps of equal values
            rows = np.outer(np.arange(count) % 2, np.arange(width) / 4 + 0.5) + 3
        else:
            rows = oracle.awkward(kind, count, width)
        assignment = backends.load(rows, objective, "fast", 1).assignment()
        wanted = np.median(rows, axis=0)
        for magnet in (wanted, wanted + 0.01, rows[0], wanted - 1e3, wanted + 1e100):
            assignment.assign(Magnets.of([magnet]))
            assert assignment.centres()[0] == tuple(wanted)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(
    ("scale", "value"), [(1, np.nan), (1, -np.inf), (1, 1e141), (1e139, 2e140)]
)
def test_encoding_lets_no_unusable_value_through(metric, scale, value):
    rows = np.random.default_rng(0).uniform(-9, 9, (999, 13)) * scale
    model = KMeans(20, 1, metric, seed=0, backend="fast")
    model.fit(rows)
    rows[601, 5] = value
    for use in (model.predict, model.fit):
        with pytest.raises(ValueError, match="row 601 "):
            use(rows)
