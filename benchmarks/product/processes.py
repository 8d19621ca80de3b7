"""Whole processes: the launch of the window, and the command."""

import json
import os
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

ORANGE = str(Path(__file__).with_name("orange.py"))
IRIS = str(files("kmeans_gui.assets") / "samples" / "iris.csv")
COMMAND = [sys.executable, "-m", "kmeans_gui"]
LAUNCH = """
import os, kmeans_gui.cli
window = kmeans_gui.show(block=False)
from PySide6.QtWidgets import QApplication
while window.busy or not window.windowHandle().isExposed():
    QApplication.processEvents()
QApplication.processEvents()
os._exit(0)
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


def launch(empty_cache):
    """With no compiled kernels, as after installing."""
    return seconds([sys.executable, "-c", LAUNCH], 5, NUMBA_CACHE_DIR=str(empty_cache))


def orange(python, sizes):
    """Its launch, and an iteration at each size."""
    shown = seconds([python, ORANGE], 3)
    printed = subprocess.run([python, ORANGE, *map(str, sizes)], check=True, capture_output=True)
    return shown, {int(size): taken for size, taken in json.loads(printed.stdout).items()}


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
