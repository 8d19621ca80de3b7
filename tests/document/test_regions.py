import numpy as np
import pytest
from matplotlib.path import Path

from kmeans_gui.document.regions import regions
from tests import oracle

PLACES = np.random.default_rng(0).uniform(-8, 8, (3000, 2))
HARD = {
    "two": [[-1, 0], [1, 0]],
    "in a line": [[1, 1], [2, 3], [3, 5], [-1, -3]],
    "on a diagonal, where Manhattan ties over whole quadrants": [[1, 2], [3, 4], [-2, 5]],
    "the same, in the other order": [[3, 4], [1, 2], [4, -1]],
    "one on another": [[1, 2], [1, 2], [3, -1]],
    "alone": [[1, 2]],
}


def check(metric, magnets):
    magnets = np.array(magnets, float)
    if metric == "cosine":
        magnets /= np.hypot(*magnets.T)[:, None]
    gaps = oracle.distances(PLACES, magnets, metric)
    expected = (gaps <= gaps.min(axis=1, keepdims=True) + 1e-12).argmax(axis=1)  # ties: the lowest
    for magnet, region in enumerate(regions(metric, magnets, (-8, -8, 8, 8))):
        inside = Path(region).contains_points(PLACES) if region else np.zeros(len(PLACES), bool)
        assert np.array_equal(inside, expected == magnet)


@pytest.mark.parametrize("metric", oracle.NAMES)
def test_a_region_holds_just_the_places_nearest_to_its_magnet(metric):
    random = np.random.default_rng(1)
    for count in (2, 3, 5, 12, 40, 150):
        check(metric, random.uniform(-6, 6, (count, 2)))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("magnets", HARD.values(), ids=HARD)
def test_ties_and_lines_of_magnets(metric, magnets):
    check(metric, magnets)


def test_manhattan_on_a_lattice():
    random = np.random.default_rng(2)
    for _ in range(25):
        check("manhattan", random.integers(-4, 5, (6, 2)))
    check("manhattan", random.integers(-4, 5, (50, 2)))
