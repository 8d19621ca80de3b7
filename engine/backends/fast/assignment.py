"""Which point belongs to which magnet, in one run: all that does not depend on the index."""

from abc import ABC, abstractmethod
from itertools import accumulate, pairwise

import numpy as np

from engine.backends.fast import scan
from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.keys import Keys
from engine.backends.fast.medians import Groups, write_medians
from engine.backends.fast.members import members
from engine.backends.fast.table import Table, read_only, scale_to_unit
from engine.backends.fast.threads import Once
from engine.backends.fast.tiles import Array
from engine.backends.protocol import Tally, Worth
from engine.magnets import Magnets
from engine.metrics import Objective


class Assignment(ABC):
    """`sums` and `sizes` describe each magnet's points, and are overwritten by the next call."""

    def __init__(self, table: Table, objective: Objective, keys: Once[Keys]) -> None:
        self._table, self._objective, self._keys = table, objective, keys
        self.sums: Array = np.empty((0, table.width))
        self.sizes: Array = np.empty(0, np.int64)
        self._known_labels: Array | None = None

    @abstractmethod
    def _prepare(self, k: int) -> None:
        """Make room for another number of magnets."""

    @abstractmethod
    def _assign(self, positions: Array) -> tuple[float, int]:
        """Write the sums and sizes. Returns the cost, and how many labels changed."""

    @abstractmethod
    def write_labels(self, out: Array) -> None: ...

    @abstractmethod
    def _groups(self) -> Groups: ...

    def assign(self, magnets: Magnets) -> Tally:
        self._positions = positions = positions_of(magnets, self._table.width)
        is_first = not len(self.sizes)
        if len(positions) != len(self.sizes):
            self.sums, self.sizes = np.empty(positions.shape), np.empty(len(positions), np.int64)
            self._prepare(len(positions))
        self._known_labels = None
        cost, changed = self._assign(positions)
        return Tally(tuple(self.sizes.tolist()), cost, 0 if is_first else changed)

    def centres(self) -> Magnets:
        centres = self._positions.copy()
        if self._objective.update == "median":
            write_medians(self._keys.get(), self._groups(), self.sizes, centres)
        else:
            _write_means(self.sums, self.sizes, centres)
        if self._objective.metric.on_sphere:
            scale_to_unit(read_only(centres), centres)
            stays = (self.sizes == 0) | np.isnan(centres[:, 0])
            centres[stays] = self._positions[stays]
        return Magnets(centres.tobytes(), self._table.width)

    def farthest(self) -> tuple[int, float]:
        return scan.farthest(self._table, self._objective, self._positions, self.labels())

    def worth(self) -> Worth:
        return scan.worth(self._table, self._objective, self._positions)

    def labels(self) -> Array:
        if self._known_labels is None:
            self.write_labels(labels := np.empty(self._table.count, np.int32))
            self._known_labels = labels
        return self._known_labels

    def clusters(self) -> list[Array]:
        rows = members(self.labels(), self.sizes)
        return [rows[a:b] for a, b in pairwise(accumulate(self.sizes.tolist(), initial=0))]


def positions_of(magnets: Magnets, width: int) -> Array:
    if magnets.width != width or not magnets.packed:  # kernels check no bounds
        raise ValueError(f"The points need at least one magnet of length {width}.")
    return np.ndarray((len(magnets.packed) // (8 * width), width), np.float64, magnets.packed)


@lean_kernel
def _write_means(sums: Array, sizes: Array, means: Array) -> None:
    for magnet in range(len(sums)):
        for column in range(sums.shape[1] if sizes[magnet] else 0):
            means[magnet, column] = sums[magnet, column] / sizes[magnet]
