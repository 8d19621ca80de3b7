import gc
import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMenu,
    QMessageBox,
)

import kmeans_gui
from kmeans_gui.document.sources import FileSource
from tests import oracle
from tests.driver import LEFT, NO_KEYS

PEOPLE = "name,age,income\nA,20,50000\nB,21,52000\nC,22,51000\nD,60,50100\nE,61,52100\nF,62,51100\n"


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(PEOPLE)
    return path


@pytest.fixture
def slow_file(people, monkeypatch):
    """A file whose reading goes on until it is cancelled. The event is set when it has been."""
    stopped = threading.Event()

    def read(source, progress):
        try:
            while True:
                progress("Reading", 0.5)
                stopped.wait(0.002)
        finally:
            stopped.set()

    monkeypatch.setattr(FileSource, "read", read)
    return people, stopped


def test_open_asks_for_a_file_and_remembers_it(drive, people):
    user = drive(k=2)
    user.click("Open")
    dialog = user.window.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(people))
    dialog.accept()
    user.settle()
    assert user.says("6 points · 2 of 3 columns · standardised")

    later = drive()
    (recent,) = [each for each in later.window.findChildren(QMenu) if each.title() == "Open Recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    later.settle()
    assert later.frame.dataset.columns == ("age", "income")


def test_a_dropped_file_opens(drive, people):
    user, content = drive(), QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(people))])
    at, copy = QPointF(user.window.rect().center()), Qt.DropAction.CopyAction
    handle = user.window.windowHandle()
    QApplication.sendEvent(handle, QDragEnterEvent(at, copy, content, LEFT, NO_KEYS))
    QApplication.sendEvent(handle, QDropEvent(at, copy, content, LEFT, NO_KEYS))
    user.settle()
    assert user.control("Data").currentText() == "people.csv"


def test_cells_from_a_spreadsheet_can_be_pasted(drive):
    user = drive(k=2)
    QGuiApplication.clipboard().setText(PEOPLE.replace(",", "\t"))
    user.key(Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.do("finish", "refine")
    assert user.current.cost == pytest.approx(5.9876, abs=1e-4)
    assert sorted(user.current.centroids[:, 0]) == pytest.approx([21, 61])


def test_reload_reads_the_file_again_under_the_same_settings(drive, people):
    user = drive(people, k=2, scale="range")
    people.write_text(PEOPLE + "G,63,50000\n")
    user.do("reload")
    assert user.says("7 points · 2 of 3 columns · scaled to 0–1")


@pytest.mark.parametrize("content", [b"", b"just\nwords\nhere\n", bytes(range(256)), None])
def test_a_bad_file_gets_a_message_and_the_work_stays(drive, tmp_path, content):
    path = tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    user = drive()
    user.do("iterate", "step")
    before = user.current.centroids
    user.open(path)
    assert user.message().startswith("bad.csv cannot be opened")
    assert np.array_equal(user.current.centroids, before)
    assert user.control("Data").currentText() == "Five blobs"
    user.do("step")
    assert user.heading == "Iteration 1 · Assign"


def test_a_bad_file_at_launch_gets_a_message_over_the_sample(drive, tmp_path):
    (tmp_path / "empty.csv").touch()
    user = drive(tmp_path / "empty.csv")
    assert "empty" in user.message()
    assert user.heading == "Ready"


def test_a_file_that_failed_can_be_read_another_way(drive, tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("just\nwords\nhere\n")
    user = drive()
    user.open(path)
    box = user.window.findChild(QMessageBox)
    next(each for each in box.buttons() if "Another Way" in each.text()).click()
    path.write_text("1,5\n2,5\n7,5\n")
    user.control("Decimal mark").setCurrentText("comma")
    next(each for each in user.window.findChildren(QDialog) if each.isVisible()).accept()
    user.settle()
    assert user.frame.dataset.points.ravel().tolist() == [1.5, 2.5, 7.5]


def test_loading_shows_progress_and_can_be_cancelled(drive, qtbot, slow_file):
    path, stopped = slow_file
    user = drive()
    user.do("iterate")
    user.window.opener.open_path(path)
    qtbot.waitUntil(lambda: user.says("Reading…"))
    assert user.control("Progress").value() == 50
    user.click("Cancel")
    assert stopped.is_set()
    assert user.heading == "Iteration 0 · Assign"
    assert user.control("Data").currentText() == "Five blobs"


def test_opening_something_else_or_closing_stops_the_work_in_hand(drive, qtbot, slow_file):
    path, stopped = slow_file
    user = drive()
    for leave in (lambda: user.do("sample:rings"), user.window.close):
        stopped.clear()
        user.window.opener.open_path(path)
        qtbot.waitUntil(lambda: user.says("Reading…"))
        leave()
        qtbot.waitUntil(stopped.is_set)
        assert user.frame.plan.source.title == "Rings"


def test_a_fault_of_the_programs_own_is_shown_and_the_work_survives(drive, people, monkeypatch):
    monkeypatch.setattr(FileSource, "read", lambda *_: 1 / 0)
    user = drive()
    user.do("finish")
    user.open(people)
    assert "ZeroDivisionError" in user.window.findChild(QMessageBox).detailedText()
    assert "unexpected" in user.message()
    assert user.current.stop == "converged"


def test_show_takes_a_data_frame_and_leaves_it_alone(drive):
    frame = pd.DataFrame(oracle.blobs(30, 3), columns=["p", "q", "r"])
    copy = frame.copy()
    user = drive(frame, columns=["r", "p"], scale="standard", k=1)
    user.do("finish")
    assert user.current.centroids[0] == pytest.approx(frame[["r", "p"]].mean().to_numpy())
    assert frame.equals(copy)


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ("nowhere.csv", {}, "no file"),
        ([[1]], {"metric": "near"}, "near"),
        ([[1]], {"k": 0}, "k is"),
    ],
)
def test_show_refuses_bad_arguments_before_it_opens(data, settings, words):
    with pytest.raises(ValueError, match=words):
        kmeans_gui.show(data, block=False, **settings)


def test_show_blocks_until_the_window_is_closed(qapp):
    was_open = []

    def close():
        gc.collect()
        for each in qapp.topLevelWidgets():
            if isinstance(each, QMainWindow) and each.isVisible():
                was_open.append(each.close())

    QTimer.singleShot(0, close)
    window = kmeans_gui.show([[1], [2], [9]])
    assert was_open == [True]
    assert not window.isVisible()
