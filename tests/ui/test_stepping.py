import json

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from engine import KMeans
from kmeans_gui.cli import main
from tests import oracle
from tests.driver import LEFT

LINE = [[0], [2], [3], [10]]
Key = Qt.Key


def test_window_opens_on_a_sample_ready_to_step(drive):
    user = drive()
    assert user.current is None
    assert user.heading == "Ready"
    assert user.says("600 points · 2 columns · not scaled")
    assert not user.control("Back").isEnabled()
    user.click("Step")
    assert (user.current.kind, len(user.current.centroids)) == ("place", 1)


def test_half_steps_are_named_narrated_and_right(drive):
    user = drive(LINE, init=[[0], [2]])
    seen = []
    while user.action("step").isEnabled():
        promised = user.control("Step").text()
        user.click("Step")
        seen.append((promised, user.heading, user.current.centroids.ravel().tolist()))
    assert seen == [
        ("Place a magnet", "Start · 2 magnets placed", [0, 2]),
        ("Assign points", "Iteration 0 · Assign", [0, 2]),
        ("Move magnets", "Iteration 1 · Move", [0, 5]),
        ("Assign points", "Iteration 1 · Assign", [0, 5]),
        ("Move magnets", "Iteration 2 · Move", [1, 6.5]),
        ("Assign points", "Iteration 2 · Assign", [1, 6.5]),
        ("Move magnets", "Iteration 3 · Move", [5 / 3, 10]),
        ("Assign points", "Converged after 3 iterations", [5 / 3, 10]),
    ]
    assert user.cells("Clusters") == [["1", "3", "1.67"], ["2", "1", "10.00"]]
    assert user.control("Cost").text() == "4.67"


def test_narration_gives_the_real_numbers_and_rings_who_changed_sides(drive):
    user = drive(LINE, init=[[0], [2]])
    user.do("step", "step", "step")
    assert "Magnet 2 went farthest, by 3.00; 1 magnet stayed put" in user.narration
    assert user.scene.labels.tolist() == [0, 1, 1, 1]
    user.do("step")
    # From 0 + 0 + 1 + 64 to 0 + 4 + 4 + 25.
    told = "1 point changed sides, from magnet 2 to 1, and the cost fell 49% to 33.0."
    assert user.narration == told
    assert user.scene.ringed.tolist() == [1]


def test_an_empty_magnet_jumps_as_a_step_of_its_own(drive):
    user = drive([[0], [1], [10], [11]], init=[[0], [10], [100]])
    user.do("step", "step")
    assert "Magnet 3 has no points" in user.narration
    assert user.control("Step").text() == "Jump a magnet"
    user.do("step")
    assert user.narration.startswith("Magnet 3 had no points, so it jumped")
    user.do("finish")
    assert user.current.cost == 0.5


def test_heading_says_when_the_limit_stopped_the_run(drive):
    user = drive(LINE, init=[[0], [2]])
    user.do("finish")
    user.type("Iteration limit", 1)
    assert user.heading == "Stopped at the limit of 1 iteration"
    assert user.scene.labels.tolist() == [0, 0, 1, 1]


def test_k_means_plus_plus_shades_points_by_their_odds(drive):
    points = oracle.blobs(90, 2)
    user = drive(points, k=3)
    user.do("step")
    gaps = oracle.distances(points, user.current.centroids).ravel()
    opacity = user.scene.palette[user.scene.inks, 3][gaps.argsort()].astype(int)
    assert (np.diff(opacity) >= 0).all()
    assert opacity[0] < 100 < opacity[-1]


def test_farthest_first_draws_the_distance_that_won(drive):
    points = oracle.blobs(90, 2)
    user = drive(points, k=3, init="farthest")
    user.do("step", "step", "step")
    won = oracle.distances(points, user.current.centroids[:2]).min(axis=1).max()
    ends = np.array(user.scene.measure.path)
    assert np.linalg.norm(ends[0] - ends[-1]) == pytest.approx(won)
    assert float(user.scene.measure.label) == pytest.approx(won, rel=0.01)


@pytest.mark.parametrize(
    ("forward", "back"),
    [(Key.Key_Space, Key.Key_Left), (Key.Key_PageDown, Key.Key_PageUp), (Key.Key_Down, Key.Key_Up)],
)
@pytest.mark.parametrize("focus", ["Points and magnets", "Manhattan", "Speed", "Data", "Finish"])
def test_clicker_keys_step_wherever_the_focus_is(drive, focus, forward, back):
    user = drive()
    plan = user.frame.plan
    user.control(focus).setFocus()
    for key in (forward, forward, forward, back):
        user.key(key)
    assert (user.current.kind, len(user.current.centroids)) == ("place", 2)
    assert user.frame.plan == plan


def test_arrows_belong_to_a_field_being_typed_in_but_a_clicker_still_steps(drive):
    user = drive()
    user.control("Seed").setFocus()
    user.key(Key.Key_Right)
    user.key(Key.Key_End)
    assert user.current is None
    user.key(Key.Key_PageDown)
    assert user.current.kind == "place"


def test_home_and_end_go_to_the_ends(drive):
    user = drive()
    user.key(Key.Key_End)
    assert user.current.stop == "converged"
    user.key(Key.Key_Home)
    assert user.current is None


def test_presses_during_an_animation_are_never_lost(drive):
    user = drive(animate=True)
    for key in [Key.Key_Right] * 11 + [Key.Key_Left] * 2:
        QTest.keyClick(user.canvas, key)
    user.settle()
    assert user.heading == "Iteration 2 · Move"  # five placings, then four half-steps


def test_back_straight_after_finish_counts_from_the_end(drive):
    user = drive(LINE, init=[[0], [2]])
    for name in ("finish", "step", "step", "back"):
        user.action(name).trigger()
    user.settle()
    assert user.heading == "Iteration 3 · Move"


def test_magnets_glide_and_leave_trails_unless_motion_is_reduced(drive, qtbot):
    user = drive(LINE, init=[[0], [2]], animate=True)
    user.do("iterate")
    user.action("step").trigger()
    qtbot.waitUntil(lambda: 2 < user.scene.magnets[1, 0] < 5)
    user.settle()
    assert user.scene.magnets[1, 0] == 5
    assert user.scene.trails[1].tolist() == [[2, 0]]

    user.do("reduce_motion", "step")
    with qtbot.waitSignal(user.window.live.framed):
        user.action("step").trigger()
    assert user.scene.magnets[1, 0] == 6.5


def test_run_plays_to_the_end_and_can_be_paused(drive, qtbot):
    user = drive(animate=True)
    button = user.control("Run")
    QTest.mouseClick(button, LEFT)
    qtbot.waitUntil(lambda: user.current is not None)
    assert button.text() == "Pause"
    user.click("Run")
    assert (button.text(), user.current.kind) == ("Run", "place")
    user.control("Speed").setValue(user.control("Speed").maximum())
    user.click("Run")
    assert user.current.stop == "converged"


def test_timeline_and_cost_plot_go_to_a_step_exactly_as_it_was(drive):
    user = drive()
    user.do("iterate", "iterate", "iterate")
    then = user.current, user.scene.labels, user.narration
    timeline, plot = user.control("Timeline"), user.control("Cost by iteration")
    index = timeline.value()

    user.do("finish")
    assert timeline.value() == timeline.maximum()
    QTest.mouseClick(timeline, LEFT, pos=QPoint(round(timeline.x_of(index)), 10))
    user.settle()
    assert np.array_equal(user.current.centroids, then[0].centroids)
    assert np.array_equal(user.scene.labels, then[1])
    assert user.narration == then[2]
    assert plot.lines[0].getData()[0].tolist() == [0, 1, 2]

    at = plot.box.mapViewToScene(QPoint(1, 0).toPointF()).toPoint()
    QTest.mouseClick(plot.viewport(), LEFT, pos=at)
    user.settle()
    assert (user.heading, timeline.value()) == ("Iteration 1 · Assign", index - 2)


def test_cost_axis_can_be_logarithmic(drive):
    user = drive(LINE, init=[[0], [2]])
    user.do("finish")
    costs = np.array([65, 33, 18.25, 14 / 3])
    line = user.control("Cost by iteration").lines[0]
    assert line.getData()[1] == pytest.approx(costs / 65)
    user.click("Logarithmic cost axis")
    assert line.getData()[1] == pytest.approx(np.log(costs / costs[-1]) / np.log(65 / costs[-1]))


def test_a_change_in_mid_run_shows_at_once_at_the_same_stage(drive):
    points = oracle.blobs(200, 2, groups=6)
    user = drive(points, k=4, init="random", seed=1)
    user.do("iterate", "iterate")
    user.click("Manhattan")
    model = KMeans(4, max_iterations=1, metric="manhattan", init="random", seed=1)
    model.fit(points)
    assert (user.current.iteration, user.current.cost) == (1, model.cost)
    user.click("More magnets")
    assert len(user.cells("Clusters")) == 5


def test_cosine_takes_the_median_away(drive):
    user = drive()
    user.click("Median")
    user.click("Cosine")
    assert user.control("Mean").isChecked()
    assert not user.control("Median").isEnabled()


def test_too_many_magnets_is_explained_and_can_be_put_right(drive):
    user = drive([[2], [2], [2], [7], [7]], k=3)
    assert "only 2 distinct points" in user.narration
    assert not user.control("Step").isEnabled()
    user.click("Fewer magnets")
    user.do("finish")
    assert sorted(user.current.centroids.ravel()) == [2, 7]


def test_new_start_takes_the_next_seed(drive):
    user = drive(oracle.blobs(60, 2), k=3, seed=4)
    user.click("New start")
    placed = [step for step in KMeans(3, seed=5).steps(oracle.blobs(60, 2)) if step.kind == "place"]
    assert user.control("Seed").value() == 5
    assert np.array_equal(user.current.centroids, placed[-1].centroids)


def test_refine_is_offered_once_a_run_has_stopped(drive):
    user = drive([[0, 0], [0, 1], [4, 0], [4, 1]], init=[[2, 0], [2, 1]], scale="none")
    assert not user.action("refine").isEnabled()
    user.click("Finish")
    assert user.current.cost == 16
    user.click("Refine")
    assert user.current.cost == 1
    assert "jump" in [moment.kind for moment in user.frame.outline.moments]
    user.do("undo")
    assert user.current.cost == 16


def test_algorithm_tab_lights_the_current_line(drive):
    user = drive(LINE, init=[[0], [2]], metric="manhattan")
    user.tab("Algorithm")

    def lit():
        labels = user.window.findChildren(type(user.control("Cost")).__base__)
        return [each.text().split()[0] for each in labels if each.property("lit")]

    words = []
    for name in ("step", "step", "step", "finish"):
        user.do(name)
        words += lit()
    assert words == ["Place", "Assign", "Move", "Stop"]
    assert user.says("|pᵢ − mᵢ|")


@pytest.mark.parametrize("count", [300, 6000])
@pytest.mark.parametrize(
    "settings",
    [{"metric": "euclidean", "init": "random"}, {"metric": "manhattan", "update": "median"}],
)
def test_window_command_and_api_end_at_the_same_cost(drive, tmp_path, capsys, count, settings):
    points, path = oracle.blobs(count, 2, groups=7), tmp_path / "points.txt"
    np.savetxt(path, points)
    model = KMeans(4, seed=3, **settings)
    model.fit(points)
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    assert main(["run", str(path), "-k", "4", "--seed", "3", "--json", *flags]) == 0
    user = drive(path, k=4, seed=3, **settings)
    user.do("finish")
    assert user.current.cost == model.cost == json.loads(capsys.readouterr().out)["cost"]


def test_the_cluster_table_repaints_every_cell_that_a_step_changes(drive):
    user = drive(k=3)
    user.do("iterate")
    shown = np.array(user.cells("Clusters"), object)

    def repaint(first, last):
        cells = slice(first.row(), last.row() + 1), slice(first.column(), last.column() + 1)
        shown[cells] = np.array(user.cells("Clusters"), object)[cells]

    user.control("Clusters").model().dataChanged.connect(repaint)
    for action in ("step", "step", "back", "finish", "new_start", "step"):
        user.do(action)
        assert shown.tolist() == user.cells("Clusters")


def test_every_button_on_screen_can_be_pressed_from_the_keyboard(drive):
    user = drive()
    user.do("iterate")
    reached = set()
    for _ in range(80):
        user.window.focusNextChild()
        reached.add(user.window.focusWidget())
    buttons = [each for each in user.window.findChildren(QAbstractButton) if each.isVisible()]
    assert {each.text() for each in buttons if each.isEnabled() and each not in reached} == set()
    assert {type(each).__name__ for each in reached if not each.accessibleName()} == set()
    user.control("Manhattan").setFocus()
    user.key(Key.Key_Return)
    assert user.scene.metric.name == "manhattan"


def test_refining_that_was_asked_for_is_shown_and_can_be_turned_off(drive):
    user = drive([[0, 0], [0, 1], [4, 0], [4, 1]], init=[[2, 0], [2, 1]], refine=True, scale="none")
    user.do("finish")
    assert user.current.cost == 1
    user.click("Refine every run")
    assert user.current.cost == 16
