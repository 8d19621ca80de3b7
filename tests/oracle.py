"""Distances worked out with SciPy, apart from the engine, for checking what the window shows."""

import numpy as np
from scipy.spatial.distance import cdist

NAMES = {"euclidean": "euclidean", "manhattan": "cityblock", "cosine": "cosine"}


def distances(points, magnets, metric="euclidean"):
    return cdist(np.asarray(points, float), np.asarray(magnets, float), NAMES[metric])


def nearest(points, magnets, metric="euclidean"):
    return distances(points, magnets, metric).argmin(axis=1)


def squared_cost(points, magnets):
    return float((distances(points, magnets).min(axis=1) ** 2).sum())


def blobs(count, width, groups=3, seed=0):
    random = np.random.default_rng(seed)
    centres = random.normal(0, 6, (groups, width))
    return centres[np.arange(count) % groups] + random.normal(size=(count, width))
