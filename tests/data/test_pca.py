import tracemalloc

import numpy as np
import pytest
from sklearn.decomposition import PCA

from kmeans_gui.data.pca import principal_plane, projected
from kmeans_gui.progress import silent


def cloud(rows, width, offset=0.0):
    random = np.random.default_rng(1)
    rank = min(12, width)
    signal = random.normal(size=(rows, rank)) * np.linspace(3, 1, rank)
    noise = random.normal(size=(rows, width))
    return signal @ random.normal(size=(rank, width)) + noise + offset


@pytest.mark.parametrize("shape", [(9_000, 20), (60, 1_700), (850, 900)])
@pytest.mark.parametrize(("components", "offset"), [((0, 1), 2.0), ((9, 2), 1e7)])
def test_plane_agrees_with_scikit_learn(shape, components, offset):
    points = cloud(*shape, offset)
    xy, centre, basis, shares = principal_plane(points, silent, components)
    model = PCA(10, svd_solver="full")
    expected, chosen = model.fit_transform(points), list(components)
    np.testing.assert_allclose(centre, model.mean_, rtol=1e-12)
    np.testing.assert_allclose(basis.T, model.components_[chosen], atol=1e-6)
    np.testing.assert_allclose(shares, model.explained_variance_ratio_[chosen], rtol=1e-8)
    np.testing.assert_allclose(xy, expected[:, chosen], atol=1e-3)


def test_wide_noise_keeps_nearly_the_most_variance_possible():
    points = np.random.default_rng(0).normal(size=(820, 1_000))
    shares = principal_plane(points, silent)[3]
    best = PCA(2, svd_solver="full").fit(points).explained_variance_ratio_
    np.testing.assert_allclose(shares, best, rtol=5e-3)


@pytest.mark.parametrize("shape", [(1, 3), (5, 3), (1, 900), (3, 900), (810, 900)])
def test_identical_points_lie_at_the_centre_of_a_true_plane(shape):
    xy, _, basis, shares = principal_plane(np.full(shape, 0.1), silent, (0, 2))
    assert not xy.any() and not shares.any()
    np.testing.assert_allclose(basis.T @ basis, np.eye(2), atol=1e-12)


def test_component_past_the_columns_is_refused():
    with pytest.raises(ValueError, match="from 0 to 2"):
        principal_plane(cloud(10, 3), silent, (0, 3))


def test_projection_keeps_its_digits_far_from_the_origin():
    points = 1.7e15 + np.array([[0.0, 1], [4, 5]])
    xy = projected(points, points[0], np.array([[0.6, -0.8], [0.8, 0.6]]), silent)
    np.testing.assert_allclose(xy, [[0, 0], [5.6, -0.8]], atol=1e-12)


def test_the_points_are_never_copied_whole():
    points = cloud(40_000, 50, 1e6)
    tracemalloc.start()
    principal_plane(points, silent)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < points.nbytes / 3
