import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication
from sklearn.decomposition import PCA

from tests import oracle
from tests.driver import NO_KEYS

BLUE, ORANGE = np.array([0x00, 0x72, 0xB2]), np.array([0xE6, 0x9F, 0x00])
CORNERS = [[-4, -3], [-4, 3], [4, -3], [4, 3]]


def is_tint_of(colour, paint):
    """Whether the colour is the paint laid thinly or thickly on white."""
    seen, full = 255 - colour, 255 - paint
    return seen.any() and seen @ full / np.linalg.norm(seen) / np.linalg.norm(full) > 0.98


def scroll(user, place, notches):
    at, buttons = user.pixel(place), Qt.MouseButton.NoButton
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), turn, buttons, NO_KEYS, phase, False)
    QApplication.sendEvent(user.canvas.viewport(), event)
    user.settle()


def test_dots_take_their_magnets_colours(drive):
    user = drive(CORNERS, init=[[-1, 0], [1, 0]])
    user.do("iterate", "regions")
    assert is_tint_of(user.colour_at((-4, 3)), BLUE)
    assert is_tint_of(user.colour_at((4, -3)), ORANGE)
    assert user.colour_at((2, 2)).tolist() == [255, 255, 255]


def test_regions_follow_the_metric(drive):
    # (1.6, -2.5) is nearer the second magnet in city blocks, but the first in a straight line.
    user = drive(CORNERS, init=[[-2, -1.5], [2, 1.5]])
    user.do("iterate")
    assert is_tint_of(user.colour_at((1.7, -2.9)), BLUE)
    user.click("Manhattan")
    assert is_tint_of(user.colour_at((1.7, -2.9)), ORANGE)


@pytest.mark.parametrize("shared_from", [1000, 10**9], ids=["two threads", "one"])
def test_a_raster_leaves_no_point_out(drive, monkeypatch, shared_from):
    monkeypatch.setattr("kmeans_gui.document.raster.SHARED_FROM", shared_from)
    crowd = np.random.default_rng(0).normal(size=(20_000, 2))
    user = drive(np.vstack([crowd, [[20, 5]]]), init=[[0, 0], [12, 0]])
    user.do("iterate", "regions")
    assert not user.scene.has_dots
    beside = np.array([(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]) / user.canvas.view.scale
    assert any(is_tint_of(user.colour_at(np.add((20, 5), each)), ORANGE) for each in beside)
    assert is_tint_of(user.colour_at((1.2, -0.8)), BLUE)
    assert user.colour_at((16, 5)).tolist() == [255, 255, 255]


def test_labels_that_are_still_looked_at_outlast_later_steps(drive, monkeypatch):
    monkeypatch.setattr("kmeans_gui.document.recycling.FEWEST", 1)
    points, seen = oracle.blobs(8000, 2, groups=3), []
    user = drive(points, k=9, init="random", scale="none")
    for turn in range(12):
        user.do("iterate")
        if turn % 3 == 0:
            seen.append((user.current.centroids, user.scene.labels[::2][1:]))
    for magnets, labels in seen:
        nearest = oracle.distances(points, magnets, "euclidean").argmin(axis=1)
        assert np.array_equal(labels, nearest[::2][1:])


def test_a_raster_reached_step_by_step_looks_like_one_drawn_afresh(drive):
    def picture():
        image = user.canvas.viewport().grab().toImage()
        return np.array(image.constBits(), int)

    user = drive(oracle.blobs(20_000, 2, groups=3), k=7, init="random")
    user.do("iterate", "iterate", "iterate")
    for action in ("step", "step", "step", "step", "back", "iterate", "back", "back"):
        before = picture()
        user.do(action)
        stepped = picture()
        user.do("zoom_in", "reset_view")
        assert np.abs(stepped - picture()).max() <= 1 < np.abs(stepped - before).max()


def test_hundreds_of_magnets_are_painted_again_after_each_change_of_layout(drive):
    user = drive(oracle.blobs(900, 2, groups=3), k=300)
    user.do("finish", "regions")
    for action in ("runs:4", "back", "zoom_out", "present", "present", "theme:dark", "runs:1"):
        user.do(action)
        topmost = list(bytes.fromhex(user.scene.legend[-1].colour[1:]))
        assert user.colour_at(user.scene.magnets[-1]) == pytest.approx(topmost, abs=12)


def test_zoom_keeps_the_place_under_the_pointer_and_equal_scales(drive):
    user = drive(CORNERS, k=2)

    def units():
        origin = user.pixel((0, 0))
        return (user.pixel((1, 0)) - origin).x(), (origin - user.pixel((0, 1))).y()

    before, anchor = units(), user.pixel((2, 1))
    scroll(user, (2, 1), 3)
    assert units()[0] > 1.5 * before[0]
    assert units()[0] == pytest.approx(units()[1], rel=0.005)
    assert (user.pixel((2, 1)) - anchor).manhattanLength() < 2

    user.press((2, 1))
    user.mouse(QWheelEvent.Type.MouseMove, anchor + QPointF(50, 20), held=True)
    user.release((2, 1))
    assert (user.pixel((2, 1)) - anchor - QPointF(50, 20)).manhattanLength() < 2
    user.click("Reset view")
    assert units() == pytest.approx(before)


def test_wide_data_is_clustered_whole_and_shown_in_pca(drive):
    points = oracle.blobs(120, 5)
    user = drive(points, k=3, scale="none")
    user.do("finish")
    pca = PCA(2).fit(points)
    assert user.current.cost == pytest.approx(oracle.squared_cost(points, user.current.centroids))
    assert np.abs(user.scene.magnets) == pytest.approx(
        np.abs(pca.transform(user.current.centroids))
    )
    assert f"{pca.explained_variance_ratio_[0]:.1%}" in user.canvas.across.labelText
    assert not user.scene.regions
    assert not user.control("Regions").isEnabled()


@pytest.mark.parametrize(("offset", "unit"), [(1.7e9, 1), (0, 1e-15), (0, 1e30)])
def test_extreme_values_are_drawn_in_their_places(drive, offset, unit):
    points = offset + unit * np.array(CORNERS)
    user = drive(points, init=offset + unit * np.array([[-1, 0], [1, 0]]), scale="none")
    user.do("iterate", "regions")
    places = user.scene.projection.xy
    assert is_tint_of(user.colour_at(places[1]), BLUE)
    assert is_tint_of(user.colour_at(places[2]), ORANGE)
    across = user.scene.projection.axes[0]
    assert across.origin + across.unit * places[:, 0] == pytest.approx(points[:, 0], rel=1e-12)


def test_hovering_measures_along_the_metrics_own_path(drive, qtbot):
    user = drive(CORNERS, init=[[-1, 0], [1, 1]], metric="manhattan")
    user.do("iterate")
    user.move((4, 3), held=False)
    qtbot.waitUntil(lambda: user.canvas.hover is not None)
    hover = user.canvas.hover
    assert hover.title == "Row 4"
    assert [(each.magnet, each.label) for each in hover.measures] == [(1, "5.00"), (0, "8.00")]
    assert hover.measures[0].path == [(4, 3), (1, 3), (1, 1)]
    user.move((0, -2), held=False)
    qtbot.waitUntil(lambda: user.canvas.hover is None)


def test_pull_lines_and_shapes_come_on_request(drive):
    user = drive(CORNERS, init=[[-1, 0], [1, 0]])
    user.do("iterate", "regions")
    before = user.canvas.viewport().grab().toImage()
    user.click("Pull lines")
    assert user.scene.pulled.tolist() == [0, 1, 2, 3]
    assert user.canvas.viewport().grab().toImage() != before
    user.click("Pull lines")

    def inked(place):
        near = np.mgrid[-11:12, -11:12].reshape(2, -1).T
        image, at = user.canvas.viewport().grab().toImage(), user.pixel(place).toPoint()
        return sum(image.pixelColor(at + QPoint(*each)).lightness() < 200 for each in near.tolist())

    assert inked((4, 3)) / inked((-4, 3)) == pytest.approx(1, abs=0.1)
    user.click("Shapes")
    assert inked((4, 3)) / inked((-4, 3)) == pytest.approx(4 / np.pi, abs=0.12)  # square to circle


def test_column_names_are_shown_as_typed(drive, tmp_path):
    path = tmp_path / "a&b [*].csv"
    path.write_text("a<b & $c$,_y\n1,2\n2,5\n7,3\n8,9\n")
    user = drive(path, k=2)
    user.do("finish")
    assert user.canvas.across.label.toPlainText().strip() == "a<b & $c$"
    assert user.control("Clusters").model().headerData(2, Qt.Orientation.Horizontal) == "a<b & $c$"
    assert user.window.windowHandle().title().startswith("a&b [*].csv")


def test_cities_step_on_the_fast_path(drive, shared_data):
    path = shared_data / "large" / "cities500.txt"
    user = drive(path, k=6)
    user.do("iterate", "step", "step")
    points = np.loadtxt(path)
    assert sum(user.current.sizes) == len(user.scene.inks) == 234_908
    assert np.array_equal(user.scene.labels, oracle.nearest(points, user.current.centroids))


def test_a_start_beside_the_points_is_in_view_but_a_distant_one_does_not_shrink_them(drive):
    square = [[0, 0], [0, 10], [10, 0], [10, 10]]
    user = drive(square, init=[[5, -8], [5, 1e6]])
    user.do("step")
    _, bottom, _, top = user.canvas.view.bounds
    assert -12 < bottom < -8 and 10 < top < 14


def test_plots_side_by_side_have_the_same_axes_whatever_came_before(drive):
    user = drive(oracle.blobs(300, 2, groups=3) * 12)
    user.window.resize(1400, 880)
    user.do("iterate", "zoom_in", "reset_view", "present", "present", "runs:2")
    first, second = (pane.canvas.view for pane in user.window.stage.panes)
    assert first.area.left() == second.area.left()
    assert first.scale == pytest.approx(second.scale, rel=0.004)  # a pixel may be left over
