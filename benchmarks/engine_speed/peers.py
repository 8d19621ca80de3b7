"""The other programs. Each gives a fit, which returns a function that predicts."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import faiss
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

ITERATIONS = 20


def scikit(model_class: type, rows: np.ndarray, start: np.ndarray, moves=ITERATIONS, **options):
    model = model_class(len(start), init=start, n_init=1, max_iter=moves, tol=0, **options)
    return model.fit(rows)


def _fit_scikit(*arguments, **options) -> Callable:
    return scikit(*arguments, **options).predict


def _fit_faiss(rows: np.ndarray, start: np.ndarray) -> Callable:
    every_row = {"max_points_per_centroid": len(rows), "min_points_per_centroid": 1}
    model = faiss.Kmeans(rows.shape[1], len(start), niter=ITERATIONS, **every_row)
    model.train(rows, init_centroids=start)
    return model.assign


_SCIKITS = {
    "Lloyd": partial(_fit_scikit, KMeans, algorithm="lloyd"),
    "Elkan": partial(_fit_scikit, KMeans, algorithm="elkan"),
}
with suppress(ImportError):  # it exists only for x86
    from sklearnex.cluster import KMeans as IntelKMeans

    _SCIKITS["intelex"] = partial(_fit_scikit, IntelKMeans)

PEERS = {
    **{(name, "float32"): fit for name, fit in _SCIKITS.items()},
    ("faiss", "float32"): _fit_faiss,
    **{(name, "float64"): fit for name, fit in _SCIKITS.items()},
}


def numpy_and_scipy(rows: np.ndarray, start: np.ndarray, metric: str, update: str) -> None:
    """The loop that one would write for what the peers lack."""
    name = {"euclidean": "sqeuclidean", "manhattan": "cityblock", "cosine": "cosine"}[metric]
    centre_of = {"mean": np.mean, "median": np.median}[update]
    if metric == "cosine":
        rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    magnets, labels = start.copy(), None
    for _ in range(ITERATIONS):
        before, labels = labels, cdist(rows, magnets, name).argmin(axis=1)
        if np.array_equal(before, labels):
            return
        for magnet in np.flatnonzero(np.bincount(labels)):
            magnets[magnet] = centre_of(rows[labels == magnet], axis=0)
