from PySide6.QtWidgets import QWidget

from kmeans_gui.ui.work.errands import Errands


def test_no_errand_is_dropped_however_many_wait(qtbot):
    qtbot.addWidget(window := QWidget())
    errands, done = Errands(window), []
    for name in ("export", "save", "copy"):
        errands.run(name, "It failed", lambda _progress, name=name: name, done.append)
    errands.afterwards(lambda: done.append("close"))
    qtbot.waitUntil(lambda: "close" in done)
    assert done == ["export", "save", "copy", "close"]
