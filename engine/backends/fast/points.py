"""Checked data, with the index that suits its width."""

from collections.abc import Sequence
from typing import Any

from engine.backends.fast import scan
from engine.backends.fast.assignment import Assignment, positions_of
from engine.backends.fast.boxes import Boxes
from engine.backends.fast.codes import Frame
from engine.backends.fast.coverage import Coverage
from engine.backends.fast.estimates import ScreenedCoverage
from engine.backends.fast.keys import Keys
from engine.backends.fast.pruning import PruningAssignment
from engine.backends.fast.screen import ScreenAssignment, screen_labels
from engine.backends.fast.table import Table
from engine.backends.fast.threads import Once
from engine.backends.fast.tiles import NARROW, Array
from engine.magnets import Magnets, Point
from engine.metrics import Objective

FEW_MAGNETS = 10  # measuring this many costs no more than making codes


def load(data: Any, objective: Objective) -> "Points":
    table = Table(data, objective.metric.on_sphere)
    return NarrowPoints(table, objective) if table.width <= NARROW else WidePoints(table, objective)


def label(data: Any, objective: Objective, magnets: Magnets) -> Array:
    return _labels(Table(data, objective.metric.on_sphere), objective, magnets)


def _labels(table: Table, objective: Objective, magnets: Magnets) -> Array:
    """One pass with no index, which would cost more than it saved."""
    labels = scan.labels if table.width <= NARROW or len(magnets) <= FEW_MAGNETS else screen_labels
    return labels(table, objective, positions_of(magnets, table.width))


class _Points:
    def __init__(self, table: Table, objective: Objective) -> None:
        self._table, self.objective = table, objective
        self.count, self.width = table.count, table.width

    def rows(self, indices: Sequence[int]) -> list[Point]:
        return list(map(tuple, self._table.part(list(indices)).tolist()))

    def distinct(self, at_most: int) -> int:
        return min(len(self._table.distinct_rows(at_most)), at_most)

    def labels(self, magnets: Magnets) -> Array:
        return _labels(self._table, self.objective, magnets)


class NarrowPoints(_Points):
    def __init__(self, table: Table, objective: Objective) -> None:
        super().__init__(table, objective)
        table.check()
        self._boxes = boxes = Once(lambda: Boxes(table))
        self._keys = Once(lambda: Keys(table, boxes.get().blocks))

    def assignment(self) -> Assignment:
        return PruningAssignment(self._table, self.objective, self._keys, self._boxes)

    def coverage(self) -> Coverage:
        return Coverage(self._table.whole(), self.objective)


class WidePoints(_Points):
    """The codes are made at once, since the pass that checks the values can write them too."""

    def __init__(self, table: Table, objective: Objective) -> None:
        super().__init__(table, objective)
        rows = table.whole()
        self._codes = Frame(table, objective.metric.term).encode_all(rows)
        self._keys = Once(lambda: Keys(table, rows))

    def assignment(self) -> Assignment:
        return ScreenAssignment(self._table, self.objective, self._keys, self._codes)

    def coverage(self) -> Coverage:
        return ScreenedCoverage(self._codes, self.objective)


Points = NarrowPoints | WidePoints
