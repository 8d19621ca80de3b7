import math

import numpy as np
import pytest
from sklearn import metrics

from engine.metrics import METRICS, Metric
from kmeans_gui.analysis import silhouette as measuring
from kmeans_gui.analysis.scores import adjusted_rand, compactness, cross_table
from kmeans_gui.analysis.silhouette import silhouette, silhouette_values
from kmeans_gui.document.distances import distances
from kmeans_gui.progress import silent
from tests import oracle

EUCLIDEAN = METRICS["euclidean"]


def labelled(count, width):
    """Blobs with some points mislabelled, a cluster of one, and cluster 4 empty."""
    labels = np.arange(count) % 3
    labels[::7], labels[1] = 3, 5
    return oracle.blobs(count, width), labels


@pytest.fixture(params=["numpy", "compiled"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(measuring, "SMALL_WORK", np.inf if request.param == "numpy" else 0)


@pytest.mark.usefixtures("either_way")
class TestSilhouette:
    @pytest.mark.parametrize("metric", METRICS)
    @pytest.mark.parametrize("width", [2, 9, 70])
    def test_agrees_with_scikit_learn(self, metric, width):
        points, labels = labelled(301, width)
        expected = metrics.silhouette_samples(points, labels, metric=metric)
        found = silhouette_values(points, labels, METRICS[metric], silent)
        assert found == pytest.approx(expected, abs=1e-7)

    @pytest.mark.parametrize("offset", [0, 1.7e9])
    def test_of_four_points_is_as_by_hand(self, offset):
        points = offset + np.array([[0.0], [2], [10], [12]])
        found = silhouette_values(points, np.array([0, 0, 1, 1]), EUCLIDEAN, silent)
        assert found == pytest.approx([9 / 11, 7 / 9, 7 / 9, 9 / 11], rel=1e-12)

    def test_of_equal_points_is_zero(self):
        found = silhouette_values(np.ones((4, 2)), np.array([0, 0, 1, 1]), EUCLIDEAN, silent)
        assert found.tolist() == [0] * 4


def test_the_plot_has_each_clusters_values_in_falling_order():
    points, labels = labelled(120, 3)
    expected = metrics.silhouette_samples(points, labels)
    found = silhouette(points, labels, 6, EUCLIDEAN, silent)
    for cluster, blade in enumerate(found.blades):
        assert blade.values == pytest.approx(np.sort(expected[labels == cluster])[::-1])
    assert [blade.mean is None for blade in found.blades] == [False] * 4 + [True, False]
    assert f"{(expected < 0).sum()} points fit another" in found.summary
    assert not found.note


def test_a_silhouette_from_a_sample_says_so_and_is_close(monkeypatch):
    monkeypatch.setattr(measuring, "MOST_EXACT", 600)
    monkeypatch.setattr(measuring, "SAMPLE", 500)
    points, labels = oracle.blobs(1_500, 2), np.arange(1_500) % 3
    found = silhouette(points, labels, 3, EUCLIDEAN, silent)
    assert "sample of 500 of the 1,500 points" in found.note
    assert found.mean == pytest.approx(metrics.silhouette_score(points, labels), abs=0.02)


@pytest.mark.parametrize("offset", [0, 1e7])
def test_calinski_harabasz_and_davies_bouldin_agree_with_scikit_learn(offset):
    points, labels = labelled(200, 4)
    found = compactness(points + offset, labels, silent)
    assert found.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(points, labels))
    assert found.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(points, labels))


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2]])
def test_one_cluster_or_one_for_each_point_has_no_compactness(labels):
    assert compactness(np.eye(3), np.array(labels), silent).summary == ""


@pytest.mark.parametrize(("count", "kept"), [(50, 0), (50, 0.7), (50, 1), (300_000, 0.7)])
def test_adjusted_rand_agrees_with_scikit_learn(count, kept):
    random = np.random.default_rng(0)
    first = random.integers(3, size=count)
    second = np.where(random.random(count) < kept, first, random.integers(5, size=count))
    found = adjusted_rand(cross_table(first, second, (3, 5)))
    assert found == pytest.approx(metrics.adjusted_rand_score(first, second))


def test_a_new_metric_needs_nothing_more_for_its_silhouette():
    metric = Metric(
        "quartic", "Quartic", "", lambda d: d**4, lambda s: math.pow(s, 0.25), math.sqrt
    )
    points, labels = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 3
    expected = metrics.silhouette_samples(points, labels, metric="minkowski", p=4)
    assert silhouette_values(points, labels, metric, silent) == pytest.approx(expected)
    assert distances(metric, [0, 0], [[1, 1], [0, 2]]) == pytest.approx([2**0.25, 2])
