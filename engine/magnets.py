"""The positions of the magnets, as one immutable value that every back end can read."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

Point = Sequence[float]


@dataclass(frozen=True)
class Magnets:
    """k rows of float64, packed so that comparing them or viewing them from NumPy costs nothing.

    >>> Magnets.of([[0, 1], [2, 3]]).moved(0, [4, 5]).tolist()
    [[4.0, 5.0], [2.0, 3.0]]
    """

    packed: bytes | memoryview
    width: int

    @classmethod
    def of(cls, points: Iterable[Point]) -> Self:
        rows = list(points)
        return cls(array("d", chain.from_iterable(rows)).tobytes(), len(rows[0]))

    def __len__(self) -> int:
        return len(self.packed) // (8 * self.width)

    def __getitem__(self, index: int) -> Point:
        first = range(len(self))[index] * self.width
        return tuple(memoryview(self.packed).cast("d")[first : first + self.width])

    def __iter__(self) -> Iterator[Point]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy as np

        view = np.frombuffer(self.packed).reshape(-1, self.width)
        return np.array(view, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"Magnets({self.tolist()})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple((vars(self) | {"packed": bytes(self.packed)}).values())

    def first(self, count: int) -> "Magnets":
        """They share this one's memory, which makes them slower to compare."""
        return Magnets(memoryview(self.packed)[: count * 8 * self.width], self.width)

    def tolist(self) -> list[list[float]]:
        return [list(point) for point in self]

    def added(self, point: Point) -> "Magnets":
        return self._spliced(len(self), point)

    def moved(self, index: int, point: Point) -> "Magnets":
        return self._spliced(index, point)

    def without(self, index: int) -> "Magnets":
        return self._spliced(index, ())

    def _spliced(self, index: int, point: Point) -> "Magnets":
        size = 8 * self.width
        before, after = self.packed[: index * size], self.packed[(index + 1) * size :]
        return Magnets(b"".join([before, array("d", point), after]), self.width)
