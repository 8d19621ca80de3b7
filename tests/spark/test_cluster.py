"""Whole programs with a Spark of their own. They take minutes, so they run on request."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(
    os.environ.get("KMEANS_SPARK_TESTS") != "all", reason="KMEANS_SPARK_TESTS=all runs these"
)

KILLING = """
import threading
import numpy as np, psutil
from engine import KMeans
from engine.backends.spark.session import session

spark = session("local-cluster[2,1,1024]")
frame = spark.range(0, 400_000, 1, 6).selectExpr(*(f"randn({seed})" for seed in range(6)))

def executors():
    java = psutil.Process(spark.sparkContext._gateway.proc.pid)
    return [each for each in java.children() if each.name() == "java"]

def run(kills):
    model = KMeans(5, 8, seed=1)
    for step in model.steps(frame):
        if kills and (step.kind, step.iteration) == ("move", 3):
            threading.Timer(0.02, executors()[0].kill).start()  # inside the next job
    return model

before = executors()
calm, disturbed = run(kills=False), run(kills=True)
assert len(before) == 2 and not before[0].is_running()
assert disturbed.costs == calm.costs and (disturbed.centroids == calm.centroids).all()

local, rows = KMeans(5, 8, seed=1), np.array(disturbed.labels.toArrow())
local.fit(rows[:, :-1])
assert np.allclose(local.costs, calm.costs, rtol=1e-12) and (local.labels == rows[:, -1]).all()
print(spark.sparkContext.parallelize([0]).map(lambda _: __import__("engine").__file__).collect())
"""


def python(*arguments, folder):
    """Its temporary files go to the folder in which it runs."""
    variables = os.environ | {"TMPDIR": str(folder), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_killed_executor_changes_no_bit(needs_spark, tmp_path):
    python("-c", KILLING, folder=tmp_path)


def test_the_embedded_spark_is_quiet_and_leaves_no_files(needs_spark, tmp_path):
    (tmp_path / "data.csv").write_text("x,y\n0,0\n0,1\n9,0\n9,2\n")
    flags = ["--backend", "spark", "-k", "2", "--labels", "out.csv"]
    done = python("-m", "kmeans_gui", "run", "data.csv", *flags, folder=tmp_path)
    left = sorted(each.relative_to(tmp_path).as_posix() for each in tmp_path.rglob("*"))
    assert left == ["data.csv", "out.csv", "out.csv/part-00000.csv"]
    assert len([line for line in done.stderr.splitlines() if not line.endswith("...")]) == 1
