import csv
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.saved.making import PENGUINS, command, refusal, result_of, rows_of

NAMES = [
    ["a<b & $c$", "_y"],
    ["cluster", "points"],
    ["=x", "-y z"],
    ["2019", "2020"],
    ["a;b;c", 'say "x", y'],
    ["id", "身長"],
]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "in.csv").write_text("x,y\n0,0\n0,2\n10,0\n10,4\n")
    return tmp_path / "in.csv"


def test_the_tables_hold_the_runs_numbers(data, tmp_path):
    (tmp_path / "start.csv").write_text("x,y\n0,0\n10,0\n")
    out = {name: tmp_path / f"{name}.csv" for name in ("labels", "centroids", "costs")}
    flags = [each for name, path in out.items() for each in (f"--{name}", path)]
    result_of(data, "--init", tmp_path / "start.csv", "--scale", "none", *flags)
    assert out["labels"].read_text() == "x,y,cluster\n0,0,1\n0,2,1\n10,0,2\n10,4,2\n"
    assert out["centroids"].read_text() == "cluster,points,x,y\n1,2,0,1\n2,2,10,2\n"
    assert out["costs"].read_text() == "iteration,cost\n0,20\n1,10\n"


@pytest.mark.parametrize(
    ("scale", "suffix"),
    [("standard", ".csv"), ("range", ".xlsx"), ("none", ".parquet"), ("none", ".tsv")],
)
def test_exported_centroids_work_as_a_start(tmp_path, scale, suffix):
    data, out = tmp_path / "in.csv", tmp_path / f"centroids{suffix}"
    points = np.random.default_rng(0).normal(size=(12, 2)) * [1, 1000]
    for k, names in enumerate(NAMES, 1):
        with data.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([names, *points.tolist()])
        flags = "--scale", scale, "--header", 1, "--separator", ",", "--columns", "all"
        first = result_of(data, "-k", k, "--centroids", out, *flags)
        again = result_of(data, "--init", out, "--max-iterations", 0, *flags)
        assert again["sizes"] == first["sizes"], names
        np.testing.assert_allclose(again["centroids"], first["centroids"], rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("flag", ["--labels", "--centroids", "--costs", "--figure", "--save"])
def test_an_output_that_is_an_input_is_refused(data, tmp_path, flag):
    before, link = data.read_text(), tmp_path / "link.csv"
    link.symlink_to(data)
    assert "also an input" in refusal("run", data, flag, link)
    assert "also an input" in refusal("run", PENGUINS, "--init", data, flag, data)
    assert data.read_text() == before


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--labels", "nowhere/out.csv"], "there is no folder"),
        (["--labels", "out.doc"], "names no table format"),
        (["--figure", "out.doc"], "out.doc"),
        (["--save", "."], "is a folder"),
        (["--save", ""], "is empty"),
        (["--labels", "out.csv", "--costs", "./out.csv"], "Two outputs"),
    ],
)
def test_a_bad_output_is_caught_before_the_data_is_read(tmp_path, monkeypatch, flags, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal("run", "missing.csv", *flags)
    assert not list(tmp_path.iterdir())


def test_figures_are_drawn_in_each_format_asked_for(data, tmp_path):
    png, svg = tmp_path / "run.png", tmp_path / "run.svg"
    assert command("run", data, "-k", 2, "--figure", png, "--figure", svg)[0] == 0
    assert Image.open(png).width >= 1600
    assert "</text>" in svg.read_text(encoding="utf-8")


KILLED = """
import os, sys
from kmeans_gui.writing import atomic
with atomic(sys.argv[1]) as file:
    file.write(b"half of it")
    file.flush()
    os._exit(9)
"""


def test_a_kill_in_mid_write_leaves_the_earlier_file_whole(data):
    before = data.read_text()
    assert subprocess.run([sys.executable, "-c", KILLED, data]).returncode == 9
    assert data.read_text() == before


FULL_DISK = """
import resource, sys
from kmeans_gui.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
for flag, name in zip(sys.argv[2::2], sys.argv[3::2]):
    print(main(["run", sys.argv[1], flag, name]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_earlier_files_whole(tmp_path):
    flags = {
        "a.csv": "--labels",
        "a.xlsx": "--labels",
        "a.parquet": "--labels",
        "a.kmeans": "--save",
    }
    arguments = [sys.executable, "-B", "-c", FULL_DISK, PENGUINS]
    for name, flag in flags.items():
        (tmp_path / name).write_text("earlier")
        arguments += [flag, name]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["2"] * 4, done.stderr
    assert done.stderr.count("Nothing was changed") == 4 and "Traceback" not in done.stderr
    assert [rows_of(each) for each in tmp_path.iterdir()] == [[["earlier"]]] * 4
