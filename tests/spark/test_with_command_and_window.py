"""`--backend spark`, in the command and in the window."""

import json
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from engine import KMeans
from kmeans_gui.cli import main

COUNT = 2_000
POINTS = np.random.default_rng(0).normal(size=(COUNT, 2)).round(3) + [[0, 0], [2, 1]] * (COUNT // 2)


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f'"=p, {row}",{x!r},{y!r}' for row, (x, y) in enumerate(POINTS.tolist())]
    (tmp_path / "data.csv").write_text("\n".join(["name,x,y", "gap,,1", *rows]))
    return "data.csv"


@pytest.fixture
def sampled(spark, monkeypatch):
    from kmeans_gui.data.spark import reading, scan

    monkeypatch.setattr(reading, "SAMPLE_ROWS", 301)
    monkeypatch.setattr(scan, "SPLIT_BYTES", 40_000)


def test_the_command_gives_what_it_gives_locally(sampled, data, tmp_path, capsys):
    results = []
    for name in "spark", "python":
        outputs = f"--labels {name}.csv --centroids at-{name}.csv --figure {name}.svg"
        settings = f"-k 3 --scale range --max-iterations 3 --backend {name} --json"
        assert main(["run", data, *settings.split(), *outputs.split()]) == 0
        results.append(json.loads(capsys.readouterr().out))
    ours, local = results
    for key in "costs", "centroids":
        assert np.array(ours[key]) == pytest.approx(np.array(local[key]), rel=1e-12)
    for key in "rows", "rows_used", "columns", "scale", "iterations", "stop", "sizes":
        assert ours[key] == local[key]

    parts = sorted((tmp_path / "spark.csv").iterdir())
    lines = [part.read_text().splitlines() for part in parts]
    assert len(parts) > 1
    wanted = (tmp_path / "python.csv").read_text().splitlines()
    assert [lines[0][0], *(line for own in lines for line in own[1:])] == wanted
    assert pl.read_csv("at-spark.csv")["points"].to_list() == local["sizes"]
    assert "a sample of 300 of the 2,000 points" in (tmp_path / "spark.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--backend spark --save work.kmeans", "a run on Spark cannot be saved"),
        ("--backend spark --labels out.xlsx", "Spark cannot write out.xlsx"),
        ("--backend spark --labels .", "a folder is never replaced"),
        ("--master local", "Add --backend spark"),
    ],
)
def test_what_spark_cannot_do_is_said_before_it_starts(data, capsys, flags, message):
    assert main(["run", data, *flags.split()]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("absent", ["PySpark", "Java"])
def test_one_message_says_what_to_install(data, tmp_path, absent):
    hide = "sys.modules['pyspark'] = None" if absent == "PySpark" else "pass"
    code = f"import sys; {hide}; from kmeans_gui.cli import main; sys.exit(main())"
    variables = os.environ | {"JAVA_HOME": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", code, "run", data, "--backend", "spark"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    said = [line for line in done.stderr.splitlines() if not line.endswith("...")]
    assert (done.returncode, len(said)) == (2, 1)
    assert "needs PySpark and Java 17" in said[0]


def test_the_window_steps_all_the_rows_and_outlives_spark(sampled, spark, data, drive, qtbot):
    start = [[-1.0, 0.0], [0.0, 0.0]]
    local = KMeans(init=start, backend="python")
    steps = list(local.steps(POINTS))
    window = drive(data, backend="spark", init=start)
    assert window.says("Showing a sample of 300 of the 2,000 points")
    window.do("step", "step", "step", "step")
    assert (window.current.sizes, len(window.scene.labels)) == (steps[3].sizes, 300)
    assert window.current.cost == pytest.approx(steps[3].cost)
    assert window.narration.startswith(f"{steps[3].changed} points changed sides")

    for action, words in {"save": "cannot be saved", "export:clusters": "only a sample"}.items():
        window.do(action)
        assert words in window.message()

    dataset = window.frame.dataset
    chosen = dataset.table.origins[dataset.kept[window.scene.labels == 1]]
    window.click_cell("Clusters", 1)
    window.do("cluster_rows", "finish")
    assert sum(window.current.sizes) == len(chosen)
    assert window.frame.dataset.table.origins.tolist() == chosen.tolist()
    window.do("undo", "deselect")

    window.drag(window.scene.magnets[0], (-1, 2))
    assert window.current.centroids[0] == pytest.approx([-1, 2], abs=0.05)
    spark.stop()
    moved = KMeans(init=window.current.centroids, max_iterations=0, backend="python")
    moved.fit(POINTS)
    assert window.current.cost == pytest.approx(moved.cost)

    reached = window.current.iteration
    window.do("finish")
    assert "Spark was lost" in window.narration
    assert window.current.iteration >= reached
    last = window.current
    window.do("back")
    assert "Spark was lost" not in window.narration
    assert window.current.kind != last.kind
