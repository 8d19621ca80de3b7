"""Rows in the kernels' form, in files on an executor's own disk.

Spark's own cache lives in Java, and would copy every row to Python in every job. These files are
mapped into memory instead, so all of an executor's workers share one copy, and the system keeps
in memory as much as fits. They are written once, so a task can be repeated at any time.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from engine.backends.fast.codes import BLOCK, Coded, Codes, Frame
from engine.backends.fast.table import Table, are_usable, read_only
from engine.backends.fast.tiles import Array
from engine.metrics import Objective
from engine.rows import LARGEST_VALUE

BLOCK_VALUES = 1 << 22
FEW_DISTINCT = 256  # counted while storing, which spares most runs a job

Piece = tuple[Any, Array]
"""Consecutive rows, with a key. The data's order is by key, then partition, then arrival."""


class Fault(NamedTuple):
    row: int
    values: list[float]


@dataclass(frozen=True)
class Block:
    key: Any
    count: int
    width: int
    fault: Fault | None = None  # the first row that cannot be used; nothing is stored then
    checksum: int = field(default=0, compare=False)  # of the values, in any order
    distinct: int = field(default=0, compare=False)
    moved: float = field(default=0.0, compare=False)
    folder: Path = field(default=Path(), compare=False)

    def rows(self) -> Array:
        return read_only(self._mapped("rows"))

    def table(self) -> Table:
        return Table(self.rows(), on_sphere=False)  # the stored rows have length 1 already

    def codes(self, table: Table, objective: Objective) -> Codes:
        coded = Coded(*map(self._mapped, Coded._fields))
        frame = Frame(table, objective.metric.term)
        if coded.codes.shape[2] != BLOCK:  # copied from an executor with another kind of processor
            return frame.encode_all(table.whole())
        return Codes(table.whole(), frame, coded, self.moved)

    def _mapped(self, name: str) -> Array:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="c"))


def checked(pieces: Iterable[Piece], objective: Objective, home: Path | None) -> list[Block]:
    """Check a partition as far as its first fault, and store it if it has a home."""
    blocks = []
    for key, rows in _cut(pieces):
        fault = _first_fault(rows, objective.metric.on_sphere)
        if fault or home is None:
            blocks.append(Block(key, len(rows), rows.shape[1], fault))
        else:
            blocks.append(_stored(key, rows, objective, home / uuid4().hex))
        if fault:
            break
    return blocks


def _cut(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Blocks of one size, however Spark has batched the rows."""
    for (key, width), run in groupby(pieces, lambda piece: (piece[0], piece[1].shape[1])):
        block, filled = np.empty((BLOCK_VALUES // max(1, width) + 1, width)), 0
        for _, rows in run:
            while len(rows):
                taken, rows = rows[: len(block) - filled], rows[len(block) - filled :]
                block[filled : filled + len(taken)] = taken
                filled = (filled + len(taken)) % len(block)
                if not filled:
                    yield key, block
        if filled:
            yield key, block[:filled]


def _first_fault(rows: Array, on_sphere: bool) -> Fault | None:
    if not rows.size:
        return Fault(0, [])
    is_bounded = rows.min() >= -LARGEST_VALUE and rows.max() <= LARGEST_VALUE
    if is_bounded and (not on_sphere or rows.any(axis=1).all()):
        return None
    row = int(are_usable(rows, on_sphere).argmin())
    return Fault(row, rows[row].tolist())


def _stored(key: Any, given: Array, objective: Objective, folder: Path) -> Block:
    rows = Table(given, objective.metric.on_sphere).whole()
    table = Table(rows, on_sphere=False)
    codes = Frame(table, objective.metric.term).encode_all(rows)
    folder.mkdir()  # fails once the cache has been released, which ends a cancelled task
    for name, array in {"rows": rows, **codes.coded._asdict()}.items():
        np.save(folder / f"{name}.npy", array)
    checksum = int(rows.view(np.uint64).sum())
    distinct = len(table.distinct_rows(FEW_DISTINCT))
    return Block(key, len(rows), rows.shape[1], None, checksum, distinct, codes.moved, folder)
