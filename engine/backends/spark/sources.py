"""Where a cache's rows come from: an array on the driver, or the batches of a DataFrame."""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
from pyspark import RDD, SparkContext
from pyspark.sql import DataFrame

from engine.backends.fast.table import Table
from engine.backends.spark.blocks import BLOCK_VALUES, Block, Piece
from engine.backends.spark.session import session
from engine.backends.spark.worker import as_task
from engine.metrics import Objective
from engine.rows import read_row

Store = Callable[[Iterable[Piece]], list[Block]]
Batches = Iterable[pa.RecordBatch]


class Source(Protocol):
    @property
    def context(self) -> SparkContext: ...

    @property
    def names(self) -> Sequence[str]:
        """Of the columns, if they have any."""

    def stored(self, store: Store) -> "RDD[list[Block]]":
        """One item for each partition: what `store` makes of its rows, on an executor."""


class ArraySource:
    names = ()

    def __init__(self, table: Any, objective: Objective) -> None:
        Table(table, objective.metric.on_sphere).check()
        self._rows = Table(table, on_sphere=False).whole()
        self.context = session().sparkContext

    def stored(self, store: Store) -> "RDD[list[Block]]":
        count = max(self.context.defaultParallelism, math.ceil(self._rows.size / BLOCK_VALUES))
        parts = self.context.parallelize(np.array_split(self._rows, count), count)

        def work(rows: Any) -> list[Block]:
            with as_task():
                return store([(0, rows)])

        return parts.map(work)


@dataclass(frozen=True)
class FrameSource:
    frame: DataFrame
    read: Callable[[Batches], Iterable[Piece]]
    names: Sequence[str] = ()

    @property
    def context(self) -> SparkContext:
        return self.frame.sparkSession.sparkContext

    def stored(self, store: Store) -> "RDD[list[Block]]":
        read = self.read
        summaries = summarised(self.frame, lambda batches: store(read(batches)))
        return summaries.rdd.map(lambda row: pickle.loads(row.summary))


def summarised(frame: DataFrame, summarise: Callable[[Batches], object]) -> DataFrame:
    """For each partition, one row with the pickled `summary` of its batches."""

    def work(batches: Batches) -> Iterator[pa.RecordBatch]:
        with as_task():
            summary = pickle.dumps(summarise(batches))
        for _ in batches:  # a worker that leaves input unread is not used again
            pass
        yield pa.record_batch([pa.array([summary])], ["summary"])

    return frame.mapInArrow(work, "summary binary")


def check_blocks(blocks: Sequence[Block], names: Sequence[str], objective: Objective) -> None:
    """Name the first row that cannot be used, as the local back ends do. Blocks are in order."""
    if not blocks:
        raise ValueError("The data has no rows.")
    first, width = 0, blocks[0].width
    for block in blocks:
        if block.fault or block.width != width:
            row, values = block.fault or (0, [1.0] * block.width)
            for column in np.flatnonzero(np.isnan(values))[:1]:
                name = f" ({names[column]!r})" if names else ""
                raise ValueError(
                    f"The data's row {first + row} (counting from 0) holds a null or NaN in column "
                    f"{column}{name}. Leave such rows out (dropna) or fill the gaps (fillna)."
                )
            read_row(values, first + row, width, "The data", objective.metric.on_sphere)
        first += block.count
