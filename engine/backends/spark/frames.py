"""A caller's DataFrame: which columns are the points, and the same rows with their clusters."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as sql
from pyspark.sql.classic.dataframe import DataFrame as ClassicFrame
from pyspark.sql.types import ArrayType, BooleanType, DataType, NumericType

from engine.backends import fast
from engine.backends.fast.tiles import Array
from engine.backends.spark.blocks import Piece, checked
from engine.backends.spark.jobs import watched
from engine.backends.spark.sources import Batches, FrameSource, check_blocks
from engine.backends.spark.worker import as_task
from engine.magnets import Magnets
from engine.metrics import Objective
from engine.rows import check_width

CLUSTER = "cluster"
DENSE = 1


def source_of(frame: DataFrame) -> FrameSource:
    numbered, point, names = _points_of(frame)
    return FrameSource(numbered.select(point.alias("point")), _pieces, names)


def check(frame: DataFrame, objective: Objective, width: int) -> None:
    source = source_of(frame)
    with watched(source.context):
        parts = source.stored(lambda pieces: checked(pieces, objective, None)).collect()
    blocks = [block for part in parts for block in part]
    check_blocks(blocks, source.names, objective)
    check_width(blocks[0].width, width)


def labelled(frame: DataFrame, objective: Objective, magnets: Magnets) -> DataFrame:
    """Lazy, like any DataFrame: it needs no cache, and labels the rows whenever it is read."""
    numbered, point, _ = _points_of(frame)

    def nearest(points: pa.Array) -> pa.Array:
        with as_task():
            labels = [fast.label(rows, objective, magnets) for rows in _rows(points)]
        return pa.array(np.concatenate([np.empty(0, np.int32), *labels]))

    cluster = sql.arrow_udf(nearest, "int")(point)  # type: ignore[attr-defined]
    return numbered.withColumn(CLUSTER, cluster).toDF(*frame.columns, CLUSTER)


def _points_of(frame: Any) -> tuple[DataFrame, Column, list[str]]:
    """The frame with names that need no quoting, its points as arrays, and their own names."""
    if not isinstance(frame, ClassicFrame) or frame.isStreaming:
        raise ValueError(
            "The data must be a batch DataFrame of a classic SparkSession. Spark Connect, "
            "streams and RDDs are not supported; for pandas on Spark, pass its .to_spark()."
        )
    if CLUSTER in map(str.lower, frame.columns):
        raise ValueError(f"The data has a column {CLUSTER!r} already. Drop it or rename it.")
    fields = {f"c{at}": field for at, field in enumerate(frame.schema)}
    numbered = frame.toDF(*fields)
    packed = {name: field for name, field in fields.items() if _is_packed(field.dataType)}
    if len(packed) > 1:
        names = ", ".join(repr(field.name) for field in packed.values())
        raise ValueError(f"The data has several vector or array columns: {names}. Select one.")
    for name, field in packed.items():
        return numbered, _unpacked(numbered[name], field.dataType), []
    if not fields:
        raise ValueError("The data has no columns. Every row needs at least one number.")
    for field in fields.values():
        if not _is_number(field.dataType):
            raise ValueError(
                f"The data's column {field.name!r} holds {field.dataType.simpleString()}, not "
                "numbers. Select the numeric columns, or put them in one array column."
            )
    doubles = [f"double({name})" for name in fields]
    return numbered, sql.expr(f"array({', '.join(doubles)})"), frame.columns


def _is_number(kind: DataType) -> bool:
    return isinstance(kind, NumericType | BooleanType)


def _is_packed(kind: DataType) -> bool:
    if isinstance(kind, ArrayType):
        return _is_number(kind.elementType)
    return kind.simpleString() == "vector"


def _unpacked(column: Column, kind: DataType) -> Column:
    if isinstance(kind, ArrayType):
        return column.cast("array<double>")
    from pyspark.ml.functions import vector_to_array  # slow, and executors import this module

    parts = sql.unwrap_udt(column)  # a dense vector's values are an array already
    dense = sql.when(parts["type"] == DENSE, parts["values"])
    return dense.when(column.isNotNull(), vector_to_array(column))


def _pieces(batches: Batches) -> Iterator[Piece]:
    return ((0, rows) for batch in batches for rows in _rows(batch.column(0)))


def _rows(points: pa.Array) -> Iterator[Array]:
    """Each run of rows of one length. A null is NaN, and so is a row that is null as a whole."""
    if points.null_count:
        points = points.fill_null([np.nan])
    lengths = points.value_lengths().to_numpy()
    changes = np.flatnonzero(np.diff(lengths, prepend=-1, append=-1)).tolist()
    for start, stop in pairwise(changes):
        values = points[start:stop].flatten().to_numpy(zero_copy_only=False)
        yield values.reshape(stop - start, lengths[start])
