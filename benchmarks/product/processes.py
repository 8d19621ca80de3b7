"""Whole processes: the launch of the window, and the command."""

import os
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path
from statistics import median

ORANGE = str(Path(__file__).with_name("orange.py"))
IRIS = str(files("kmeans_gui.assets") / "samples" / "iris.csv")
COMMAND = [sys.executable, "-m", "kmeans_gui"]
LAUNCH = """
import os
from kmeans_gui.cli import main
from kmeans_gui.ui import launch

def open_and_leave_once_drawn(*arguments, opened=launch.open_window, **options):
    window = opened(*arguments, **options)
    from PySide6.QtCore import QTimer

    def look():
        if not window.busy and window.windowHandle().isExposed():
            os._exit(0 if window.stage.canvas.shown else 1)

    QTimer(window, timeout=look, interval=1).start()
    return window

launch.open_window = open_and_leave_once_drawn
main([])
"""
SCRIPT = """
import sys, pandas
from sklearn.cluster import KMeans
model = KMeans(3, random_state=0).fit(pandas.read_csv(sys.argv[1]).select_dtypes("number"))
print(model.inertia_, model.cluster_centers_)
"""


def seconds(command, rounds=1, **environment):
    def once():
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
        return time.perf_counter() - began

    return min(once() for _ in range(rounds))


def launches(empty_cache, orange_python):
    """Ours with no compiled kernels, as after installing, and Orange's. They take turns."""
    commands = [[sys.executable, "-c", LAUNCH], *[[orange_python, ORANGE]] * bool(orange_python)]
    cache = {"NUMBA_CACHE_DIR": str(empty_cache)}
    rounds = [[seconds(command, **cache) for command in commands] for _ in range(15)]
    return [median(times) for times in zip(*rounds, strict=True)]


def orange(python, rows):
    """The seconds of an iteration."""
    printed = subprocess.run([python, ORANGE, str(rows)], check=True, capture_output=True)
    return float(printed.stdout)


def small_run():
    """Ours, and a pandas and scikit-learn script."""
    return seconds([*COMMAND, "run", IRIS], 5), seconds([sys.executable, "-c", SCRIPT, IRIS], 5)


def commands(path, folder, k):
    saved, run = str(folder / "work.kmeans"), [*COMMAND, "run", str(path), "-k", str(k)]
    labels = ["--labels", str(folder / "labels.csv")]
    return {
        "inspect": seconds([*COMMAND, "inspect", str(path)]),
        "run": seconds(run),
        "run --labels": seconds([*run, *labels]),
        "run --figure": seconds([*run, "--figure", str(folder / "figure.png")]),
        "run --save": seconds([*run, "--save", saved]),
        "predict": seconds([*COMMAND, "predict", saved, str(path), *labels]),
        "choose-k": seconds([*COMMAND, "choose-k", str(path), "--max-k", "12"]),
    }
