"""The Spark back end beside pyspark.ml, on one SparkSession and one DataFrame; and driver memory.

python -m benchmarks.spark speed 10000000x10 10000000x50
python -m benchmarks.spark memory 1000000x10 10000000x10
"""

import argparse
import os
import resource
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as parquet
from pyspark.ml.clustering import KMeans as Theirs
from pyspark.ml.functions import array_to_vector
from pyspark.sql import functions as sql

from engine import KMeans
from engine.backends.spark.session import session

K, ITERATIONS = 10, 20
FILE_ROWS = 250_000


def blobs(spark, folder, rows, width):
    """Parquet files of overlapping blobs, on which neither side converges early."""
    random = np.random.default_rng(0)
    middles = random.normal(size=(3 * K, width)) * 2 / width**0.5
    folder.mkdir()
    for first in range(0, rows, FILE_ROWS):
        count = min(FILE_ROWS, rows - first)
        points = middles[random.integers(len(middles), size=count)]
        points += random.normal(size=points.shape)
        column = pa.FixedSizeListArray.from_arrays(points.ravel(), width)
        path = folder / f"{first:012}.parquet"
        parquet.write_table(pa.table({"x": column}), path, compression="none", use_dictionary=False)
    return spark.read.parquet(str(folder)).select(array_to_vector("x").alias("features"))


def ours(frame, **settings):
    """Seconds to load, to start, for an iteration and in all; and the model."""
    began = time.perf_counter()
    model = KMeans(K, **{"max_iterations": ITERATIONS, "seed": 0, **settings})
    steps = model.steps(frame)
    loaded = time.perf_counter()
    times = [(step.kind, time.perf_counter()) for step in steps]
    whole = time.perf_counter() - began
    placed = max(moment for kind, moment in times if kind == "place")
    assigned = [moment for kind, moment in times if kind == "assign"]
    iteration = statistics.median(b - a for a, b in pairwise(assigned))
    return loaded - began, placed - loaded, iteration, whole, model


def theirs(spark, frame):
    """Seconds for an iteration, which is one job, and in all; and the summary."""
    context, group = spark.sparkContext, os.urandom(8).hex()
    context.setJobGroup(group, "pyspark.ml")
    began = time.perf_counter()
    summary = Theirs(k=K, maxIter=ITERATIONS, tol=0, seed=0).fit(frame).summary
    whole = time.perf_counter() - began
    tracker = context._jsc.statusTracker()
    jobs = sorted(context.statusTracker().getJobIdsForGroup(group))
    stages = [tracker.getStageInfo(max(tracker.getJobInfo(job).stageIds())) for job in jobs]
    times = [each.submissionTime() / 1000 for each in stages if "collectAsMap" in each.name()]
    return statistics.median(b - a for a, b in pairwise(times[-summary.numIter :])), whole, summary


def speed(shapes):
    # pyspark.ml keeps the rows in Java's heap, so it gets room for all of them.
    heap = max(2, round(max(rows * (8 * width + 100) for rows, width in shapes) * 1.9 / 2**30))
    os.environ["PYSPARK_SUBMIT_ARGS"] = f"--driver-memory {heap}g pyspark-shell"
    spark = session()
    for rows, width in shapes:
        with tempfile.TemporaryDirectory() as folder:
            small = blobs(spark, Path(folder, "small"), 100_000, width)
            ours(small, max_iterations=2)
            Theirs(k=K, maxIter=3).fit(small)
            frame = blobs(spark, Path(folder, "large"), rows, width)
            load, start, iteration, whole, model = ours(frame)
            print(f"{rows:,} x {width}, k = {K}, {spark.sparkContext.defaultParallelism} cores")
            print(
                f"  ours:       iteration {iteration:5.2f} s, fit {whole:6.1f} s (load {load:.1f}, "
                f"start {start:.1f}), {model.iterations} iterations, cost {model.cost:.6g}",
                flush=True,
            )
            their_iteration, their_whole, summary = theirs(spark, frame)
            print(
                f"  pyspark.ml: iteration {their_iteration:5.2f} s, fit {their_whole:6.1f} s, "
                f"{summary.numIter} iterations, cost {summary.trainingCost:.6g}\n"
                f"  ratio:      iteration {their_iteration / iteration:5.1f} x, "
                f"fit {their_whole / whole:6.1f} x",
                flush=True,
            )


def memory(shapes):
    """Executors are processes of their own here, so that the driver is measured alone."""
    spark = session("local-cluster[2,1,1024]")
    java = psutil.Process(spark.sparkContext._gateway.proc.pid)
    runtime = spark.sparkContext._jvm.java.lang.Runtime.getRuntime()
    for rows, width in shapes:
        frame = spark.range(0, rows, 1, 8).select(*(sql.rand(at) for at in range(width)))
        for update in "mean", "median":
            heap = 0
            for step in KMeans(K, 2, update=update, init="random", seed=0).steps(frame):
                if step.stop:  # the cache is still held
                    runtime.gc()
                    heap = runtime.totalMemory() - runtime.freeMemory()
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                f"{rows:>11,} x {width} ({rows * width * 8 / 2**20:6,.0f} MB), {update:6}: "
                f"Python's peak so far {peak:.0f} MB, Java's live heap {heap / 2**20:.0f} MB, "
                f"Java in all {java.memory_info().rss / 2**20:.0f} MB",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "memory"])
    parser.add_argument("shapes", nargs="+", metavar="ROWSxCOLUMNS")
    args = parser.parse_args()
    shapes = [tuple(map(int, shape.split("x"))) for shape in args.shapes]
    {"speed": speed, "memory": memory}[args.part](shapes)


if __name__ == "__main__":
    main()
