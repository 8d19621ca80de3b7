"""Orange's tab-separated files, whose three header lines give names, types and flags."""

from itertools import zip_longest

import polars as pl

from kmeans_gui.data.formats import delimited
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.data.text.body import line_offset
from kmeans_gui.data.text.declared import Attribute, read_declared
from kmeans_gui.data.text.dialect import Dialect
from kmeans_gui.progress import Progress

TABS = Dialect("\t")
FIRST_ROW = 4
MEASURED = ("", "c", "continuous")
TYPES = {"s": "text", "string": "text", "t": "dates", "time": "dates"}
FLAGS = {
    **dict.fromkeys(["c", "class"], "the class"),
    **dict.fromkeys(["m", "meta", "i", "ignore", "w", "weight"], "not a feature, says the file"),
}


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    if options.header is not None or options.separator is not None:
        return delimited.read(source, options, progress)
    lines = source.content[: line_offset(source.content, FIRST_ROW)].decode().split("\n")[:3]
    names, types, flags = (TABS.cells(pl.Series([line]))[0].to_list() for line in lines)
    attributes = [
        Attribute(name.strip(), _left_out(kind.strip(), flag.split()))
        for name, kind, flag in zip_longest(names, types, flags, fillvalue="")
    ]
    return read_declared(source, attributes, FIRST_ROW, TABS, progress)


def _left_out(kind: str, flags: list[str]) -> str | None:
    by_type = None if kind in MEASURED else TYPES.get(kind, "categories")
    return next((FLAGS[flag] for flag in flags if flag in FLAGS), by_type)
