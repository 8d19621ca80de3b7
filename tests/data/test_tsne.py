import numpy as np
import psutil
import pytest

from kmeans_gui.data import tsne
from kmeans_gui.progress import silent

needs_library = pytest.mark.skipif(not tsne.is_available(), reason="openTSNE is not installed")


@needs_library
def test_every_point_lands_with_its_own_direction_though_only_a_sample_is_laid_out(monkeypatch):
    monkeypatch.setattr(tsne, "MOST_EMBEDDED", 120)
    random = np.random.default_rng(0)
    labels = np.arange(600) % 3
    points = np.eye(60)[labels] + 0.02 * random.normal(size=(600, 60))
    points *= 10 ** random.uniform(-3, 3, (600, 1))
    fractions = []
    xy, note = tsne.tsne(points, "cosine", lambda _, fraction: fractions.append(fraction))
    middles = np.array([xy[labels == each].mean(axis=0) for each in range(3)])
    assert (np.linalg.norm(xy[:, None] - middles, axis=2).argmin(axis=1) == labels).all()
    assert "sample of 120" in note and "other 480" in note and "50 principal" in note
    assert any(0 < (fraction or 0) < 1 for fraction in fractions)
    np.testing.assert_array_equal(tsne.tsne(points, "cosine", silent)[0], xy)


@needs_library
def test_cancelling_ends_the_child():
    before, children = set(psutil.Process().children()), []

    def cancel(doing, fraction):
        children.extend(set(psutil.Process().children()) - before)
        if children:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tsne.tsne(np.random.default_rng(0).normal(size=(20_000, 5)), "euclidean", cancel)
    assert not children[0].is_running()


def test_without_the_library_the_message_names_the_extra(monkeypatch):
    monkeypatch.setattr(tsne, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"kmeans-magnets\[tsne\]"):
        tsne.tsne(np.eye(9), "euclidean", silent)
