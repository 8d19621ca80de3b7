"""Rectangles on the page, and ways to share them out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.table import Floats


@dataclass(frozen=True)
class Box:
    """In units from the top left of the page."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def is_wide(self) -> bool:
        """Whether two plots suit it better side by side than one above the other."""
        return self.width >= 1.25 * self.height

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        width, height = max(self.width - left - right, 1), max(self.height - top - bottom, 1)
        return Box(self.left + left, self.top + top, width, height)

    def padded(self, by: float) -> "Box":
        return self.inset(by, by, by, by)

    def over(self, height: float, gap: float = 0) -> tuple["Box", "Box"]:
        """All but a strip of this height at the bottom, and the strip. No strip needs no gap."""
        return self.inset(bottom=height and height + gap), self.inset(top=self.height - height)

    def beside(self, width: float, gap: float = 0) -> tuple["Box", "Box"]:
        """All but a strip of this width at the right, and the strip."""
        return self.inset(right=width and width + gap), self.inset(left=self.width - width)

    def cells(self, rows: int, columns: int, gap: float = 0) -> list["Box"]:
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Box(self.left + x * width, self.top + y * height, width, height).inset(0, 0, gap, gap)
            for y in range(rows)
            for x in range(columns)
        ]

    def fitted(self, aspect: float) -> "Box":
        """The largest box in the middle of this one that is `aspect` times as wide as high."""
        across = max(self.width - self.height * aspect, 0) / 2
        down = max(self.height - self.width / aspect, 0) / 2
        return self.inset(across, down, across, down)

    def at(self, across: ArrayLike, up: ArrayLike) -> Floats:
        """Places from (0, 0) at the bottom left to (1, 1) at the top right, one a row."""
        shares = np.column_stack(np.broadcast_arrays(np.atleast_1d(across), up))
        return np.asarray(shares * (self.width, -self.height) + (self.left, self.bottom))

    def holds(self, places: Floats) -> np.ndarray:
        x, y = places.T
        return np.asarray(
            (self.left <= x) & (x <= self.right) & (self.top <= y) & (y <= self.bottom)
        )

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom
