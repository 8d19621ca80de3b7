"""Seeded point clouds in the plane, each with a shape that shows something about k-means.

A generator takes a size, a noise level (1 is usual) and a random generator.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from kmeans_gui.data.table import Floats


def _groups(size: int, shares: Sequence[float]) -> np.ndarray:
    """A group for each point, in the given proportions."""
    edges = np.cumsum(shares) / np.sum(shares)
    return np.searchsorted(edges, (np.arange(size) + 0.5) / size)


def _clouds(
    size: int,
    random: Generator,
    centres: ArrayLike,
    spreads: ArrayLike,
    shares: Sequence[float] | None = None,
) -> Floats:
    middles = np.asarray(centres, np.float64)
    group = _groups(size, shares or [1] * len(middles))
    spread = np.broadcast_to(spreads, len(middles))[group, None]
    return np.asarray(middles[group] + spread * random.standard_normal((size, 2)))


def blobs(size: int, noise: float, random: Generator) -> Floats:
    centres = [(-2.9, -1.8), (-4.1, 2.2), (-0.2, 3.0), (1.7, -2.4), (4.0, 1.6)]
    return _clouds(size, random, centres, 0.8 * noise)


def unequal_sizes(size: int, noise: float, random: Generator) -> Floats:
    centres = [(-2, 0), (3.2, 1.2), (3.2, -1.2)]
    return _clouds(size, random, centres, np.multiply([1.3, 0.3, 0.3], noise), [22, 1, 1])


def unequal_spreads(size: int, noise: float, random: Generator) -> Floats:
    centres = [(0, -0.6), (-3.2, 2.6), (3.2, 2.6)]
    return _clouds(size, random, centres, np.multiply([1.5, 0.4, 0.4], noise))


def stretched(size: int, noise: float, random: Generator) -> Floats:
    along = random.normal(0, 2.6, size)
    across = 1.9 * (_groups(size, [1, 1, 1]) - 1) + random.normal(0, 0.26 * noise, size)
    return np.column_stack([0.9 * along - 0.44 * across, 0.44 * along + 0.9 * across])


def rings(size: int, noise: float, random: Generator) -> Floats:
    radius = np.array([1.5, 4.0])[_groups(size, [1, 2])] + random.normal(0, 0.22 * noise, size)
    angle = random.uniform(0, 2 * np.pi, size)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def moons(size: int, noise: float, random: Generator) -> Floats:
    side = 2 * _groups(size, [1, 1]) - 1
    angle = random.uniform(0, np.pi, size)
    arc = np.column_stack([3 * np.cos(angle) - 1.5, 3 * np.sin(angle) - 0.75])
    return np.asarray(side[:, None] * arc + random.normal(0, 0.24 * noise, (size, 2)))


def uniform(size: int, noise: float, random: Generator) -> Floats:
    return random.uniform((-5, -3.5), (5, 3.5), (size, 2)) + random.normal(
        0, 0.1 * noise, (size, 2)
    )


def outliers(size: int, noise: float, random: Generator) -> Floats:
    centres = [(-6, 2.4), (-5, -2.4), (-1, 0), (11, 1)]
    spreads = np.multiply([0.7, 0.7, 0.7, 2.2], noise)
    return _clouds(size, random, centres, spreads, [32, 32, 32, 4])


def many_small(size: int, noise: float, random: Generator) -> Floats:
    grid = np.array([(x, y) for x in range(-2, 3) for y in range(-1, 2)]) * 2.6
    return _clouds(size, random, grid + random.uniform(-0.4, 0.4, grid.shape), 0.26 * noise)


def age_and_income(size: int, noise: float, random: Generator) -> Floats:
    """Two age groups with the same incomes: the wider column holds none of the structure."""
    age = np.array([29, 61])[_groups(size, [1, 1])] + random.normal(0, 3.5 * noise, size)
    return np.column_stack([age, random.normal(52_000, 11_000, size)])
