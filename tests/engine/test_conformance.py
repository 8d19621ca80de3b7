"""What every back end must do."""

import json
import math
from random import Random

import numpy as np
import pytest

from engine import KMeans, backends
from engine.magnets import Magnets
from engine.settings import Settings
from engine.starts import STARTS
from tests.engine import oracle


@pytest.fixture(params=[1, 9], ids=["narrow", "wide"])
def fit(request, backend):
    """Fits a small case, as it is or padded with zero columns, which changes no answer."""

    def pad(rows):
        rows = np.asarray(rows).reshape(len(rows), -1)
        return np.pad(rows, [(0, 0), (0, request.param - 1)])

    def fit(rows, init="k-means++", **settings):
        init = init if isinstance(init, str) else pad(init)
        model = KMeans(init=init, backend=backend, **{"seed": 0, **settings})
        model.history = list(model.steps(pad(rows)))
        model.first_column = model.centroids[:, 0].tolist()
        return model

    return fit


def test_a_large_offset_costs_no_digits(fit):
    model = fit(1.7e9 + np.array([0, 1, 4, 5]), k=2)
    assert sorted(model.first_column) == [1.7e9 + 0.5, 1.7e9 + 4.5]
    assert model.cost == 1


def test_float32_input_gets_a_float64_cost(fit):
    model = fit(np.float32([-5.001, -4.999, 4.999, 5.001]), k=2)
    assert model.cost == pytest.approx(3.9994e-6, rel=1e-4)


def test_a_long_sum_keeps_its_digits(backend):
    count = 50_000 if backend == "python" else 1_000_000
    _, centroids = KMeans(k=1, backend=backend).fit(np.full(count, 0.1, np.float32))
    assert centroids[0, 0] == pytest.approx(float(np.float32(0.1)), rel=1e-14)


def test_narrow_integers_do_not_wrap(fit):
    assert fit(np.uint8([0, 15, 128, 143]), init=[0, 128]).first_column == [7.5, 135.5]


def test_too_few_distinct_points_are_counted(fit):
    with pytest.raises(ValueError, match="only 2 distinct points"):
        fit([0.0, -0.0, 0.0, 7, 7], k=3)


def test_an_empty_magnet_jumps_to_the_farthest_point(fit):
    model = fit([0, 1, 10, 11], init=[0, 10, 100])
    assert [step.magnet for step in model.history if step.kind == "jump"] == [2]
    assert (model.first_column, model.cost) == ([0, 10.5, 1], 0.5)


def test_a_run_goes_on_after_a_jump(fit):
    model = fit([10, 20, 30], init=[40, 0, 10])
    assert (sorted(model.labels), model.cost, model.stop) == ([0, 1, 2], 0, "converged")


def test_each_half_step_is_shown(fit):
    model = fit([0, 2, 3, 10], init=[0, 2])
    assert [step.kind for step in model.history] == ["place", "assign", *["move", "assign"] * 3]
    moves = [step.centroids[:, 0].tolist() for step in model.history if step.kind == "move"]
    assert moves == [[0, 5], [1, 6.5], [5 / 3, 10]]
    assert model.costs == pytest.approx([65, 33, 18.25, 14 / 3])


def test_a_run_at_its_limit_ends_on_an_assignment(fit):
    model = fit([0, 2, 3, 10], init=[0, 2], max_iterations=1)
    assert (model.labels.tolist(), model.stop, model.iterations) == ([0, 0, 1, 1], "limit", 1)


def test_a_tie_goes_to_the_lowest_magnet(fit):
    assert fit([0, 1, 2], init=[2, 0], max_iterations=0).labels.tolist() == [1, 0, 0]


def test_lloyd_stays_in_a_local_minimum(fit):
    model = fit([[0, 0], [0, 1], [4, 0], [4, 1]], init=[[2, 0], [2, 1]])
    assert (model.cost, model.stop) == (16, "converged")


def test_means_under_manhattan_can_go_round_for_ever(fit):
    rows = np.array([[10, 6, 1], [0, 13, 1], [5, 4, 15], [19, 0, 0], [3, 8, 6], [8, 0, 8]])
    model = fit(rows, init=[[7, 4.7, 5], [8, 5.7, 5.3]], metric="manhattan")
    assert (model.stop, model.iterations) == ("cycle", 3)
    assert {step.changed for step in model.history[3::2]} == {6}  # the magnets trade places


def test_opposite_directions_leave_their_magnet_where_it_is(fit):
    model = fit([[1, 0], [-1, 0]], init=[[0, 2]], metric="cosine")
    assert (model.centroids[0, :2].tolist(), model.cost) == ([0, 1], 2)


@pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES)
@pytest.mark.parametrize("kind", oracle.AWKWARD)
def test_every_step_follows_the_rules(backend, kind, metric, update, squared):
    for seed, width in enumerate([2, 3, 5, 19]):
        rows = oracle.awkward(kind, 90, width)
        init = list(STARTS)[seed % len(STARTS)]
        model = KMeans(4, 8, metric, update, init, seed, squared, backend=backend)
        labels = oracle.check_steps(rows, model.steps(rows), metric, update, squared)
        assert model.labels.tolist() == model.predict(rows).tolist() == labels.tolist()


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("width", [1, 2, 11])
@pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES[:4])
def test_whole_numbers_give_the_textbooks_very_run(backend, init, width, metric, update, squared):
    rows = oracle.awkward("ties", 300, width)
    ours, textbook = (
        KMeans(5, 10, metric, update, init, 3, squared, backend=each).fit(rows.tolist())
        for each in (backend, "python")
    )
    assert ours == textbook
    assert sorted(row for cluster in ours[0] for row in cluster) == list(range(300))


def test_farthest_first_takes_the_first_of_the_farthest(backend):
    rows = oracle.awkward("decimals", 400, 10)
    placed = KMeans(6, 0, init="farthest", seed=1, backend=backend).fit(rows)[1]
    for count in range(1, 6):
        gaps = oracle.separations(rows, placed[:count], "euclidean").min(axis=1)
        assert placed[count].tolist() == rows[gaps.argmax()].tolist()


@pytest.mark.parametrize("width", [2, 10])
@pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES)
def test_k_means_plus_plus_keeps_the_best_of_its_draws(backend, width, metric, update, squared):
    rows = oracle.awkward("blobs", 400, width)
    points, random = oracle.as_clustered(rows, metric), Random(5)
    wanted = [points[int(random.random() * 400)]]
    for _ in range(7):
        nearest = oracle.separations(points, wanted, metric).min(axis=1)
        running = oracle.costs(nearest, metric, squared).cumsum()
        drawn = points[running.searchsorted([random.random() * running[-1] for _ in range(4)])]
        costs = [oracle.assign(points, [*wanted, each], metric, squared)[1] for each in drawn]
        wanted.append(drawn[np.argmin(costs)])
    placed = KMeans(8, 0, metric, update, seed=5, backend=backend).fit(rows)[1]
    assert np.array_equal(placed, wanted)


@pytest.mark.parametrize("init", STARTS)
def test_a_start_finds_the_few_distinct_points(fit, init):
    model = fit([0] * 700 + [1, 2], k=3, init=init, max_iterations=0)
    assert sorted(model.first_column) == [0, 1, 2]


def test_draws_go_by_cost_in_row_order(backend):
    rows = [0] * 300 + [1] + [0] * 300 + [3, 0]
    coverage = backends.load(rows, Settings().objective, backend, 2).coverage()
    coverage.add([0.0])
    assert list(coverage.costs()) == [value**2 for value in rows]
    assert coverage.draw([0, 0.099, 0.1, math.nextafter(1, 0)]) == [300, 300, 601, 601]
    assert coverage.costs_with([[1.0], [3.0]]) == [4, 1]


@pytest.mark.parametrize("width", [2, 6])
def test_an_assignment_takes_any_magnets_in_any_order(backend, width):
    rows = oracle.awkward("blobs", 700, width)
    assignment = backends.load(rows, Settings().objective, backend, 3).assignment()
    answers = []
    for seed, k in enumerate([3, 3, 7, 1, 40, 2, 2]):
        magnets = oracle.awkward("blobs", k, width, seed) * (1e8 if seed == 5 else 1)
        tally = assignment.assign(Magnets.of(magnets))
        labels, cost = oracle.assign(rows, magnets, "euclidean", True)
        assert tally.cost == pytest.approx(cost, rel=1e-11)
        assert tally.changed == (np.sum(labels != answers[-1][1]) if answers else 0)
        answers.append((assignment.labels(), labels))
    assert all(list(given) == list(wanted) for given, wanted in answers)


@pytest.mark.parametrize("series", range(8))
def test_spambase_gives_its_known_costs(backend, shared_data, series):
    folder = shared_data / "spambase"
    case = json.loads((folder / "expected.json").read_text())[series]
    moves = 2 if backend == "python" else 20  # a move takes plain Python a sixth of a second
    settings = {name: case[name] for name in ("metric", "update", "squared")}
    start = np.loadtxt(folder / case["init"])
    model = KMeans(init=start, max_iterations=moves, backend=backend, **settings)
    model.fit(np.loadtxt(folder / "data.txt"))
    costs = model.costs + [model.cost] * (moves - model.iterations)
    assert costs == pytest.approx(case["costs"][: moves + 1], rel=case["tolerance"])
