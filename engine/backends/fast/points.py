"""Checked data for the kernels."""

from collections.abc import Sequence
from typing import Any

from engine.backends.fast.assignment import Assignment
from engine.backends.fast.coverage import Coverage
from engine.backends.fast.table import Table
from engine.backends.fast.tiles import Array
from engine.magnets import Magnets, Point
from engine.metrics import Objective


class Points:
    def __init__(self, table: Any, objective: Objective) -> None:
        self.objective = objective
        self._table = Table(table, objective.metric.on_sphere)
        self._table.check()
        self.count, self.width = self._table.count, self._table.width
        self._rows = self._table.whole()

    def rows(self, indices: Sequence[int]) -> list[Point]:
        return list(map(tuple, self._table.part(list(indices)).tolist()))

    def distinct(self, at_most: int) -> int:
        seen: set[bytes] = set()
        start, size = 0, 2 * at_most
        while start < self.count and len(seen) < at_most:
            part = self._table.part(slice(start, start + size)) + 0.0  # -0.0 is 0.0
            seen.update(part.view(f"V{8 * self.width}").ravel().tolist())
            start, size = start + size, min(4 * size, self._table.chunk_rows)
        return min(len(seen), at_most)

    def labels(self, magnets: Magnets) -> Array:
        assignment = self.assignment()
        assignment.assign(magnets)
        return assignment.labels()

    def assignment(self) -> Assignment:
        return Assignment(self._rows, self.objective)

    def coverage(self) -> Coverage:
        return Coverage(self._rows, self.objective)
