"""The rows of a text format whose header declares its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.data.text.blocks import Shape
from kmeans_gui.data.text.body import read_body, with_ragged_notes
from kmeans_gui.data.text.dialect import Dialect
from kmeans_gui.progress import Progress


@dataclass(frozen=True)
class Attribute:
    name: str
    left_out: str | None
    """What the header says that the column is, unless it is a measurement."""


def read_declared(
    source: Source,
    attributes: Sequence[Attribute],
    first_line: int,
    dialect: Dialect,
    progress: Progress,
) -> Table:
    numeric = np.array([attribute.left_out is None for attribute in attributes])
    body = read_body(source, first_line, Shape(dialect, numeric, numeric), progress)
    draft = replace(
        body.draft,
        names=[attribute.name for attribute in attributes],
        declared={at: one.left_out for at, one in enumerate(attributes) if one.left_out},
    )
    table = interpret(with_ragged_notes(draft, body), ReadOptions(decimal="."), progress)
    return replace(table, reading=ReadOptions(encoding=source.encoding))
