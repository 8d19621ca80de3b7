import threading

from PySide6.QtCore import QObject
from shiboken6 import delete

from kmeans_gui.ui.jobs import Lane


def test_a_job_that_outlives_its_part_of_the_window_is_dropped(qtbot):
    delivered, released = [], threading.Event()
    gone, kept = QObject(), QObject()
    for name, owner in (("gone", gone), ("kept", kept)):
        Lane(owner).submit(lambda _, name=name: released.wait() and name, delivered.append)
    delete(gone)
    released.set()
    qtbot.waitUntil(lambda: not any(each.name == "kmeans-job" for each in threading.enumerate()))
    qtbot.waitUntil(lambda: bool(delivered))
    assert delivered == ["kept"]
