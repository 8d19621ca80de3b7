import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from engine import KMeans
from tests import oracle

POINTS = oracle.blobs(150, 2, groups=4, seed=2)
START = POINTS[:3]
MIDDLE = POINTS.mean(axis=0)


@pytest.fixture
def user(drive):
    user = drive(POINTS, init=START)
    user.do("iterate", "iterate")
    return user


def test_colours_and_cost_follow_a_dragged_magnet_live(user):
    others = user.current.centroids[1:]
    user.press(user.current.centroids[0])
    for place in (MIDDLE, POINTS[3]):
        user.move(place)
        magnets = user.current.centroids
        assert magnets[0] == pytest.approx(place, abs=0.05)
        assert np.array_equal(magnets[1:], others)
        assert np.array_equal(user.scene.labels, oracle.nearest(POINTS, magnets))
        assert user.current.cost == pytest.approx(oracle.squared_cost(POINTS, magnets))


def test_the_run_goes_on_from_an_edit_which_is_marked_and_undone_as_one(user):
    before = user.current
    user.drag(before.centroids[0], MIDDLE, POINTS[3])
    dropped = user.current.centroids
    assert user.heading == "Iteration 2 · Your edit"
    user.do("finish")
    model = KMeans(init=dropped)
    model.fit(POINTS)
    assert user.current.cost == model.cost
    assert user.frame.chart.curves[0].edits == (2,)
    assert [moment.iteration for moment in user.frame.outline.edits] == [2]

    user.do("undo")
    assert np.array_equal(user.current.centroids, before.centroids)
    assert not user.action("undo").isEnabled()
    user.do("redo")
    assert user.current.cost == model.cost


def test_a_shaky_click_is_still_a_click(user):
    before, at = user.current.centroids, user.pixel(user.current.centroids[1])
    user.mouse(QEvent.Type.MouseButtonPress, at, held=True)
    user.mouse(QEvent.Type.MouseMove, at + QPointF(3, -3), held=True)
    user.mouse(QEvent.Type.MouseButtonRelease, at + QPointF(3, -3))
    user.settle()
    assert np.array_equal(user.current.centroids, before)
    user.key(Qt.Key.Key_Delete)
    assert np.array_equal(user.current.centroids, before[[0, 2]])
    assert user.control("Magnets (k)").value() == 2


def test_double_click_adds_a_magnet_and_its_menu_removes_it(user):
    user.double_click(MIDDLE)
    assert user.current.centroids[3] == pytest.approx(MIDDLE, abs=0.05)
    at = user.pixel(MIDDLE).toPoint()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, user.canvas.mapToGlobal(at))
    QApplication.sendEvent(user.canvas.viewport(), event)
    menu = user.canvas.findChild(QMenu)
    assert menu.actions()[0].text() == "Remove Magnet 4"
    menu.actions()[0].trigger()
    menu.close()
    user.settle()
    assert len(user.current.centroids) == 3


def test_the_last_magnet_stays(drive):
    user = drive(POINTS, k=1)
    user.do("finish", "next_magnet", "remove_magnet")
    assert len(user.current.centroids) == 1
    assert user.says("at least one magnet")


def test_magnets_can_be_moved_from_the_keyboard(user):
    before = user.current.centroids
    user.key(Qt.Key.Key_M)
    user.key(Qt.Key.Key_M)
    user.key(Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    moves = user.current.centroids - before
    assert moves[1, 0] > 0
    assert np.abs(moves).sum() == pytest.approx(moves[1, 0])


def test_placing_by_hand_makes_the_start(drive):
    user = drive(POINTS)
    user.click("Place by hand")
    assert user.current is None
    user.drag(POINTS[0])
    user.double_click(POINTS[1])
    assert user.current.kind == "place"
    assert user.current.centroids == pytest.approx(POINTS[:2], abs=0.05)
    model = KMeans(init=user.current.centroids)
    model.fit(POINTS)
    user.do("finish")
    assert user.current.cost == model.cost


def test_a_drag_in_a_projection_keeps_what_the_plane_hides(drive):
    points = oracle.blobs(120, 4)
    user = drive(points, k=3, scale="none")
    user.do("finish")
    assert user.says("within this plane")
    before = user.current.centroids[0]
    user.drag(user.scene.magnets[0], (0, 0))
    hidden = np.linalg.svd(points - points.mean(axis=0))[2][2:]
    assert user.scene.magnets[0] == pytest.approx((0, 0), abs=0.05)
    assert hidden @ user.current.centroids[0] == pytest.approx(hidden @ before)


def test_a_drag_on_scaled_data_lands_where_the_axes_say(drive):
    user = drive(POINTS * (1, 1000), k=3)
    user.do("finish")
    user.drag(user.scene.magnets[0], (0, 0))
    assert user.current.centroids[0] / (1, 1000) == pytest.approx(MIDDLE, abs=0.1)


def test_painting_and_erasing_on_a_blank_sheet(drive):
    user = drive(k=2)
    user.do("blank")
    assert user.heading == "A blank sheet"
    user.drag((-4, 2), (-3, 2))
    user.drag((3, -2), (4, -2))
    painted = user.frame.dataset.points
    user.do("finish")
    assert np.sort(user.current.centroids, axis=0) == pytest.approx(
        np.array([[-3.5, -2], [3.5, 2]]), abs=0.2
    )
    user.click("Erase points")
    user.drag(*[(x, y) for y in (1.2, 1.6, 2, 2.4, 2.8) for x in (-5, -2)])
    assert np.array_equal(user.frame.dataset.points, painted[painted[:, 0] > 0])
    user.do("undo")
    assert np.array_equal(user.frame.dataset.points, painted)


def test_painting_over_a_sample_keeps_its_points_and_the_view(drive):
    user = drive()
    before, view = user.frame.dataset.points, user.canvas.view
    user.click("Paint points")
    user.drag((0, 0), (1, 0))
    assert len(user.frame.dataset.points) > 600
    assert np.array_equal(user.frame.dataset.points[:600], before)
    assert user.canvas.view == view


def test_undo_and_redo_cover_every_setting(drive):
    user = drive()
    user.do("finish")
    changes = [
        lambda: user.click("Manhattan"),
        lambda: user.click("Median"),
        lambda: user.click("Farthest first"),
        lambda: user.click("More magnets"),
        lambda: user.type("Seed", 11),
        lambda: user.type("Iteration limit", 1),
        lambda: user.click("Shuffle"),
        lambda: user.choose("Data", "Rings"),
    ]

    def shown():
        controls = [user.control(name).value() for name in ("Magnets (k)", "Seed")]
        return user.current and user.current.cost, user.control("Manhattan").isChecked(), controls

    states = [shown()]
    for change in changes:
        change()
        states.append(shown())
    for state in reversed(states[:-1]):
        user.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert shown() == state
    for state in states[1:]:
        user.do("redo")
        assert shown() == state


def test_size_and_noise_remake_the_sample(drive):
    user = drive()
    user.control("Size").setFocus()
    user.key(Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    assert user.says("1,000 points")
    noise = user.control("Noise")
    noise.triggerAction(noise.SliderAction.SliderToMinimum)
    user.settle()
    assert len(np.unique(user.frame.dataset.points, axis=0)) == 5


def test_magnets_keep_their_colours_when_one_is_removed(drive):
    user = drive()
    user.do("finish")

    def colours():
        return [key.colour for key in user.scene.legend]

    before = colours()
    user.do("next_magnet", "remove_magnet")
    assert colours() == before[1:]
    user.do("back")
    assert colours() == before
    user.do("finish", "add_magnet")
    assert colours() == [*before[1:], before[0]]


def test_one_magnet_too_many_is_refused_and_the_run_stays(drive):
    user = drive([[0, 0], [0, 0], [5, 1], [9, 4]], k=3)
    user.do("finish", "add_magnet")
    assert user.says("No magnet was added: k is 4, but the data has only 3 distinct points.")
    assert (len(user.current.centroids), user.current.cost) == (3, 0)


def test_the_keys_alone_can_paint_and_place(drive):
    user = drive()
    user.do("blank", "add_magnet", *["nudge:Right"] * 6, "add_magnet", "move")
    left, right = np.split(user.frame.dataset.points[:, 0], 2)
    assert left.max() < right.min()
    user.click("Place by hand")
    user.do("add_magnet", "add_magnet", "add_magnet")
    assert len(np.unique(user.current.centroids, axis=0)) == 3


def test_a_stroke_says_that_it_cost_the_edits_and_pins(drive):
    user = drive()
    user.do("finish")
    user.double_click((0, 0))
    user.do("pin", "paint")
    user.drag((0, -3), (0.2, -3))
    assert user.says("The edits by hand and pinned runs belonged to the last points.")


def test_every_click_of_the_brush_leaves_a_dab(drive):
    user = drive()
    user.do("paint")
    for count, x in enumerate(np.linspace(-4, 4, 30), 1):
        user.drag((x, -3))
        assert len(user.frame.dataset.points) == 600 + 4 * count
