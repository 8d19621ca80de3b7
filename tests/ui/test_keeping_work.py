"""What the user has made survives subsets, lessons, changed files and steps back."""

import gc
import random
import subprocess
import sys
import weakref
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from kmeans_gui.data.options import ReadOptions
from kmeans_gui.document.sources import PastedSource
from tests.saved.making import result_of, rows_of
from tests.ui.test_saved_work import answer, name_file, showing

ROWS = ["a,0,0", "b,0,2", "c,10,0", "d,10,4", "e,20,0", "f,20,2"]
START = [[0, 0], [10, 0], [20, 0]]


def text(rows=ROWS):
    return "\n".join(["name,x,y", *rows, ""])


def name(user, cluster, title):
    user.click("Name and colour")
    user.type(f"Name of Cluster {cluster}", title)
    user.activate()


def names(user):
    return [key.name for key in user.scene.legend]


def selected(user):
    marks = user.frame.plan.selection.rows
    return user.frame.dataset.table.columns[0].cells(marks.nonzero()[0])


@pytest.fixture
def data(tmp_path):
    (tmp_path / "points.csv").write_text(text())
    return tmp_path / "points.csv"


@pytest.fixture
def user(drive, data):
    user = drive(data, init=START, scale="none", animate=False)
    user.do("finish")
    return user


def take_a_subset(user):
    user.click_cell("Clusters", 1)
    user.do("cluster_rows")


def paint(user):
    user.do("paint")
    user.drag((5, 1), (6, 1))


@pytest.mark.parametrize("narrow", [take_a_subset, paint])
def test_an_excerpt_is_never_saved_over_the_whole(user, data, narrow):
    whole, part = data.with_name("whole.kmeans"), data.with_name("part.kmeans")
    user.do("save")
    name_file(user, whole)
    before = whole.read_bytes()
    narrow(user)
    user.do("save")
    name_file(user, part)
    user.do("save")
    assert not showing(user, QFileDialog)
    assert whole.read_bytes() == before
    assert result_of(part)["rows"] == user.frame.dataset.table.rows != len(ROWS)

    user.do("export:clusters")
    name_file(user, data)
    assert "also an input" in answer(user, "OK")
    assert data.read_text() == text()


def test_a_subset_of_pasted_cells_is_still_asked_about(drive, tmp_path):
    user = drive(animate=False)
    user.window.opener.open(PastedSource(text()))
    user.settle()
    user.do("finish")
    take_a_subset(user)
    assert not user.window.close()
    assert "pasted cells" in answer(user, "Cancel")
    user.do("save")
    name_file(user, tmp_path / "part.kmeans")
    assert not user.window.saver.unsaved
    user.do("undo")
    assert user.window.saver.unsaved == ["pasted cells"]


def test_work_comes_back_after_a_lesson_though_its_file_has_gone(user, data):
    name(user, 1, "Mine")
    user.do("lesson:01-how-it-works", "step")
    data.unlink()
    user.do("leave_lesson")
    assert (names(user), user.current.sizes) == (["Mine", "", ""], (2, 2, 2))


def test_undoing_a_reload_brings_back_the_rows_as_they_were(user, data):
    user.click_cell("Clusters", 0)
    data.write_text(text(["g,5,5", *ROWS[::-1]]))
    user.do("reload")
    assert user.frame.dataset.table.rows == 7
    user.do("undo")
    assert (user.frame.dataset.table.rows, selected(user)) == (6, ["a", "b"])


def test_old_work_is_not_laid_over_a_file_that_has_changed(user, data):
    user.click_cell("Clusters", 0)
    user.do("sample:iris", "undo")
    assert selected(user) == ["a", "b"]
    user.do("redo")
    data.write_text(text(["g,5,5", *ROWS[::-1]]))
    user.do("undo")
    assert "has changed since" in user.message()
    assert user.frame.dataset.table.rows == 150


def test_a_second_escape_from_a_lesson_loses_nothing(user):
    name(user, 1, "Mine")
    user.do("lesson:01-how-it-works")
    user.action("escape").trigger()
    assert user.window.live.is_computing
    user.do("escape")
    assert (names(user), user.window.guide.lesson) == (["Mine", "", ""], None)

    user.action("lesson:01-how-it-works").trigger()
    user.do("escape")
    assert (names(user), user.window.guide.lesson) == (["Mine", "", ""], None)


def test_a_file_that_fails_behind_a_lesson_leaves_the_earlier_work(user, tmp_path):
    (tmp_path / "empty.csv").touch()
    user.window.opener.open_path(tmp_path / "empty.csv")
    user.do("lesson:01-how-it-works", "leave_lesson")
    assert "is empty" in user.message()
    assert user.frame.plan == user.window.live.plan
    assert user.current.sizes == (2, 2, 2)


def test_scaling_says_what_it_cost(user):
    name(user, 1, "Mine")
    user.do("data")
    user.click("Standard")
    assert user.says("The names and colours belonged to the last run")


def test_the_data_menu_names_what_is_open_after_a_cancel(user):
    name(user, 1, "Mine")
    user.choose("Data", "Iris")
    answer(user, "Cancel")
    assert user.control("Data").currentText() == "points.csv"


def test_hidden_panels_let_the_last_file_go(user):
    user.do("data", "find", "explore")
    table = weakref.ref(user.frame.dataset.table)
    user.do("sample:iris", "finish")
    gc.collect()
    assert table() is None
    user.do("find")
    assert len(user.cells("Rows")) == 150


@pytest.mark.parametrize("seed", range(3))
def test_every_edit_leaves_each_name_on_its_magnet(drive, seed):
    def named():
        return dict(zip(map(tuple, user.current.centroids.tolist()), names(user), strict=True))

    chance, user = random.Random(seed), drive(k=6, init="random", seed=seed, animate=False)
    user.do("finish")
    for turn in range(40):
        for action in chance.choices(["back", "step", "finish"], k=chance.choice([0, 0, 1, 3])):
            user.action(action).trigger()
            user.settle()
        if user.current.kind == "place":
            user.do("iterate")
        legend = [
            replace(key, name=key.name or f"{turn}.{key.number}") for key in user.scene.legend
        ]
        user.window.live.rekey(user.frame, tuple(legend))
        user.settle()
        before, k, hand = named(), user.frame.run.k, user.window.hand
        place = chance.uniform(-4, 4), chance.uniform(-4, 4)
        match chance.choice(["add", "drag", "remove" if k > 3 else "add"]):
            case "add":
                hand.add(place)
            case "drag":
                hand.begin_drag(chance.randrange(k))(place)
            case "remove":
                hand.remove(chance.randrange(k))
        user.settle()
        stayed = {at: title for at, title in named().items() if at in before}
        assert len(stayed) >= k - 1
        assert stayed == {at: before[at] for at in stayed}


def test_names_stay_when_a_magnet_is_taken_from_the_start(user):
    name(user, 3, "Right")
    user.do("rewind", "step")
    user.window.hand.remove(0)
    user.settle()
    assert names(user) == ["", "Right"]


def test_reading_another_way_says_what_it_cost_and_is_saved_apart(user, tmp_path):
    name(user, 1, "Mine")
    user.do("save")
    name_file(user, tmp_path / "first.kmeans")
    user.window.opener.read_as(user.frame.plan.source, ReadOptions(encoding="cp1252"))
    user.settle()
    assert user.says("The names and colours belonged to the last points")
    assert user.window.saver.path is None
    user.do("undo")
    assert names(user) == ["Mine", "", ""]


def test_names_stay_with_their_magnets_at_steps_before_one_was_removed(user, tmp_path):
    name(user, 2, "Middle")
    name(user, 3, "Right")
    user.window.hand.remove(0)
    user.settle()
    assert names(user) == ["Middle", "Right"]
    user.do("back", "export:centroids")
    name_file(user, out := tmp_path / "centroids.csv")
    assert [row[1] for row in rows_of(out)[1:]] == ["Cluster 1", "Middle", "Right"]

    name(user, 2, "Centre")
    assert names(user) == ["", "Centre", "Right"]
    user.drag((20, 1), (19, 1))  # which takes the place of the removal
    assert names(user) == ["", "Centre", "Right"]


def test_cancelling_the_file_chooser_again_and_again_does_no_harm(user):
    for _ in range(8):
        user.do("open")
        showing(user, QFileDialog)[0].reject()
        user.activate()
        user.settle()
    assert not user.window.findChildren(QFileDialog)
    assert user.current.sizes == (2, 2, 2)


def test_a_file_does_not_inherit_the_poor_opening_start_but_does_a_chosen_one(drive, data):
    for clicks, start in ([], ("k-means++", 0)), (["Farthest first"], ("farthest", 2)):
        user = drive()
        for title in clicks:
            user.click(title)
        user.open(data)
        assert (user.frame.run.settings.init, user.frame.run.settings.seed) == start


def test_a_magnet_that_goes_between_the_press_and_the_drag_is_let_go(drive):
    user = drive(animate=False)
    user.do("sample:iris", "finish")
    user.window.hand.add((0, 0))
    user.settle()
    user.press(user.scene.magnets[3])
    user.do("back")
    user.move((1, 1))
    assert (user.frame.run.k, len(user.frame.plan.recipe.edits)) == (3, 1)


def test_a_fault_in_an_event_handler_is_reported_and_the_program_lives():
    code = """
import os
from PySide6.QtCore import QTimer
from kmeans_gui.cli import main
from kmeans_gui.ui import launch

def open_and_break(*arguments, opened=launch.open_window, **options):
    window = opened(*arguments, **options)
    from PySide6.QtWidgets import QMessageBox

    def look():
        print(window.findChild(QMessageBox).detailedText(), flush=True)
        os._exit(0)

    window._fit_side = lambda: 1 / 0
    QTimer.singleShot(0, lambda: window.resize(1111, 777))
    QTimer.singleShot(500, look)
    return window

launch.open_window = open_and_break
main([])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, "ZeroDivisionError" in done.stdout) == (0, True)


def test_pinning_a_blank_sheet_before_it_is_shown_does_no_harm(user):
    user.action("blank").trigger()
    user.do("pin")
    assert not showing(user, QMessageBox)
    assert [curve.costs for curve in user.frame.chart.curves] == [(), ()]
