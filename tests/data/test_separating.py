import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from kmeans_gui.data.separating import separating_plane
from kmeans_gui.progress import silent


def plane(points, labels):
    centre, basis = separating_plane(points, np.asarray(labels, np.uint16), silent)
    np.testing.assert_allclose(centre, points.mean(axis=0), atol=1e-9)
    np.testing.assert_allclose(basis.T @ basis, np.eye(2), atol=1e-9)
    return basis


def test_plane_is_that_of_the_first_two_discriminants():
    random = np.random.default_rng(0)
    labels = random.integers(5, size=20_000)
    mixing = np.eye(6) + 0.2 * random.normal(size=(6, 6))
    points = random.normal(size=(20_000, 6)) @ mixing + 2 * random.normal(size=(5, 6))[labels]
    theirs = np.linalg.qr(LinearDiscriminantAnalysis().fit(points, labels).scalings_[:, :2]).Q
    assert np.linalg.svd(plane(points, labels).T @ theirs).S.min() > 0.9999


def test_one_cluster_gets_the_principal_plane():
    points = np.random.default_rng(0).normal(size=(200, 4)) * [1, 5, 2, 3]
    np.testing.assert_allclose(plane(points, [0] * 200).T, PCA(2).fit(points).components_)


@pytest.mark.parametrize("width", [4, 900])
def test_two_clusters_part_across_and_spread_up(width):
    labels = np.arange(600) % 2 * 2  # and the cluster between them is empty
    points = 0.1 * np.random.default_rng(0).normal(size=(600, width))
    points[:, 1] *= 100
    points[:, 2] += labels
    basis = plane(points, labels)
    assert basis[2, 0] > 0.98 and basis[1, 1] > 0.98


def test_constant_repeated_and_noiseless_columns_do_no_harm():
    labels = np.arange(90) % 3
    noise = np.random.default_rng(0).normal(size=90)
    points = np.column_stack([noise, noise, np.full(90, 7.0), labels == 1, labels == 2])
    assert np.abs(plane(points, labels)[:3]).max() < 0.01


def test_identical_points_and_a_cluster_for_each_point_still_get_a_plane():
    assert plane(np.ones((5, 3)), [0] * 5).shape == (3, 2)
    assert np.abs(plane(np.eye(3), [0, 1, 2]).sum(axis=0)).max() < 1e-6
