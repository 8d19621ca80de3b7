"""Checks that a window can open. Left to itself, Qt aborts and blames the wrong library."""

import ctypes
import os
import sys
from pathlib import Path

WITHOUT_A_WINDOW = "Or cluster without a window: kmeans-gui run FILE"
PACKAGES = (
    "libglib2.0-0 libgl1 libegl1 libfontconfig1 libxkbcommon0 libdbus-1-3 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)


def check_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM") or _usual_platform()
    try:
        from PySide6 import QtCore, QtWidgets  # noqa: F401 (loading it is the check)

        if platform == "xcb":
            plugins = QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath)
            for plugin in Path(plugins).glob("platforms/libqxcb.so"):
                ctypes.CDLL(str(plugin))
    except (ImportError, OSError) as fault:
        raise ValueError(
            f"The window needs a library that is missing ({fault}).\n"
            f"On Debian or Ubuntu, install them all with: sudo apt install {PACKAGES}\n"
            + WITHOUT_A_WINDOW
        ) from None


def _usual_platform() -> str | None:
    if sys.platform in ("win32", "darwin") or os.environ.get("WAYLAND_DISPLAY"):
        return None
    if not os.environ.get("DISPLAY"):
        raise ValueError(
            "There is no display to open the window on. Start it from a desktop, or over "
            f"ssh -X.\n{WITHOUT_A_WINDOW}"
        )
    return "xcb"
