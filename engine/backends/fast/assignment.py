"""Which point belongs to which magnet, in one run."""

import numpy as np

from engine.backends.fast.scan import scan
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array
from engine.backends.protocol import Tally, Worth
from engine.magnets import Magnets
from engine.metrics import Objective, root, unit


class Assignment:
    def __init__(self, rows: Array, objective: Objective) -> None:
        self._rows, self._objective = rows, objective
        self._labels: Array = np.empty(0, np.int32)

    def assign(self, magnets: Magnets) -> Tally:
        term, positions, before = self._objective.metric.term, np.asarray(magnets), self._labels
        parts = in_chunks(
            lambda start, stop: scan(term, self._rows[start:stop], positions),
            len(self._rows),
            1 << 15,
        )
        self._magnets = magnets
        self._labels, self._nearest, self._second = map(np.concatenate, zip(*parts, strict=True))
        return Tally(
            tuple(np.bincount(self._labels, minlength=len(magnets)).tolist()),
            float(self._cost(self._nearest).sum()),
            int(np.count_nonzero(before != self._labels)) if len(before) else 0,
        )

    def _cost(self, separations: Array) -> Array:
        cost = self._objective.cost
        return np.asarray(np.sqrt(separations) if cost is root else cost(separations))  # type: ignore[arg-type]

    def centres(self) -> Magnets:
        centre_of = np.mean if self._objective.update == "mean" else np.median
        centres = list(self._magnets)
        for magnet, cluster in enumerate(self.clusters()):
            if len(cluster):
                centre = centre_of(np.asfortranarray(self._rows[cluster]), axis=0).tolist()
                if not self._objective.metric.on_sphere:
                    centres[magnet] = centre
                elif any(centre):
                    centres[magnet] = unit(centre)
        return Magnets.of(centres)

    def farthest(self) -> tuple[int, float]:
        row = int(self._nearest.argmax())
        return row, float(self._nearest[row])

    def worth(self) -> Worth:
        costs = self._cost(self._nearest)
        shares = costs, self._cost(self._second) - costs
        return Worth(*(np.bincount(self._labels, w, len(self._magnets)).tolist() for w in shares))

    def labels(self) -> Array:
        return self._labels

    def clusters(self) -> list[Array]:
        sizes = np.bincount(self._labels, minlength=len(self._magnets))
        return np.split(np.argsort(self._labels, kind="stable"), sizes.cumsum()[:-1])
