"""Time and memory from a file's path to points ready to cluster, beside pandas and polars.

python benchmarks/reading.py [clean] [growth] [kinds]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import psutil

from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.read import read_table

ROWS, COLUMNS = 1_000_000, 10


def ours(path):
    return prepare(read_table(path)).points


def pandas_on_one_thread(path):
    # pandas reads a path on several threads from 3.1 on, but an open file on one, as it used to.
    with Path(path).open("rb") as file:
        return pd.read_csv(file)


READERS = {
    "K-Means Magnets, to points": ours,
    "pandas.read_csv": pd.read_csv,
    "pandas.read_csv, one thread": pandas_on_one_thread,
    "polars.read_csv": pl.read_csv,
}


def numbers(rows, columns=COLUMNS):
    return pl.DataFrame(np.random.default_rng(0).normal(0, 10, (rows, columns)).round(4))


def seconds(reader, path):
    start = time.perf_counter()
    reader(path)
    return time.perf_counter() - start


def measure(path):
    """In a process of its own: the time of a first read, and the most memory that it added."""
    process = psutil.Process()
    before = peak = process.memory_info().rss
    done = threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.005):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    dataset = prepare(read_table(path))
    took = time.perf_counter() - start
    done.set()
    watcher.join()
    added = max(peak, process.memory_info().rss) - before
    print(json.dumps([took, added / 1e6, dataset.points.shape]))


def report(label, path, repeats):
    command = [sys.executable, __file__, "--measure", str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    took, memory = (statistics.median(run[at] for run in runs) for at in (0, 1))
    rows, columns = runs[0][2]
    size = path.stat().st_size / 1e6
    print(f"{label:28} {rows:>10,} x {columns:<5} {size:5.0f} MB {took:7.2f} s {memory:7.0f} MB")
    return took, memory


def clean(folder):
    path = folder / "clean.csv"
    for label, frame in (
        ("four decimal places", numbers(ROWS)),
        ("every digit", numbers(ROWS) / 3),
    ):
        frame.write_csv(path)
        np.testing.assert_array_equal(ours(path), frame.to_numpy())
        rounds = [[seconds(reader, path) for reader in READERS.values()] for _ in range(9)]
        times = np.median(rounds, axis=0)
        print(f"{ROWS:,} x {COLUMNS}, {label}, {path.stat().st_size / 1e6:.0f} MB (median of 9)")
        for name, took in zip(READERS, times, strict=True):
            print(f"  {name:30} {took:6.3f} s   ours is {took / times[0]:.2f}x as fast")


def growth(folder):
    path, results = folder / "growth.csv", []
    for rows in ROWS, 10 * ROWS:
        numbers(rows).write_csv(path)
        results.append(report("CSV", path, repeats=3))
    took, memory = np.divide(results[1], results[0])
    print(f"Ten times the rows: {took:.1f}x the time, {memory:.1f}x the memory")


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
        "Parquet": frame.write_parquet,
        "xlsx": lambda path: frame.head(50_000).write_excel(path),
    }
    for label, write in writers.items():
        path = folder / "table.xlsx"  # The name plays no part in how a file is read.
        write(path)
        report(label, path, repeats=1)


def main():
    parts = {part.__name__: part for part in (clean, growth, kinds)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        measure(args.measure)
        return
    print(f"{os.cpu_count()} cores, pandas {pd.__version__}, polars {pl.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts:
            parts[part](Path(folder))


if __name__ == "__main__":
    main()
