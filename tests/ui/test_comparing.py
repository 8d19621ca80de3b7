import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from engine import KMeans
from tests import oracle
from tests.driver import LEFT

POINTS = oracle.blobs(80, 2, groups=6, seed=1)


def costs_of(**settings):
    model = KMeans(**{"k": 4, "seed": 0} | settings)
    model.fit(POINTS)
    return np.array(model.costs)


def heights(user):
    lines = user.control("Cost by iteration").lines
    return [line.getData()[1] for line in lines if line.isVisible()]


def test_a_pinned_curve_stays_labelled_beside_later_ones(drive):
    user = drive(POINTS, k=4, init="random")
    user.do("finish")
    user.tab("Compare")
    user.click("Pin this run")
    user.click("Farthest first")
    later, pinned = costs_of(init="farthest"), costs_of(init="random")
    top = max(later.max(), pinned.max())
    assert heights(user) == [pytest.approx(later / top), pytest.approx(pinned / top)]
    assert user.says("Euclidean · Random points")
    user.click("Random points")
    user.click("New start")
    assert user.says("seed 0 · Euclidean") and user.says("seed 1 · Euclidean")
    user.click("Unpin seed 0 · Euclidean · Random points")
    assert len(heights(user)) == 1


def test_costs_in_different_units_are_shown_as_shares(drive):
    user = drive(POINTS, k=4)
    user.do("finish", "pin")
    user.click("Manhattan")
    assert user.says("Share of first cost, as units differ")
    first, second = heights(user)
    assert first[0] == second[0]
    assert second / second[0] == pytest.approx(costs_of() / costs_of()[0])


def test_runs_side_by_side_step_and_zoom_together(drive):
    user = drive(POINTS, k=4, init="random")
    user.do("runs:2", "iterate", "step", "zoom_in")
    left, right = (pane.canvas for pane in user.window.stage.panes)
    assert [run.entry.moment for run in user.frame.runs] == [user.frame.moment] * 2
    assert not np.array_equal(left.shown.magnets, right.shown.magnets)
    assert (left.view.scale, left.view.centre) == (right.view.scale, right.view.centre)

    QTest.mouseClick(right.viewport(), LEFT, pos=right.view.area.topLeft().toPoint())
    user.settle()
    assert user.control("Farthest first").isChecked()
    user.click("Manhattan")
    assert [each.shown.metric.name for each in (left, right)] == ["euclidean", "manhattan"]


def test_one_click_sets_up_the_classic_study(drive):
    user = drive(POINTS, k=4)
    user.tab("Compare")
    user.click("The classic study")
    expected = [
        costs_of(init=start, metric=metric, squared=metric == "euclidean", max_iterations=20)
        for metric in ("euclidean", "manhattan")
        for start in ("random", "farthest")
    ]
    assert [run.entry.step.cost for run in user.frame.runs] == [each[-1] for each in expected]
    for costs in expected:
        assert user.says(f"down {1 - costs[-1] / costs[0]:.1%}")


def test_a_hundred_starts_show_their_costs_and_one_can_be_replayed(drive):
    user = drive(POINTS, k=4, backend="python")
    user.tab("Compare")
    user.click("Try 100 starts")
    strip = user.window.side.trials
    trials, places = strip.places()
    assert len({(each.start, each.seed) for each in trials}) == 300
    worst = max(range(300), key=lambda index: trials[index].cost)
    assert trials[worst].cost == costs_of(init=trials[worst].start, seed=trials[worst].seed)[-1]

    QTest.mouseClick(strip, LEFT, pos=QPointF(*places[worst]).toPoint())
    user.settle()
    assert user.current.cost == trials[worst].cost
    user.click("More magnets")
    assert not strip.isVisible()


def test_the_classic_studys_terms_end_with_it(drive):
    user = drive(POINTS, k=4)
    user.do("study")
    assert user.says("Manhattan · Random points · plain cost")
    user.do("runs:1")
    assert user.control("Iteration limit").value() == 300


def test_the_others_play_on_while_one_run_waits_for_its_magnets(drive):
    user = drive(POINTS, k=4)
    user.do("runs:2")
    user.click("Place by hand")
    user.do("run")
    assert user.frame.runs[1].entry.step.stop == "converged"
