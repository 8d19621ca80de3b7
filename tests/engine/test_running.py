"""The engine among threads and signals, and on machines unlike this one."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Timer

import numba
import numpy as np
import pytest

from engine import KMeans
from tests.engine import oracle

ROOT = Path(__file__).parents[2]
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def result(rows, k=6, update="mean"):
    model = KMeans(k, 6, update=update, seed=0, backend="fast")
    model.fit(rows)
    return model.costs, np.asarray(model.centroids).tobytes(), np.asarray(model.labels).tobytes()


def printed(code, *options, folder=ROOT, **environment):
    command = [sys.executable, *options, "-c", code]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.parametrize("update", ["mean", "median"])
@pytest.mark.parametrize("width", [2, 9])
def test_a_seed_gives_the_same_bits_on_any_number_of_threads(monkeypatch, width, update):
    rows = oracle.awkward("blobs", 400_000 // width, width)
    results = []
    for threads in (1, 2, 5):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append((result(rows, update=update), result(SQUARE, k=2)))
    assert results[0] == results[1] == results[2]


def test_fits_on_several_threads_leave_each_other_alone():
    tables = [oracle.awkward("blobs", 400_000 // width, width) for width in (2, 9, 3, 13)]
    alone = list(map(result, tables))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(result, tables * 4)) == alone * 4


@pytest.mark.parametrize("width", [3, 9])
def test_ctrl_c_stops_a_long_fit_and_spoils_nothing(width):
    rows = np.random.default_rng(0).random((300_000, width))
    before = result(rows)
    model = KMeans(3000, init="random", refine=True, backend="fast")  # minutes of work
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
            model.fit(rows)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert model.centroids is None
    assert result(rows) == before


def test_lists_of_any_length_need_only_the_standard_library():
    code = """
from engine import KMeans
print(KMeans(init=[0, 1]).fit([0, 2, 10, 12] * 1000)[1])
try:
    KMeans(k=1, backend="fast").fit([0])
except ValueError as error:
    print(error)
"""
    assert printed(code, "-S", "-E").splitlines() == [
        "[[1.0], [11.0]]",
        "The fast back end needs numpy. Install it first.",
    ]


def test_a_small_demonstration_loads_no_compiler():
    code = "import sys, engine; engine.KMeans().fit(range(500)); print('numba' in sys.modules)"
    assert printed(code) == "False"
    assert printed(code.replace("KMeans()", "KMeans(5, refine=True)")) == "True"


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=lambda *_: ["__pycache__"])
    # A file in a folder's place stops an administrator too, which permissions do not.
    wall = tmp_path / "engine" / "backends" / "fast" / "__pycache__"
    wall.touch()
    homes = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(wall / "cache"))
    code = """
import engine
print(engine.__file__)
print(engine.KMeans(init=[0, 1], backend="fast").fit([0, 2, 10, 12])[1])
"""
    source, centroids = printed(code, folder=tmp_path, **homes).splitlines()
    assert Path(source).is_relative_to(tmp_path)
    assert centroids == "[[1.0], [11.0]]"
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_second_process_compiles_nothing():
    code = """
from numba.core import event
from engine.backends.fast.warm import warm_up
from engine.settings import Settings

with event.install_recorder("numba:compile") as recorder:
    for settings in Settings(), Settings(metric="manhattan", update="median"):
        for width in 2, 8:
            warm_up(settings.objective, width)
print({each.data["dispatcher"].__name__ for _, each in recorder.buffer})
"""
    printed(code)
    assert printed(code) == "set()"


def test_a_failed_write_to_the_cache_never_brings_old_code_back(tmp_path):
    def answer(added, before=""):
        source = f"@kernel\ndef add(x):\n    return x + {added}"
        (tmp_path / "toy.py").write_text(f"from engine.backends.fast.jit import kernel\n{source}")
        code = f"import toy\n{before}\nprint(toy.add(1))"
        return printed(code, "-B", PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR=str(tmp_path))

    full_disk = """
import os
def replace(source, target, usual=os.replace):
    if target.endswith(".nbc"):
        raise OSError("no space left")
    usual(source, target)
os.replace = replace
"""
    assert [answer(1), answer(100, full_disk), answer(100)] == ["2", "101", "101"]
    assert len(list(tmp_path.rglob("toy.*.nbc"))) == 1


def test_the_window_compiles_nothing_on_a_helper_thread(tmp_path):
    (tmp_path / "toy.py").write_text("""
import threading
from engine.backends.fast.jit import kernel
from engine.backends.fast.threads import in_chunks

add, has_begun = kernel(lambda x: x + 1), threading.Event()

def part(start, _stop):
    return (has_begun.set(), add(1)) if start else has_begun.wait(30)

def warm_up():
    in_chunks(part, 2, 1)
""")
    code = """
from engine.backends.fast.threads import in_chunks
from kmeans_gui.document.compiling import Kernels, is_compiled
in_chunks(max, 2, 1)
print(is_compiled(Kernels(module="toy")))
"""
    assert printed(code, PYTHONPATH=str(tmp_path), NUMBA_NUM_THREADS="2") == "False"


def test_the_screen_is_right_with_the_narrowest_registers():
    code = """
from engine import KMeans
from engine.backends.fast.vectors import REGISTER_BYTES
from tests.engine import oracle
rows = oracle.awkward("outliers", 1001, 13)
oracle.check_steps(rows, KMeans(11, 4, seed=0, backend="fast").steps(rows))
print(REGISTER_BYTES)
"""
    assert printed(code, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == "16"
