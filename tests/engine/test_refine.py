import json
import re
import statistics

import numpy as np
import pytest

from engine import KMeans, backends
from engine.refine import refine
from engine.run import Run
from engine.settings import Settings
from tests.engine import oracle


def islands(width):
    """Nine tight groups of ten, far apart in place and in direction."""
    random = np.random.default_rng(0)
    middles = np.pad([[x, y] for x in (-9, 0, 9) for y in (-9, 0, 9)], [(0, 0), (0, width - 2)])
    middles[:, -1] = 9
    return np.repeat(middles, 10, axis=0) + random.normal(size=(90, width)) * 0.1


def test_refining_leaves_the_rectangles_local_minimum(backend):
    model = KMeans(init=[[2, 0], [2, 1]], refine=True, seed=0, backend=backend)
    clusters, _ = model.fit([[0, 0], [0, 1], [4, 0], [4, 1]])
    assert (sorted(clusters), model.cost, model.stop) == ([[0, 1], [2, 3]], 1, "converged")


@pytest.mark.parametrize("width", [3, 5])
@pytest.mark.parametrize(("metric", "update", "squared"), oracle.OBJECTIVES)
def test_refining_gives_each_island_a_magnet_by_the_rules(backend, width, metric, update, squared):
    rows = islands(width)
    settings = {"metric": metric, "update": update, "init": rows[:9], "backend": backend}
    plain = list(KMeans(**settings).steps(rows))
    model = KMeans(refine=True, seed=0, **settings)
    steps = list(model.steps(rows))

    labels = oracle.check_steps(rows, steps, metric, update, squared)
    assert model.labels.tolist() == labels.tolist()
    assert plain[-1].sizes != steps[-1].sizes == (10,) * 9
    assert model.cost < plain[-1].cost
    assert re.fullmatch("j+ma(j*ma)*", "".join(step.kind[0] for step in steps[len(plain) :]))
    assigns = [step.iteration for step in steps if step.kind == "assign"]
    assert assigns == list(range(len(model.costs)))
    assert len(steps) - len(plain) < 25


@pytest.mark.parametrize("kind", oracle.AWKWARD)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_refining_never_ends_worse(kind, metric):
    rows = oracle.awkward(kind, 400, 2)
    plain, refined = (
        KMeans(9, metric=metric, init="random", seed=1, refine=each, backend="fast")
        for each in (False, True)
    )
    plain.fit(rows)
    refined.fit(rows)
    assert refined.costs[: len(plain.costs)] == plain.costs
    assert refined.cost < plain.cost or refined.costs == plain.costs
    assert refined.stop is not None


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_the_best_answer_gets_no_more_steps(backend, k):
    rows = [0, 1, 100, 1000]
    plain, refined = (
        list(KMeans(k, init="farthest", seed=0, refine=each, backend=backend).steps(rows))
        for each in (False, True)
    )
    assert refined == plain


def test_refining_later_is_the_same_as_asking_at_once(backend):
    rows = oracle.awkward("blobs", 120, 4)
    settings = Settings(k=7, init="random", seed=2)
    points = backends.load(rows, settings.objective, backend, settings.k)
    plain = list(Run(points, settings))
    assignment = points.assignment()
    later = list(refine(points, assignment, plain[-1], settings))
    steps = [step for step in later if step]

    assert steps and later[0] is None
    assert plain + steps == list(Run(points, Settings(k=7, init="random", seed=2, refine=True)))
    assert list(assignment.labels()) == list(points.labels(steps[-1].centroids))


def test_back_ends_refine_alike(backend):
    rows = oracle.awkward("blobs", 120, 2)
    ours, textbook = (
        KMeans(7, init="random", seed=2, refine=True, backend=each).fit(rows)[1]
        for each in (backend, "python")
    )
    np.testing.assert_allclose(ours, textbook, rtol=1e-12)


def test_refining_reaches_the_lowest_known_costs(shared_data):
    for case in json.loads((shared_data / "optima" / "expected.json").read_text()):
        rows = np.loadtxt(shared_data / "optima" / case["file"])
        if len(rows) > 10_000:
            continue  # the benchmark covers the large one
        models = [KMeans(case["k"], seed=seed, refine=True, backend="fast") for seed in range(10)]
        for model in models:
            model.fit(rows)
        assert statistics.median(model.cost for model in models) <= case["cost"] * 1.001, case


def test_refining_copes_with_points_too_close_to_part(backend):
    model = KMeans(2, seed=0, refine=True, backend=backend)
    model.fit([0, 1e-200, 1, 2])
    assert model.cost == 0.5
