"""Starts Qt if nobody has, and opens a window."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from kmeans_gui.ui.display import WITHOUT_A_WINDOW, check_display
from kmeans_gui.ui.pauses import keep_pauses_short, no_pauses
from kmeans_gui.ui.quick_import import import_pyqtgraph

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from kmeans_gui.document.plan import Plan
    from kmeans_gui.ui.window import MainWindow

COMPILE_AHEAD_AFTER_MS = 2000

_open_windows: set[MainWindow] = set()


def open_window(plan: Plan, block: bool = True, animate: bool = True) -> MainWindow:
    keep_pauses_short()
    with no_pauses():
        _application()
        from PySide6.QtCore import QEventLoop

        from kmeans_gui.ui.overrides import guard_overrides

        guard_overrides()
        from kmeans_gui.ui.window import MainWindow

    window = MainWindow(plan, animate)
    _open_windows.add(window)  # it must outlive a caller who drops the result
    window.closed.connect(_open_windows.discard)
    window.show()
    if block:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        with _reporting_faults(window):
            loop.exec()
    return window


def run_program(make_plan: Callable[[], Plan]) -> None:
    with no_pauses():
        plan, application = make_plan(), _application()
        import_pyqtgraph()
        window = open_window(plan, block=False)
    from PySide6.QtCore import QTimer

    from kmeans_gui.document.compiling import compile_ahead

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler never runs in an idle Qt loop
    QTimer.singleShot(COMPILE_AHEAD_AFTER_MS, compile_ahead)
    with _reporting_faults(window):
        application.exec()


@contextmanager
def _reporting_faults(window: MainWindow) -> Iterator[None]:
    usual, sys.excepthook = sys.excepthook, lambda _kind, fault, _traceback: window.report(fault)
    try:
        yield
    finally:
        sys.excepthook = usual


def _application() -> QApplication:
    widgets = sys.modules.get("PySide6.QtWidgets")
    if widgets is None or widgets.QApplication.instance() is None:
        check_display()
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    if isinstance(running := QApplication.instance(), QApplication):
        return running

    def leave_if_fatal(kind: QtMsgType, _context: Any, _text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns
            names = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
            tried = ", ".join(f"{name}={os.environ[name]}" for name in names if name in os.environ)
            message = f"The display cannot be opened ({tried}). Check that it is running."
            print(f"kmeans-gui: {message}\n{WITHOUT_A_WINDOW}", file=sys.stderr, flush=True)
            os._exit(2)

    previous = qInstallMessageHandler(leave_if_fatal)
    application = QApplication(["kmeans-gui", "-style", "Fusion"])
    qInstallMessageHandler(previous)
    return application
