"""The program as a stranger meets it: from a wheel, and on a machine that lacks things."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
USE_EVERYTHING = """
import sys, engine, kmeans_gui, kmeans_gui.assets
from PySide6.QtGui import QAction, QFontDatabase
from PySide6.QtWidgets import QApplication

window = kmeans_gui.show(block=False, animate=False)
for name in ("lesson:01-how-it-works", "sample:iris", "finish"):
    window.findChild(QAction, name).trigger()
    while window.busy:
        QApplication.processEvents()
print(window.current.stop, sum(window.current.sizes), not window.windowIcon().pixmap(16).isNull())
print(all(sys.argv[1] in each.__file__ for each in (engine, kmeans_gui, kmeans_gui.assets)))
print("numba" in sys.modules)
"""


def python(*arguments, cwd=None, without=(), **environment):
    kept = {name: value for name, value in os.environ.items() if name not in without}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=kept | environment, capture_output=True, text=True)


def test_the_wheel_holds_all_that_the_window_needs(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("engine", "kmeans_gui", "assets"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    python("-c", "from setuptools.build_meta import build_wheel; build_wheel('..')", cwd=source)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(site)
    shutil.rmtree(source)

    done = python("-c", USE_EVERYTHING, site, cwd=site)
    assert done.stdout.split() == ["converged", "150", "True", "True", "False"], done.stderr


@LINUX
@pytest.mark.parametrize(
    ("environment", "words"),
    [({}, "no display"), ({"QT_QPA_PLATFORM": "absent"}, "cannot be opened")],
)
def test_without_a_display_it_says_what_to_do(environment, words):
    displays = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    done = python("-m", "kmeans_gui", without=displays, **environment)
    assert done.returncode == 2
    assert words in done.stderr and "kmeans-gui run" in done.stderr


@LINUX
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_broken_system_library_is_named_with_what_to_install(tmp_path, library):
    (tmp_path / library).touch()
    done = python("-m", "kmeans_gui", LD_LIBRARY_PATH=str(tmp_path), QT_QPA_PLATFORM="xcb")
    assert done.returncode == 2
    assert library in done.stderr and "apt install" in done.stderr
