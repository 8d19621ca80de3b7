"""What one block answers, on an executor. An answer depends on its question and on nothing else."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple
from uuid import uuid4

import numpy as np

from engine.backends.fast.assignment import Assignment
from engine.backends.fast.estimates import ScreenedCoverage
from engine.backends.fast.keys import Keys
from engine.backends.fast.screen import ScreenAssignment
from engine.backends.fast.threads import Once
from engine.backends.fast.tiles import Array
from engine.backends.spark.blocks import Block
from engine.backends.spark.medians import Counts, Trial, sifted
from engine.magnets import Magnets, Point
from engine.metrics import Objective


class Totals(NamedTuple):
    sums: Array
    sizes: Array
    cost: float
    changed: int

    def plus(self, other: "Totals") -> "Totals":
        return Totals._make(a + b for a, b in zip(self, other, strict=True))  # type: ignore[operator]


class Found(NamedTuple):
    """A row, with its point, which would otherwise take another job to fetch."""

    row: int
    point: Point
    separation: float = 0.0


def rows(block: Block, indices: Sequence[int]) -> list[Point]:
    return list(map(tuple, block.rows()[list(indices)].tolist()))


def digests(at_most: int, block: Block) -> set[bytes]:
    found = islice(block.table().distinct_rows(at_most), at_most)
    return {blake2b(row, digest_size=16).digest() for row in found}


def totals(objective: Objective, before: Magnets | None, magnets: Magnets, block: Block) -> Totals:
    """The earlier labels are worked out again, which is quicker than keeping them safe."""
    assignment = _assignment(objective, block)
    if before and before != magnets:
        assignment.assign(before)
    tally = assignment.assign(magnets)
    return Totals(assignment.sums, assignment.sizes, tally.cost, tally.changed)


def labels(objective: Objective, magnets: Magnets, block: Block) -> Array:
    return _assigned(objective, magnets, block).labels()


def farthest(objective: Objective, magnets: Magnets, block: Block) -> Found:
    return _found(block, *_assigned(objective, magnets, block).farthest())


def worth(objective: Objective, magnets: Magnets, block: Block) -> Array:
    found = _assigned(objective, magnets, block).worth()
    return np.array([found.costs, found.losses])


def counts(objective: Objective, magnets: Magnets, trial: Trial, block: Block) -> Counts:
    return sifted(block.rows(), labels(objective, magnets, block), trial, block.checksum)


def least_covered(objective: Objective, placed: Sequence[Point], block: Block) -> Found:
    return _found(block, *_Coverage(objective, placed, block).farthest())


def costs(objective: Objective, placed: Sequence[Point], block: Block) -> Array:
    return _Coverage(objective, placed, block).costs()


def cost(objective: Objective, placed: Sequence[Point], block: Block) -> float:
    return float(costs(objective, placed, block).sum())


def costs_with(
    objective: Objective, placed: Sequence[Point], candidates: Sequence[Point], block: Block
) -> list[float]:
    coverage = _Coverage(objective, placed, block)
    coverage.shortlist(candidates)  # screens them all in one pass
    return coverage.costs_with(candidates)


def drawn(
    objective: Objective, placed: Sequence[Point], block: Block, fractions: Sequence[float]
) -> list[Found]:
    return [_found(block, row) for row in _Coverage(objective, placed, block).draw(fractions)]


def _found(block: Block, row: int, separation: float = 0.0) -> Found:
    return Found(row, rows(block, [row])[0], separation)


def _assignment(objective: Objective, block: Block) -> Assignment:
    table = block.table()
    keys = Once(lambda: Keys(table, table.whole()))
    return ScreenAssignment(table, objective, keys, block.codes(table, objective))


def _assigned(objective: Objective, magnets: Magnets, block: Block) -> Assignment:
    assignment = _assignment(objective, block)
    assignment.assign(magnets)
    return assignment


class _Coverage(ScreenedCoverage):
    """Goes on from a note of the block's last coverage, if that was of the same first magnets."""

    def __init__(self, objective: Objective, placed: Sequence[Point], block: Block) -> None:
        super().__init__(block.codes(block.table(), objective), objective)
        note, known = block.folder / "coverage", 0
        with suppress(FileNotFoundError), note.open("rb") as file:
            earlier = pickle.load(file)
            if earlier == placed[: len(earlier)]:
                known, (self._separations, self._totals) = len(earlier), pickle.load(file)
        for magnet in placed[known:]:
            self.add(magnet)
        if known < len(placed):
            draft = block.folder / uuid4().hex
            with draft.open("wb") as file:
                pickle.dump(placed, file)
                pickle.dump((self._separations, self._totals), file, protocol=5)
            note.unlink(missing_ok=True)  # replacing it would wait for the disk
            draft.replace(note)
