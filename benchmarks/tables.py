"""The time to write a million labelled rows, beside pandas; and to save and reopen them.

python -m benchmarks.tables [csv] [parquet] [saved]
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.timing import seconds
from kmeans_gui.data.read import read_table
from kmeans_gui.document.moment import END
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.saved.file import read_saved, write_saved
from kmeans_gui.document.saved.gathering import gathered
from kmeans_gui.document.sources import TableSource
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.export.tables import write_table
from kmeans_gui.export.tables.contents import labelled_rows
from kmeans_gui.progress import silent

ROWS, K, ROUNDS = 1_000_000, 8, 3
LABELS = np.random.default_rng(1).integers(K, size=ROWS)


def numbers(columns):
    return pl.DataFrame(np.random.default_rng(0).normal(0, 10, (ROWS, columns)))


def rounded(columns):
    return numbers(columns).select(pl.all().round(4))


def mixed():
    row = pl.int_range(pl.len())
    return rounded(4).with_columns(
        code=row.cast(pl.String).str.zfill(8), name=pl.format("Smith, {}", row % 997)
    )


def race(label, source, out):
    """Each has read the file already, and starts from the same labels."""
    table, kept = read_table(source), np.arange(ROWS)
    frame = pd.read_csv(source) if source.suffix == ".csv" else pd.read_parquet(source)

    def ours():
        write_table(labelled_rows(table, kept, LABELS, K), out)

    def theirs():
        write = pd.DataFrame.to_csv if out.suffix == ".csv" else pd.DataFrame.to_parquet
        write(frame.assign(cluster=LABELS + 1), out.with_stem("pandas"), index=False)

    own, peer = np.median([[seconds(ours), seconds(theirs)] for _ in range(ROUNDS)], axis=0)
    read = pl.read_csv if out.suffix == ".csv" else pl.read_parquet
    assert read(out).equals(read(out.with_stem("pandas")))
    print(f"{label:44} ours {own:5.2f} s   pandas {peer:5.2f} s   {peer / own:.1f}x", flush=True)


def csv(folder):
    for label, frame in ("10 numbers", rounded(10)), ("4 numbers, a code and a name", mixed()):
        frame.write_csv(folder / "in.csv")
        race(f"CSV to CSV, {label}", folder / "in.csv", folder / "out.csv")


def parquet(folder):
    numbers(4).write_parquet(folder / "in.parquet")
    for suffix, kind in (".csv", "CSV"), (".parquet", "Parquet"):
        label = f"Parquet to {kind}, 4 numbers of 17 digits"
        race(label, folder / "in.parquet", folder / f"out{suffix}")


def saved(folder):
    rounded(10).write_csv(source := folder / "in.csv")
    plan = Plan(TableSource(read_table(source))).with_settings(k=K, max_iterations=20)
    whole, path = gathered(plan, END, None, Workshop(), silent), folder / "work.kmeans"
    saving, opening = seconds(lambda: write_saved(whole, path)), seconds(lambda: read_saved(path))
    sizes = " from ".join(f"{each.stat().st_size / 1e6:.0f} MB" for each in (path, source))
    print(f"Saved work of 10 numbers: {saving:.1f} s to write, {opening:.1f} s to read, {sizes}")


def main():
    parts = {part.__name__: part for part in (csv, parquet, saved)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    chosen = parser.parse_args().parts
    print(f"{ROWS:,} rows, {os.cpu_count()} cores, pandas {pd.__version__}, median of {ROUNDS}")
    with tempfile.TemporaryDirectory() as folder:
        for part in chosen:
            parts[part](Path(folder))


if __name__ == "__main__":
    main()
