"""The data that is timed: made from a seed, or read from the folder of reference data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
REAL = {
    "cities": "large/cities500.txt",
    "pixels": "large/coffee.png",
    "spambase": "spambase/data.txt",
}


@dataclass(frozen=True)
class Case:
    kind: str
    count: int
    width: int
    k: int

    def __str__(self) -> str:
        return f"{self.kind} {self.count:,} x {self.width}, k {self.k}"

    @property
    def is_at_hand(self) -> bool:
        return self.kind not in REAL or (DATA / REAL[self.kind]).exists()

    def rows(self) -> np.ndarray:
        if self.kind == "pixels":
            return np.array(Image.open(DATA / REAL[self.kind]).convert("RGB"), float).reshape(-1, 3)
        if self.kind in REAL:
            return np.loadtxt(DATA / REAL[self.kind])
        random = np.random.default_rng(0)
        if self.kind == "uniform":
            return random.random((self.count, self.width))
        middles = random.uniform(-10, 10, (self.k, self.width))
        if self.kind == "overlapping":  # neighbours about three deviations apart, at any width
            middles *= 0.26 * self.k ** (1 / self.width) / self.width**0.5
        rows = random.standard_normal((self.count, self.width))
        rows += middles[random.integers(self.k, size=self.count)]
        return rows

    def start(self, rows: np.ndarray) -> np.ndarray:
        """k random rows of distinct value."""
        drawn = rows[np.random.default_rng(1).integers(len(rows), size=8 * self.k)]
        return drawn[np.sort(np.unique(drawn, axis=0, return_index=True)[1])[: self.k]]


def drawn(seed: int, counts: tuple[int, int], widths: tuple[int, int]) -> list[Case]:
    """Shapes that nothing was tuned to, small enough for the peers to finish in seconds."""
    random, cases = np.random.default_rng(seed), []
    while len(cases) < 9:
        ranges = np.log([counts, widths, (2, 256)])
        count, width, k = (round(np.exp(random.uniform(*each))) for each in ranges)
        if count * (width + 8) * (k + 8) < 5e8:
            kind = ("blobs", "overlapping", "uniform")[len(cases) % 3]
            cases.append(Case(kind, round(count, -3), width, k))
    return cases


DRAWN_NARROW = drawn(1, (100_000, 3_000_000), (2, 3))
DRAWN_WIDE = drawn(2, (5_000, 1_000_000), (4, 784))
NARROW = [
    Case("uniform", 100_000, 2, 2),
    Case("blobs", 100_000, 2, 3),
    Case("overlapping", 100_000, 2, 10),
    Case("overlapping", 100_000, 2, 100),
    Case("uniform", 100_000, 3, 8),
    Case("cities", 234_908, 2, 50),
    Case("pixels", 240_000, 3, 16),
    Case("overlapping", 1_000_000, 2, 10),
    Case("blobs", 1_000_000, 3, 64),
    Case("uniform", 1_000_000, 3, 256),
    Case("overlapping", 10_000_000, 2, 10),
]
WIDE = [
    Case("spambase", 4_601, 58, 10),
    Case("overlapping", 5_000, 4, 3),
    Case("blobs", 5_000, 32, 8),
    Case("overlapping", 300_000, 6, 12),
    Case("uniform", 1_000_000, 4, 64),
    Case("overlapping", 1_000_000, 10, 2),
    Case("overlapping", 200_000, 16, 20),
    Case("blobs", 200_000, 16, 20),
    Case("uniform", 100_000, 64, 100),
    Case("blobs", 50_000, 128, 32),
    Case("overlapping", 50_000, 128, 256),
    Case("blobs", 20_000, 784, 2),
    Case("overlapping", 30_000, 784, 10),
    Case("blobs", 30_000, 784, 10),
]
MIXED = [
    Case("cities", 234_908, 2, 50),
    Case("overlapping", 1_000_000, 2, 10),
    Case("pixels", 240_000, 3, 16),
    Case("spambase", 4_601, 58, 10),
    Case("overlapping", 300_000, 6, 12),
    Case("overlapping", 200_000, 16, 20),
    Case("uniform", 100_000, 64, 100),
    Case("overlapping", 30_000, 784, 10),
]
LARGE = [
    Case("overlapping", 1_000_000, 1, 10),
    Case("overlapping", 1_000_000, 2, 10),
    Case("uniform", 1_000_000, 3, 64),
    Case("uniform", 1_000_000, 4, 16),
    Case("overlapping", 1_000_000, 16, 20),
]
