"""The table of samples that the window offers: generated clouds and a few real tables."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_gui.data import generators
from kmeans_gui.data.table import Floats, Table
from kmeans_gui.resources import ASSETS

SMALLEST_SIZE = 10
LARGEST_SIZE = 10_000_000
LARGEST_NOISE = 3.0


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    k: int
    generate: Callable[[int, float, np.random.Generator], Floats] | None = None
    columns: tuple[str, str] = ("x", "y")

    def table(self, size: int, noise: float, seed: int) -> Table:
        if self.generate:
            points = self.generate(size, noise, np.random.default_rng(seed))
            return Table.of_numbers(self.title, points, self.columns)
        from kmeans_gui.data.read import read_table

        return read_table(ASSETS / "samples" / f"{self.name}.csv")


SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("blobs", "Five blobs", 5, generators.blobs),
        Sample("unequal-sizes", "Unequal sizes", 3, generators.unequal_sizes),
        Sample("unequal-spreads", "Unequal spreads", 3, generators.unequal_spreads),
        Sample("stretched", "Stretched", 3, generators.stretched),
        Sample("rings", "Rings", 2, generators.rings),
        Sample("moons", "Moons", 2, generators.moons),
        Sample("uniform", "Uniform", 6, generators.uniform),
        Sample("outliers", "Outliers", 3, generators.outliers),
        Sample("many-small", "Many small", 15, generators.many_small),
        Sample("age-income", "Age and income", 2, generators.age_and_income, ("age", "income")),
        Sample("iris", "Iris", 3),
        Sample("penguins", "Penguins", 3),
        Sample("wine", "Wine", 3),
    )
}
