import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog
from sklearn.decomposition import PCA

from kmeans_gui.data import tsne
from tests import oracle
from tests.driver import LEFT

POINTS = oracle.blobs(60, 4).round(3)
NAMES = [f"Place {index}" for index in range(60)]


@pytest.fixture
def user(drive, tmp_path):
    table = pd.DataFrame(POINTS, columns=list("abcd"))
    table.insert(0, "name", ["=1+1", *NAMES[1:]])
    table["class"] = ["red", "green", "blue"] * 20
    table["extra"] = np.arange(60.0) ** 2
    table.loc[5, "extra"] = np.nan
    table.to_csv(tmp_path / "places.csv", index=False)
    user = drive(tmp_path / "places.csv", k=3, columns=list("abcd"), scale="none", animate=False)
    user.do("finish")
    return user


def in_units(user, places):
    across, up = user.scene.projection.axes
    return places * (across.unit, up.unit) + (across.origin, up.origin)


def selected(user):
    return np.flatnonzero(user.frame.plan.selection.rows).tolist()


@pytest.mark.parametrize("view", ["Best separation", "Two columns", "Scatter matrix", "t-SNE"])
def test_every_view_steps_says_what_it_hides_and_leaves_the_clustering_alone(user, view):
    if view == "t-SNE" and not tsne.is_available():
        pytest.skip("the tsne extra is not installed")
    end, notes = user.current, set(user.labelled("muted"))
    user.choose("View", view)
    assert np.array_equal(user.current.centroids, end.centroids)
    assert any(len(text) > 40 for text in set(user.labelled("muted")) - notes)
    user.do("rewind", "step", "run")
    assert user.current.cost == end.cost
    nearest = oracle.nearest(user.scene.projection.xy, user.scene.magnets)
    assert np.mean(nearest == user.scene.labels) > 0.6


def test_other_components_and_loading_arrows(user):
    user.choose("Up", "PC3")
    user.click("Loading arrows")
    pca = PCA(3).fit(POINTS)
    assert np.abs(user.scene.projection.xy) == pytest.approx(np.abs(pca.transform(POINTS)[:, ::2]))
    tips = np.array([dict(user.scene.arrows)[name] for name in "abcd"])
    ratios = np.abs(tips / pca.components_[::2].T)
    assert ratios == pytest.approx(ratios[0, 0])


def test_any_two_columns_are_shown_in_their_own_units(user):
    user.choose("View", "Two columns")
    user.choose("Up", "d")
    assert in_units(user, user.scene.magnets) == pytest.approx(user.current.centroids[:, ::3])
    user.choose("Up", "extra")
    assert user.says("mean of their points")
    values = np.where(np.arange(60) == 5, np.nan, np.arange(60.0) ** 2)
    means = [np.nanmean(values[user.scene.labels == cluster]) for cluster in range(3)]
    assert in_units(user, user.scene.magnets)[:, 1] == pytest.approx(means)
    assert np.flatnonzero(np.isnan(user.scene.projection.xy).any(axis=1)).tolist() == [5]


def test_a_cell_of_the_matrix_opens_on_a_click(user):
    user.choose("View", "Scatter matrix")
    matrix = user.control("Scatter matrix")
    QTest.mouseClick(matrix, LEFT, pos=matrix.cells()[2, 1].center())
    user.settle()
    assert in_units(user, user.scene.projection.xy) == pytest.approx(POINTS[:, [2, 1]])


def test_changing_the_view_animates_the_points(drive, qtbot):
    user = drive(POINTS, animate=True)
    before = user.scene.projection
    user.window.live.look(components=(1, 2))
    qtbot.waitUntil(lambda: user.frame.run.scene.projection is not before)
    after = user.frame.run.scene.projection
    assert not np.allclose(user.scene.projection.xy, after.xy)
    user.settle()
    assert user.scene.projection is after


def test_hover_names_the_row(user, qtbot):
    user.do("back", "rewind")
    user.move(user.scene.projection.xy[7], held=False)
    qtbot.waitUntil(lambda: user.canvas.hover is not None)
    assert user.canvas.hover.title == "Place 7 · row 8"
    assert ("class", "green") in user.canvas.hover.cells


def test_lasso_selects_what_it_encloses_and_the_table_follows(user):
    xy = user.scene.projection.xy
    (left, bottom), (right, top) = xy[::3].min(axis=0) - 0.2, xy[::3].max(axis=0) + 0.2
    user.do("explore")
    user.tab("Rows")
    user.click("Lasso points")
    user.drag((left, bottom), (right, bottom), (right, top), (left, top))
    assert selected(user) == list(range(0, 60, 3))
    assert [row[0] for row in user.cells("Rows")] == [str(row) for row in range(1, 61, 3)]
    opacity = user.scene.palette[user.scene.inks, 3]
    assert opacity[::3].min() > 3 * opacity[1::3].max()
    user.drag(xy[1], modifier=Qt.KeyboardModifier.ShiftModifier)
    assert len(selected(user)) == 21
    user.key(Qt.Key.Key_Escape)
    assert len(user.cells("Rows")) == 60


def test_rows_sort_by_their_distance_to_the_magnet(user):
    user.do("explore")
    user.tab("Rows")
    header = user.control("Rows").horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 30, 8))
        user.settle()
    gaps = oracle.distances(POINTS, user.current.centroids)
    rows = user.cells("Rows")
    order = np.argsort(-gaps.min(axis=1))
    assert [int(row[0]) - 1 for row in rows] == order.tolist()
    assert [int(row[1]) - 1 for row in rows] == gaps.argmin(axis=1)[order].tolist()
    assert [float(row[2]) for row in rows] == pytest.approx(gaps.min(axis=1)[order], rel=0.01)
    user.click_cell("Rows", 0)
    user.click_cell("Rows", 2, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert selected(user) == sorted(order[:3])


def test_searching_selects_by_name_and_the_rows_can_be_copied(user, qtbot):
    user.do("find")
    QTest.keyClicks(user.control("Search"), "place 59")
    qtbot.waitUntil(lambda: user.frame.plan.selection is not None)
    assert selected(user) == [59]
    assert user.current.stop  # the space was typed, and did not step
    user.control("Search").clear()
    QTest.keyClicks(user.control("Search"), "=1+")
    qtbot.waitUntil(lambda: selected(user) == [0])
    user.settle()
    user.click("Copy")
    header, row = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert header == ["name", *"abcd", "class", "extra", "cluster"]
    assert (row[0], row[-1]) == ("'=1+1", str(user.scene.labels[0] + 1))
    assert [float(cell) for cell in row[1:5]] == POINTS[0].tolist()


def test_a_search_ends_with_its_selection_but_a_miss_stays_to_be_corrected(user, qtbot):
    user.do("find")
    for typed, count in ("place 59", 1), ("x", 0), ("", 1):
        QTest.keyClicks(user.control("Search"), typed) if typed else user.key(Qt.Key.Key_Backspace)
        qtbot.waitUntil(lambda count=count: bool(user.frame.plan.selection) == count)
        user.settle()
        assert user.says("No match") == (not count)
    user.do("explore", "escape", "find")
    assert (user.control("Search").text(), user.says("No match")) == ("", False)


def test_a_clicked_cluster_can_be_clustered_alone_and_the_whole_comes_back(user):
    members = POINTS[user.scene.labels == 1]
    user.click_cell("Clusters", 1)
    user.do("cluster_rows")
    assert np.array_equal(user.frame.dataset.points, members)
    user.do("undo")
    assert len(user.frame.dataset.points) == 60


def test_points_can_be_coloured_by_any_column(user):
    user.choose("Colour by", "Colour: class")
    key = dict(user.scene.colour_key.classes)
    colours = [
        QColor(*rgba).name().upper() for rgba in user.scene.palette[user.scene.inks].tolist()
    ]
    assert colours == [key["red"], key["green"], key["blue"]] * 20
    user.choose("Colour by", "Colour: a")
    assert (np.diff(user.scene.inks[POINTS[:, 0].argsort()].astype(int)) >= 0).all()
    assert len(np.unique(user.scene.inks)) > 10


def test_a_new_name_and_colour_show_everywhere(user):
    user.click("Name and colour")
    user.control("Colour of Cluster 2").click()
    chooser = user.window.findChild(QColorDialog)
    chooser.setCurrentColor(QColor("#112233"))
    chooser.accept()
    user.type("Name of Cluster 2", "a<b & c")
    assert user.cells("Clusters")[1][0] == "2  a<b & c"
    assert user.scene.palette[1, :3].tolist() == [0x11, 0x22, 0x33]
    user.do("explore")
    user.tab("Rows")
    assert {row[1] for row in user.cells("Rows")} == {"1", "a<b & c", "3"}


def test_a_picture_is_repainted_in_its_magnets_colours(drive, tmp_path):
    pixels = np.array([[[200, 0, 0], [220, 20, 0]], [[0, 0, 100], [0, 10, 140]]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "tiny.png")
    user = drive(tmp_path / "tiny.png", k=2, scale="none")

    def shown():
        image = user.control("The picture in the magnets' colours").image
        return [[list(image.pixelColor(x, y).getRgb()[:3]) for x in (0, 1)] for y in (0, 1)]

    assert shown() == pixels.tolist()
    user.do("finish")
    assert shown() == [[[210, 10, 0]] * 2, [[0, 5, 120]] * 2]


def test_choosing_k_takes_the_keyboard(user):
    user.control("Up").setFocus()
    user.do("choose_k")
    user.key(Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    user.key(Qt.Key.Key_Return)
    assert user.frame.run.settings.refine
    assert user.says(f"Showing k = {user.frame.run.k}")
