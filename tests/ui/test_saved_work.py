import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton

from kmeans_gui.document.saved import file as saved_file
from kmeans_gui.document.saved.file import read_saved
from kmeans_gui.document.sources import SavedSource
from kmeans_gui.ui.work import recovery
from tests.saved.making import (
    MIDWAY,
    SHOPS,
    ZOOM,
    but_for_its_data,
    result_of,
    rich_plan,
    rows_of,
    save,
)

POINTS = "x,y\n0,0\n0,2\n10,0\n10,4\n"
START = [[0, 0], [10, 0]]
PATIENCE_MS = 30_000


@pytest.fixture(autouse=True)
def prompt_recovery(monkeypatch):
    monkeypatch.setattr(recovery, "KEEP_AFTER_MS", 0)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "points.csv").write_text(POINTS)
    return tmp_path / "points.csv"


@pytest.fixture
def edited(drive, data):
    """A window with a magnet dragged, so with unsaved work."""
    user = drive(data, init=START, scale="none")
    user.do("finish")
    user.drag((0, 1), (2, 2), (3, 3))
    assert user.frame.plan.recipe.edits
    return user


def showing(user, kind):
    return [each for each in user.window.findChildren(kind) if each.isVisible()]


def wait(user, test):
    user.qtbot.waitUntil(lambda: bool(test()), timeout=PATIENCE_MS)


def answer(user, title, kind=QMessageBox):
    """Presses a button of the dialog on screen, and returns what a message box said."""
    wait(user, lambda: showing(user, kind))
    (box,) = showing(user, kind)
    text = box.text() if kind is QMessageBox else ""
    (button,) = [each for each in box.findChildren(QPushButton) if each.text() == title]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    user.settle()
    return text


def name_file(user, path):
    (chooser,) = showing(user, QFileDialog)
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    user.settle()


def copies():
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return list(Path(home).glob("kmeans-magnets/recovery/*/choices.json"))


def has_looked_for_copies(user):
    user.window._recovery._disk.submit(int).result()
    user.settle()
    return True


def test_a_subset_keeps_its_row_numbers_and_is_saved_with_them(drive, data):
    def numbers(user):
        user.do("find")
        return [cells[0] for cells in user.cells("Rows")]

    user, path = drive(data, init=START, scale="none"), data.with_name("part.kmeans")
    user.do("finish")
    user.click_cell("Clusters", 1)
    user.do("cluster_rows", "save")
    name_file(user, path)
    assert numbers(user) == numbers(drive(path)) == ["3", "4"]


def test_saved_work_reopens_at_its_step_and_zoom_with_its_source_gone(edited, drive, data):
    edited.do("step")
    edited.canvas.zoom(2)
    step, zoom, path = edited.current, edited.canvas.zoomed_to, data.with_name("work.kmeans")
    data.unlink()
    edited.do("save")
    name_file(edited, path.with_suffix(""))
    edited.do("finish")
    assert result_of(path)["centroids"] == edited.current.centroids.tolist()
    assert edited.window.close()

    user = drive(path)
    assert user.window.windowTitle().startswith(f"work.kmeans ({data.name})")
    assert (user.current.kind, user.current.iteration) == ("move", step.iteration)
    assert np.array_equal(user.current.centroids, step.centroids)
    wait(user, lambda: user.canvas.zoomed_to)
    assert user.canvas.zoomed_to == pytest.approx(zoom, abs=0.05)
    assert user.window.preferences.recent[0] == path


def test_a_dropped_saved_file_opens_whole_and_a_damaged_one_changes_nothing(drive, tmp_path):
    def drop():
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        user.window.opener.open_mime(content)
        user.settle()

    user, path = drive(), save(rich_plan(), tmp_path / "work.kmeans", zoom=ZOOM)
    drop()
    assert but_for_its_data(user.frame.plan) == but_for_its_data(rich_plan())
    assert user.frame.moment == MIDWAY
    path.write_bytes(b"PK")
    drop()
    assert "work.kmeans is damaged" in answer(user, "OK")
    assert user.frame.moment == MIDWAY


def test_clicking_through_is_not_work(drive):
    user = drive(k=2)
    user.do("step", "finish", "refine", "sample:moons", "finish")
    assert user.window.close() and not copies()


def test_closing_asks_and_can_be_called_off_or_can_save(edited, tmp_path):
    assert not edited.window.close()
    assert "edits by hand will be lost" in answer(edited, "Cancel")
    assert not edited.window.close()
    answer(edited, "Save…")
    name_file(edited, tmp_path / "points.csv")
    assert "also an input" in answer(edited, "OK")
    assert edited.window.isVisible()
    edited.window.close()
    answer(edited, "Save…")
    name_file(edited, tmp_path / "work.kmeans")
    assert not edited.window.isVisible()
    assert read_saved(tmp_path / "work.kmeans").recipe == edited.frame.plan.recipe
    wait(edited, lambda: not copies())


def test_opening_other_data_asks_and_save_never_goes_to_the_last_datas_file(edited, tmp_path):
    path = tmp_path / "work.kmeans"
    edited.do("save")
    name_file(edited, path)
    edited.drag((3, 3), (2, 2), (1, 3))
    edited.do("sample:moons")
    answer(edited, "Save")
    assert edited.frame.plan.source.title == "Moons"
    assert read_saved(path).recipe.edits[-1].position == pytest.approx((1, 3), abs=0.05)
    edited.do("save")
    assert showing(edited, QFileDialog)


def test_a_lesson_keeps_the_users_work_safe(drive, tmp_path):
    user = drive()
    QGuiApplication.clipboard().setText(SHOPS)
    user.do("paste")
    user.open(min((Path(__file__).parents[2] / "assets" / "lessons").iterdir()))
    assert user.window.guide.lesson
    wait(user, copies)
    user.window.close()
    assert "pasted cells" in answer(user, "Save…")
    name_file(user, tmp_path / "work.kmeans")
    assert read_saved(tmp_path / "work.kmeans").source.table.rows == 9


def test_a_slow_save_shows_progress_and_closing_waits_for_it(edited, tmp_path, monkeypatch):
    def slowly(plan, path, progress):
        while not go_on.wait(0.01):
            progress("Saving the numbers", 0.5)
        write(plan, path, progress)

    go_on, write, path = threading.Event(), saved_file.write_saved, tmp_path / "work.kmeans"
    monkeypatch.setattr(saved_file, "write_saved", slowly)
    monkeypatch.setattr(edited, "settle", lambda: None)
    edited.do("save")
    name_file(edited, path)
    wait(edited, lambda: edited.says("Saving the numbers"))
    answer(edited, "Cancel", QDialog)
    wait(edited, lambda: not edited.window.busy)
    assert edited.window.saver.unsaved and not path.exists()
    edited.do("save")
    name_file(edited, path)
    assert not edited.window.close()
    go_on.set()
    wait(edited, lambda: not edited.window.isVisible())
    assert read_saved(path).recipe.edits


CRASH = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication
import kmeans_gui
from kmeans_gui.document.sources import PastedSource

QStandardPaths.writableLocation = lambda _location: sys.argv[1]
window = kmeans_gui.show(block=False, k=2)
window.opener.open(PastedSource(sys.argv[2]))
watch = QTimer(interval=20)
watch.timeout.connect(lambda: any(Path(sys.argv[1]).rglob("choices.json")) and os._exit(9))
watch.start()
QApplication.exec()
"""


def test_work_is_offered_back_after_a_crash(drive):
    home = os.environ["XDG_DATA_HOME"]
    assert subprocess.run([sys.executable, "-c", CRASH, home, POINTS], timeout=120).returncode == 9
    user = drive()
    assert "Restore your work on Pasted cells?" in answer(user, "Restore")
    assert user.frame.dataset.points.tolist() == [[0, 0], [0, 2], [10, 0], [10, 4]]
    assert user.frame.run.k == 2 and len(copies()) == 1
    user.window.close()
    answer(user, "Discard")
    wait(user, lambda: not copies())


def test_an_open_windows_copy_is_its_own_until_it_has_gone(edited, drive, data):
    step = edited.current
    wait(edited, copies)
    second = drive()
    assert has_looked_for_copies(second) and not showing(second, QMessageBox)
    second.window.close()
    data.unlink()
    edited.window.shut()
    edited.window._recovery._disk.shutdown()

    third = drive()
    answer(third, "Not Now")
    fourth = drive()
    answer(fourth, "Restore")
    assert np.array_equal(fourth.current.centroids, step.centroids)


def test_a_restore_that_fails_to_show_keeps_the_copy(edited, drive, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    wait(edited, copies)
    edited.window.shut()
    edited.window._recovery._disk.shutdown()
    user = drive()
    monkeypatch.setattr(SavedSource, "read", exhausted)
    answer(user, "Restore")
    assert "too little memory" in answer(user, "OK")
    assert user.window.close()
    user.window._recovery._disk.shutdown()
    assert len(copies()) == 1


def test_a_home_that_cannot_be_written_costs_only_a_notice(drive, tmp_path):
    Path(os.environ["XDG_DATA_HOME"], "kmeans-magnets").mkdir(exist_ok=True)
    Path(os.environ["XDG_DATA_HOME"], "kmeans-magnets", "recovery").touch()
    user = drive()
    notices = []
    user.window._errands.notified.connect(notices.append)
    user.do("blank")
    user.drag((0, 0), (1, 1), (2, 0))
    wait(user, lambda: notices)
    assert notices[0].startswith("Save your work: no copy can be kept")
    user.window.close()
    assert "painted points" in answer(user, "Save…")
    name_file(user, tmp_path / "work.kmeans")
    assert read_saved(tmp_path / "work.kmeans").source.table.rows == len(user.frame.dataset.kept)


def test_tables_script_and_new_rows_come_from_the_run_on_screen(drive, data, tmp_path):
    def exported(name):
        user.do(f"export:{name}")
        name_file(user, tmp_path / name)
        return (tmp_path / f"{name}.csv").read_text()

    user = drive(data, init=START, scale="none")
    assert not user.action("export:clusters").isEnabled()
    user.do("step", "step")
    assert exported("costs") == "iteration,cost\n0,20\n"
    assert user.says("the run has not finished")
    user.do("finish")
    assert exported("clusters") == "x,y,cluster\n0,0,1\n0,2,1\n10,0,2\n10,4,2\n"
    assert exported("centroids") == "cluster,points,x,y\n1,2,0,1\n2,2,10,2\n"

    user.do("copy_python")
    exec(QGuiApplication.clipboard().text(), names := {})
    assert names["centroids"].tolist() == [[0, 1], [10, 2]]

    new = tmp_path / "new.csv"
    new.write_text("y,z\n1,2\n")
    user.do("predict")
    name_file(user, new)
    assert 'has no column "x"' in answer(user, "OK")
    new.write_text("y,x\n1,9\n2,1\n3,8\n")
    user.do("predict")
    name_file(user, new)
    assert user.cells("New rows in each cluster") == [
        *(["Cluster 1", "1", "33.3%"], ["Cluster 2", "2", "66.7%"])
    ]
    answer(user, "Export…", QDialog)
    name_file(user, tmp_path / "out.csv")
    assert [row[-1] for row in rows_of(tmp_path / "out.csv")] == ["cluster", "2", "1", "2"]
