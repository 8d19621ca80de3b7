"""Plays each lesson with a clicker, and checks that what its pages claim really happens."""

import tomllib

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu

from kmeans_gui.resources import built_in_lessons
from tests import oracle

FIVE = [(-2.9, -1.8), (-4.1, 2.2), (-0.2, 3.0), (1.7, -2.4), (4.0, 1.6)]


@pytest.fixture
def play(drive):
    """The frame of each page, counted from 1."""

    def pages(number):
        user = drive()
        user.do(f"lesson:{built_in_lessons()[number - 1].stem}")
        frames = [None, user.frame]
        while user.action("step").isEnabled():
            user.key(Qt.Key.Key_PageDown)
            frames.append(user.frame)
        assert not any(run.problem for frame in frames[1:] for run in frame.runs)
        return frames

    return pages


def groups(magnets):
    return oracle.nearest(magnets, FIVE).tolist()


def finds_all_five(run):
    magnets = np.asarray(run.entry.step.centroids)
    return oracle.distances(FIVE, magnets).min(axis=1).max() < 0.3


def agreement(frame, sizes):
    """The share of points that are with most of their own group, in a cluster that is its own."""
    truth, labels = np.repeat(range(len(sizes)), sizes), frame.run.labels
    table = np.array([np.bincount(labels[truth == g], minlength=len(sizes)) for g in set(truth)])
    return min(table.max(axis=0).sum(), table.max(axis=1).sum()) / len(truth)


def test_every_lesson_has_a_test():
    assert len(built_in_lessons()) == len([name for name in globals() if "test_lesson_" in name])


def test_lesson_how_it_works(play):
    page = play(1)
    assert page[1].step is None
    assert [each.step.kind for each in page[2:7]] == ["place", "assign", "assign", "move", "assign"]
    assert len(page[4].run.scene.pulled) == 600
    assert len(page[6].run.scene.ringed) > 0
    assert (np.diff(page[7].chart.curves[0].costs) <= 0).all()
    assert page[8].step.stop == "converged"
    assert finds_all_five(page[8].run)


def test_lesson_a_bad_start(play):
    page = play(2)
    for each in (page[1], page[2]):
        assert groups(each.step.centroids[[1, 3]]) == [0, 0]
    assert np.count_nonzero(page[2].step.centroids[:, 1] > 0) == 2
    assert page[3].step.stop == "converged"
    assert page[4].step.cost < page[4].chart.curves[1].costs[-1] / 2
    assert finds_all_five(page[4].run)


def test_lesson_three_starts(play):
    page = play(3)
    assert len(set(groups(page[1].step.centroids))) < 5
    assert page[2].run.scene.measure
    assert len(set(groups(page[3].step.centroids))) == 5
    assert len(np.unique(page[4].run.scene.inks)) > 10
    assert len(set(groups(page[5].step.centroids))) == 5
    assert [finds_all_five(run) for run in page[6].runs] == [False, True, True]


def test_lesson_euclidean_and_manhattan(play):
    page = play(4)
    assert np.array_equal(page[1].step.centroids, page[2].step.centroids)

    def bends(frame):
        return sum(np.abs(corner).max() < 5 for corner in frame.run.scene.regions[0])

    assert (bends(page[1]), bends(page[2])) == (0, 2)
    assert np.not_equal(*(run.labels for run in page[3].runs)).mean() > 0.25
    assert page[4].chart.shows_shares


def test_lesson_outliers_and_medians(play):
    page = play(5)
    points = page[1].dataset.points
    assert page[1].run.labels[points[:, 0] > 4].tolist() == [2] * 12
    assert page[2].step.centroids[2, 0] > np.quantile(points[192:288, 0], 0.9)
    assert page[3].step.centroids[2] == pytest.approx((-1, 0), abs=0.2)


def test_lesson_an_empty_cluster(play):
    page = play(6)
    points = page[2].dataset.points
    assert page[2].step.sizes[4] == 0
    worst = points[oracle.distances(points, page[2].step.centroids).min(axis=1).argmax()]
    assert np.array_equal(page[3].step.centroids[4], worst)
    assert page[3].step.cost < page[2].step.cost
    assert min(page[4].step.sizes) > 0


def test_lesson_shapes_that_it_cannot_find(play):
    page = play(7)
    assert agreement(page[2], [200, 400]) < 0.6
    assert 0.6 < agreement(page[3], [300, 300]) < 0.9
    assert agreement(page[4], [200, 200, 200]) < 0.8
    labels = page[5].run.labels
    assert len(set(labels[550:])) == 1
    assert np.sort(np.bincount(labels[:550]))[1] > 200
    assert min(page[6].step.sizes) > 50


def test_lesson_why_units_matter(play):
    page = play(8)
    ages, incomes = np.ptp(page[2].step.centroids, axis=0)
    assert ages < 3 and incomes > 15_000
    assert agreement(page[4], [150, 150]) == 1


def test_lesson_escaping_a_local_minimum(play):
    page = play(9)
    sizes = page[1].step.sizes
    assert sizes[0] < 40 < max(sizes)
    assert page[1].step.cost > page[2].step.cost > page[3].step.cost > page[4].step.cost
    assert max(page[3].step.sizes) > 40
    assert page[5].step.sizes == (40,) * 15


def test_leaving_gives_back_the_users_own_work(drive):
    user = drive(oracle.blobs(60, 2), k=3)
    user.do("iterate")
    user.drag(user.current.centroids[0], user.current.centroids.mean(axis=0))
    before = user.current.centroids
    user.do("lesson:02-a-bad-start", "step", "back", "lesson:06-an-empty-cluster")
    user.click("Manhattan")
    user.click("Leave the lesson")
    assert np.array_equal(user.current.centroids, before)
    assert user.control("Euclidean").isChecked()
    assert user.action("undo").text() == "Undo moving a magnet"


def test_a_teachers_own_lesson_opens_with_its_words_as_typed(drive, tmp_path):
    (tmp_path / "marks.csv").write_text("a,b\n0,0\n0,1\n9,0\n9,1\n")
    path = tmp_path / "mine.toml"
    path.write_text(
        'title = "Mine"\n[[page]]\nsay = "a<b & <i>c</i>"\ndata = { file = "marks.csv" }\n'
        'scale = "none"\nk = 2\ngo = "end"\n'
    )
    user = drive(path)
    assert user.labelled("say") == ["a<b & <i>c</i>"]
    assert user.current.cost == 1


def test_a_lesson_can_be_copied_edited_and_opened(drive, tmp_path):
    user, path = drive(), tmp_path / "mine.toml"
    menus = {each.title(): each for each in user.window.findChildren(QMenu)}
    menus["&Lessons"].popup(user.window.pos())
    menus["&Lessons"].close()
    title = tomllib.loads(built_in_lessons()[0].read_text("utf-8"))["title"]
    assert menus["&Lessons"].actions()[0].text() == title
    copy = menus["Save a Copy to Edit"].actions()[0]
    assert copy.text() == f"{title}…"
    copy.trigger()
    chooser = user.window.findChild(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    path.write_text(path.read_text("utf-8").replace("Your eye", "One glance"), "utf-8")
    user.open(path)
    assert user.says("One glance sees five groups")


def test_a_faulty_lesson_gets_a_message_and_changes_nothing(drive, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('title = "Mine"\n[[page]]\nsay = "a"\n[[page]]\nsay = "b"\nmetric = "near"\n')
    user = drive()
    user.do("iterate")
    user.open(path)
    assert "mine.toml, page 2: metric is 'near'" in user.message()
    assert user.heading == "Iteration 0 · Assign"


def test_a_press_on_the_last_page_ends_its_play_but_not_the_lesson(drive):
    user = drive(animate=True)
    user.do("lesson:06-an-empty-cluster")
    for _ in range(5):
        user.action("step").trigger()
    assert not user.window.player.is_playing
    user.settle()
    assert user.current.stop == "converged" and user.says("4 of 4 · the last page")


def test_a_lesson_begins_with_the_whole_plot_in_view(drive):
    user = drive()
    user.do("zoom_in", "pan:Left", "lesson:01-how-it-works")
    assert user.canvas.view.holds(user.scene.projection.xy).all()
