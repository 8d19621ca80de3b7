"""The quick way through a large file of flat JSON records: polars, a block at a time."""

import re
from collections.abc import Iterator

import polars as pl

from kmeans_gui.data.frames import Named
from kmeans_gui.data.limits import BYTES_PER_CELL, check_memory, check_shape
from kmeans_gui.data.source import Source
from kmeans_gui.data.storage import Content
from kmeans_gui.progress import Progress

LARGE = 1 << 20
BLOCK_BYTES = 1 << 22
START = re.compile(rb"\s*+(\[)?\s*+(?=\{[^{}\[]*+\}\s*+,?\s*+\{)")
END = re.compile(rb"\}\s*+\]\s*+\Z")
KEY = re.compile(rb'"([^"\n]*+)"\s*+:')
SAMPLE = 1 << 15
MANY_KEYS = 200
JOINT = r"\}\s*,\s*\{"


def read_flat_records(source: Source, progress: Progress) -> list[Named] | None:
    """None if the file is small, or holds anything that polars rejects, such as Python's NaN."""
    content = source.content
    start = START.match(content, 0, LARGE)
    if len(content) < LARGE or not start:
        return None
    stop = len(content)
    if start[1]:
        if not (end := END.search(content, stop - LARGE // 2)):
            return None
        stop = end.start() + 1

    check_memory(source.name, len(content))
    frames: list[pl.DataFrame] = []
    kinds: dict[str, set[pl.DataType]] = {}
    rows = 0
    for done, lines in _blocks(content, start.end(), stop, bool(start[1])):
        progress("Reading the records", done / stop)
        if _keys_keep_changing(lines[:SAMPLE]) or _keys_keep_changing(lines[-SAMPLE:]):
            return None
        rows += lines.count(b"\n")
        try:
            schema = pl.scan_ndjson(lines, infer_schema_length=None).collect_schema()
            for name, kind in schema.items():
                kinds.setdefault(name, set()).add(kind)
            check_shape(source.name, rows, len(kinds), BYTES_PER_CELL + 8)
            frames.append(pl.read_ndjson(lines, schema=schema))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            return None
    # Joining the blocks would turn a stray true among numbers into 1.
    plain = {pl.Int64(), pl.Float64(), pl.String()}
    if any(len(seen - {pl.Null()}) > 1 and seen - plain - {pl.Null()} for seen in kinds.values()):
        return None
    return [(series.name, series) for series in pl.concat(frames, how="diagonal_relaxed")]


def _keys_keep_changing(lines: bytes) -> bool:
    """polars takes time for every key in every record, whether the record has it or not."""
    keys = KEY.findall(lines)
    per_record = len(keys) / (lines.count(b"\n") + 1)
    return len(set(keys)) > MANY_KEYS + 4 * per_record


def _blocks(content: Content, start: int, stop: int, array: bool) -> Iterator[tuple[int, bytes]]:
    """Whole records, one to a line. A cut inside a string spoils the JSON, so polars rejects it."""
    joint = re.compile(JOINT.encode() if array else rb"\}\s*\{")
    while start < stop:
        cut = joint.search(content, start + BLOCK_BYTES, stop)
        block = content[start : cut.start() + 1 if cut else stop]
        if array:
            text = pl.Series([block.replace(b"\n", b" ")]).cast(pl.String)
            block = text.str.replace_all(JOINT, "}\n{").cast(pl.Binary).item()
        yield start, block
        start = cut.end() - 1 if cut else stop
