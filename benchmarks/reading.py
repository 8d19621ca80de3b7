"""Time, memory and stalls from a file's path to points ready to cluster, beside pandas and polars.

python -m benchmarks.reading [clean] [small] [growth] [kinds]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from benchmarks.timing import seconds
from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.read import read_table

ROWS, COLUMNS = 1_000_000, 10
SCRIPT = """
import sys, pandas, sklearn.cluster
print(sklearn.cluster.KMeans(3, random_state=0).fit(pandas.read_csv(sys.argv[1])).inertia_)
"""


def ours(path):
    return prepare(read_table(path)).points


def readers():
    """Imported here, so that the peers weigh nothing in the processes whose memory is measured."""
    import pandas as pd

    def one_thread(path):
        # pandas reads a path on several threads from 3.1 on, but an open file on one.
        with path.open("rb") as file:
            return pd.read_csv(file)

    schema = numbers(1).schema
    return {
        "K-Means Magnets, to points": ours,
        "pandas.read_csv": pd.read_csv,
        "pandas.read_csv, one thread": one_thread,
        "polars.read_csv, types given": lambda p: pl.read_csv(p, schema=schema, quote_char=None),
    }


def numbers(rows, columns=COLUMNS):
    return pl.DataFrame(np.random.default_rng(0).normal(0, 10, (rows, columns)).round(4))


def measure(path):
    """In a process of its own: a first read's time, its peak memory, and its longest stall."""
    process = psutil.Process()
    before = peak = process.memory_info().rss
    stall = 0
    with ThreadPoolExecutor(1) as pool:
        start = last = time.perf_counter()
        reading = pool.submit(lambda: prepare(read_table(path)))
        while not reading.done():
            time.sleep(0.002)
            stall = max(stall, time.perf_counter() - last)
            peak = max(peak, process.memory_info().rss)
            last = time.perf_counter()
    figures = [last - start, (peak - before) / 1e6, peak / 1e6, stall * 1e3]
    print(json.dumps([figures, reading.result().points.shape]))


def report(label, path, repeats):
    command = [sys.executable, "-m", __spec__.name, "--measure", str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    took, added, peak, stall = np.median([figures for figures, _ in runs], axis=0)
    rows, columns = runs[0][1]
    print(
        f"{label:24} {rows:>10,} x {columns:<5} {path.stat().st_size / 1e6:4.0f} MB {took:5.2f} s"
        f"  adds {added:5.0f} MB  peak {peak:5.0f} MB  stall {stall:3.0f} ms"
    )
    return took, added


def clean(folder):
    path, peers = folder / "clean.csv", readers()
    for label, frame in (
        ("four decimal places", numbers(ROWS)),
        ("every digit", numbers(ROWS) / 3),
    ):
        frame.write_csv(path)
        np.testing.assert_array_equal(ours(path), frame.to_numpy())
        rounds = [[seconds(reader, path) for reader in peers.values()] for _ in range(9)]
        times = np.median(rounds, axis=0)
        print(f"{ROWS:,} x {COLUMNS}, {label}, {path.stat().st_size / 1e6:.0f} MB (median of 9)")
        for name, took in zip(peers, times, strict=True):
            print(f"  {name:30} {took:6.3f} s   ours is {took / times[0]:.2f}x as fast")


def small(folder):
    path = folder / "small.csv"
    numbers(150, 4).write_csv(path)
    commands = [["-m", "kmeans_gui", "run", path, "-k", "3"], ["-c", SCRIPT, path]]

    def run(arguments):
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    mine, theirs = np.median([[seconds(run, one) for one in commands] for _ in range(5)], axis=0)
    print(
        f"150 x 4, whole process: kmeans-gui run {mine:.2f} s, pandas and scikit-learn "
        f"{theirs:.2f} s: {theirs / mine:.1f}x as fast"
    )


def growth(folder):
    path, results = folder / "growth.csv", []
    for rows in ROWS, 10 * ROWS:
        numbers(rows).write_csv(path)
        results.append(report("CSV", path, repeats=3))
    took, memory = np.divide(results[1], results[0])
    print(f"Ten times the rows: {took:.1f}x the time, {memory:.1f}x the memory")
    (numbers(10 * ROWS, 2) / 3).write_csv(path)
    report("CSV, every digit", path, repeats=1)


def kinds(folder):
    frame = numbers(ROWS)
    first, row = pl.nth(0), pl.int_range(pl.len())
    gappy = frame.with_columns(pl.when(row % 50 > 0).then(first))
    named = frame.with_columns(name=pl.format("Smith, {}", row))
    aligned = frame.select(pl.concat_str(pl.all().cast(pl.String).str.pad_start(10)))
    writers = {
        "CSV with NA": lambda path: gappy.write_csv(path, null_value="NA"),
        "CSV with quoted names": named.write_csv,
        "CSV with CR LF": lambda path: frame.write_csv(path, line_terminator="\r\n"),
        "CSV with decimal commas": lambda p: frame.write_csv(p, separator=";", decimal_comma=True),
        "aligned with spaces": lambda path: aligned.write_csv(path, include_header=False),
        "wide CSV": numbers(10_000, 5_000).write_csv,
        "JSON Lines": frame.write_ndjson,
        "JSON in a wrapper": lambda p: p.write_text(f'{{"data": {frame[::2].write_json()}}}'),
        "Parquet": frame.write_parquet,
        "xlsx": lambda path: frame.head(50_000).write_excel(path),
    }
    for label, write in writers.items():
        path = folder / "table.xlsx"  # The name plays no part in how a file is read.
        write(path)
        report(label, path, repeats=1)


def main():
    parts = {part.__name__: part for part in (clean, small, growth, kinds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(args.measure)
        return
    print(f"{os.cpu_count()} cores, pandas {version('pandas')}, polars {pl.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts:
            parts[part](Path(folder))


if __name__ == "__main__":
    main()
