"""Passes over all the rows, in parallel, in which each row's place in the whole is known."""

import pickle
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote

import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as sql

from engine.backends.spark.jobs import watched
from engine.backends.spark.session import session
from engine.backends.spark.sources import Batches, summarised
from kmeans_gui.data.spark.files import Files
from kmeans_gui.data.spark.readers import ParquetReader, Reader
from kmeans_gui.progress import Progress

T = TypeVar("T")
Split = tuple[str, int]  # a file, and the byte at which one task's share of it starts
SPLIT_BYTES = 1 << 27


class Part(NamedTuple):
    split: Split
    first: int  # its first row's number among all the rows, from 0
    records: pl.DataFrame


@dataclass(frozen=True)
class Walk:
    """What an executor needs to turn its batches into parts."""

    reader: Reader
    firsts: Mapping[Split, int] = field(default_factory=dict)

    def parts(self, batches: Batches) -> Iterator[Part]:
        lines: Counter[Split] = Counter()
        rows: Counter[Split] = Counter()
        for batch in batches:
            for (file, start), given in pl.DataFrame(batch).group_by(
                "file", "start", maintain_order=True
            ):
                split = unquote(file), start
                line = None if start else lines[split]
                records = self.reader.records(given.drop("file", "start"), line)
                if len(records):
                    yield Part(split, self.firsts.get(split, 0) + rows[split], records)
                lines[split] += len(given)
                rows[split] += len(records)


@dataclass(frozen=True)
class Scan:
    files: Files
    frame: DataFrame
    walk: Walk
    rows: int = 0

    @classmethod
    def of(cls, files: Files, progress: Progress) -> "Scan":
        progress("Starting Spark", None)
        shared = session()
        with watched(shared.sparkContext, partial(progress, "Finding the files", None)):
            frame, reader = _frame(shared.newSession(), files)
        scan = cls(files, frame, Walk(reader))
        counts: Counter[Split] = sum(scan.each(_counts, "Counting the rows", progress), Counter())
        splits = sorted(counts)
        *firsts, rows = accumulate((counts[split] for split in splits), initial=0)
        return cls(files, frame, Walk(reader, dict(zip(splits, firsts, strict=True))), rows)

    def each(self, work: Callable[[Iterable[Part]], T], doing: str, progress: Progress) -> list[T]:
        """What the work comes to on each partition."""
        self.files.check_unchanged()
        walk = self.walk
        with watched(self.frame.sparkSession.sparkContext, partial(progress, doing, None)):
            found = summarised(self.frame, lambda batches: work(walk.parts(batches))).collect()
        return [pickle.loads(row.summary) for row in found]


def _frame(spark: Any, files: Files) -> tuple[DataFrame, Reader]:
    """Its settings belong to a session of its own, and cut the files alike in every pass."""
    for name, value in {
        "files.minPartitionNum": spark.sparkContext.defaultParallelism,
        "files.maxPartitionBytes": SPLIT_BYTES,
        "caseSensitive": True,
        "legacy.parquet.nanosAsLong": True,
    }.items():
        spark.conf.set(f"spark.sql.{name}", value)
    path, reader = "file:" + re.sub(r"[][*?{}\\]", r"\\\g<0>", files.path.as_posix()), files.reader
    if isinstance(reader, ParquetReader):
        frame = spark.read.parquet(path)
        reader = replace(reader, titles=frame.columns)  # folders may add columns of their own
        names = ["`" + title.replace("`", "``") + "`" for title in frame.columns]
        cells = [sql.col(name).alias(f"c{at}") for at, name in enumerate(names)]
    else:
        frame, cells = spark.read.text(path), [sql.col("value").cast("binary").alias("line")]
    about = frame.metadataColumn("_metadata")
    split = about["file_path"].alias("file"), about["file_block_start"].alias("start")
    return frame.select(*split, *cells), reader


def _counts(parts: Iterable[Part]) -> Counter[Split]:
    counts: Counter[Split] = Counter()
    for part in parts:
        counts[part.split] += len(part.records)
    return counts
