"""Parquet files."""

import polars as pl

from kmeans_gui.data.errors import damaged
from kmeans_gui.data.frames import draft_of_series
from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.limits import BYTES_PER_CELL, check_shape
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress

KIND = "a Parquet file"
SLICE_CELLS = 20_000_000


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    with damaged(source.name, KIND):
        scan = pl.scan_parquet(source.content[:])
        width, rows = len(scan.collect_schema()), scan.select(pl.len()).collect().item()
    check_shape(source.name, rows, width, BYTES_PER_CELL + 8)
    height = SLICE_CELLS // max(1, width)
    slices = []
    for top in range(0, max(1, rows), height):
        progress("Reading the rows", top / max(1, rows))
        with damaged(source.name, KIND):
            slices.append(scan.slice(top, height).collect())
    with damaged(source.name, KIND):
        columns = [(series.name, series) for series in pl.concat(slices)]
        draft = draft_of_series(source.name, columns)
    return interpret(draft, options, progress)
