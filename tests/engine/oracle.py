"""K-means in the plainest NumPy, sharing no code with the engine, and awkward data to try it on."""

import math

import numpy as np

# metric, update, squared
OBJECTIVES = [
    ("euclidean", "mean", True),
    ("euclidean", "median", False),
    ("manhattan", "mean", True),
    ("manhattan", "median", False),
    ("cosine", "mean", True),
]


def as_clustered(rows, metric):
    rows = np.array(rows, dtype=np.float64)
    if metric == "cosine":
        rows /= np.abs(rows).max(axis=1, keepdims=True)
        rows /= np.sqrt(np.cumsum(rows * rows, axis=1)[:, -1:])
    return rows


def separations(points, magnets, metric):
    table = np.zeros((len(points), len(magnets)))
    for column in range(points.shape[1]):
        gaps = points[:, column, None] - np.asarray(magnets)[:, column]
        table += np.abs(gaps) if metric == "manhattan" else gaps * gaps
    return table


def costs(separations, metric, squared):
    if metric == "cosine":
        return separations / 2
    if metric == "manhattan":
        return separations**2 if squared else separations
    return separations if squared else np.sqrt(separations)


def assign(points, magnets, metric, squared):
    table = separations(points, magnets, metric)
    return table.argmin(axis=1), math.fsum(costs(table.min(axis=1), metric, squared))


def centres(points, labels, magnets, metric, update):
    moved = np.array(magnets)
    for magnet in np.unique(labels):
        members = points[labels == magnet]
        if update == "median":
            moved[magnet] = np.median(members, axis=0)
            continue
        mean = [math.fsum(column) / len(members) for column in members.T.tolist()]
        if metric != "cosine" or any(mean):
            moved[magnet] = as_clustered([mean], metric)[0]
    return moved


def check_steps(rows, steps, metric="euclidean", update="mean", squared=True):
    """Every step follows from the one before by the rules. Returns the last labels."""
    points = as_clustered(rows, metric)
    labels = magnets = None
    for step in steps:
        before, magnets = magnets, np.array(step.centroids)
        if step.kind == "move":
            wanted = centres(points, labels, before, metric, update)
            for magnet, centre in enumerate(wanted):
                size = np.abs(points[labels == magnet]).max(initial=0)
                slack = 0 if update == "median" else 1e-12 * (size if metric != "cosine" else 100)
                np.testing.assert_allclose(magnets[magnet], centre, rtol=0, atol=slack)
        elif step.kind != "place":
            earlier = labels
            labels, cost = assign(points, magnets, metric, squared)
            assert step.sizes == tuple(np.bincount(labels, minlength=len(magnets)))
            assert step.changed == (0 if earlier is None else np.sum(earlier != labels))
            assert math.isclose(step.cost, cost, rel_tol=1e-10)
    return labels


def _blobs(random, shape):
    middles = random.normal(size=(5, shape[1])) * 3
    return middles[random.integers(5, size=shape[0])] + random.normal(size=shape)


def _with_outliers(random, shape):
    rows = _blobs(random, shape)
    rows[random.integers(shape[0], size=3)] *= [[1e4], [1e9], [1e30]]
    return rows


def _tight_and_far(random, shape):
    return _blobs(random, shape) * 1e-4 + random.integers(3, size=(shape[0], 1)) * 1e4


AWKWARD = {
    "blobs": _blobs,
    "ties": lambda random, shape: random.integers(1, 9, size=shape).astype(float),
    "decimals": lambda random, shape: random.integers(1, 12, size=shape) / 10,
    "duplicates": lambda random, shape: _blobs(random, shape)[random.integers(12, size=shape[0])],
    "offset": lambda random, shape: _blobs(random, shape) + 1.7e9,
    "tiny": lambda random, shape: _blobs(random, shape) * 1e-120,
    "huge": lambda random, shape: _blobs(random, shape) * 1e120,
    "outliers": _with_outliers,
    "tight and far": _tight_and_far,
    "mixed scales": lambda random, shape: _blobs(random, shape) * np.logspace(6, -6, shape[1]),
}


def awkward(kind, count, width, seed=0):
    return AWKWARD[kind](np.random.default_rng([seed, count, width]), (count, width))
