import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from kmeans_gui.analysis.classes import agreement, class_columns
from kmeans_gui.analysis.profiles import MOST_COLUMNS, profiles
from kmeans_gui.analysis.stability import stability
from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.options import USUAL
from kmeans_gui.data.read import read_data, read_table
from kmeans_gui.progress import silent
from tests.analysis.clusterings import clustering_of, dataset_of

PEOPLE = pd.DataFrame(
    {
        "name": ["Ann", "Bo", "Cy", "Gap", "Di", "Ed", "Flo", "Gus", "Hal"],
        "income (k$)": [90, 80, 84, None, 130, 20, 22, 24, 30],
        "spending": [10, 14, 12, 50, 11, 80, 82, 81, 60],
        "age": [30, 50, 40, 41, 42, 31, 49, 41, 40],
        "kind": ["x", "x", "y", "x", None, "y", "y", "y", "y"],
    }
)
KEPT, LABELS = PEOPLE.drop(3), [0] * 4 + [1] * 4


@pytest.fixture
def people(tmp_path):
    PEOPLE.to_csv(tmp_path / "people.csv", index=False)
    dataset = prepare(read_table(tmp_path / "people.csv"), Preparation(scale="standard"))
    return clustering_of(dataset, LABELS)


def test_profiles_are_in_the_files_units_with_the_most_telling_column_first(people):
    columns = profiles(people, silent).columns
    assert [each.name for each in columns] == ["spending", "income (k$)", "age"]
    for profile in columns:
        values = KEPT[profile.name]
        groups = values.groupby(LABELS)
        assert profile.overall == pytest.approx(values.mean())
        assert profile.means == pytest.approx(groups.mean().to_numpy())
        quartiles = groups.quantile([0.25, 0.5, 0.75]).unstack().to_numpy()
        assert profile.quartiles == pytest.approx(quartiles)
        assert profile.explained == pytest.approx(groups.transform("mean").var() / values.var())
        for (_, members), bars in zip(groups, profile.histograms, strict=True):
            counts = np.histogram(members, profile.edges)[0]
            assert bars == pytest.approx(counts / counts.max())


def test_a_portrait_names_what_sets_a_cluster_apart_and_its_typical_and_oddest_rows(people):
    rich, poor = profiles(people, silent).portraits
    assert rich.sentence == "High income, low spending."
    assert poor.sentence == "High spending, low income."
    assert rich.typical[0].title == "Cy"
    assert ("Ann", "low age") in [(each.title, each.oddity) for each in rich.odd]


def test_a_wide_table_is_cut_to_its_most_telling_columns_and_says_so():
    points = np.random.default_rng(0).normal(size=(8, MOST_COLUMNS + 50))
    points[4:, -1] += 100
    found = profiles(clustering_of(dataset_of(points), LABELS), silent)
    assert (len(found.columns), found.columns[0].name) == (MOST_COLUMNS, "column 250")
    assert "200 of 250" in found.note


def test_a_constant_column_sets_nothing_apart():
    found = profiles(clustering_of(dataset_of([[0, 0.1]] * 4 + [[1, 0.1]] * 4), LABELS), silent)
    assert [each.sentence for each in found.portraits] == ["Low column 1.", "High column 1."]


def test_the_cross_table_leaves_out_rows_with_no_class(people):
    assert class_columns(people.dataset, silent) == ("kind",)
    found = agreement(people, "kind", silent)
    assert (found.classes, found.counts.tolist()) == (("x", "y"), [[2, 0], [1, 4]])
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(list("xxyyyyy"), LABELS[1:]))
    assert "1 point with no class" in found.note


def test_a_class_may_be_called_none_or_be_a_dash():
    classes = ["None", "None", "-", "-", "NA", "Mild", "Mild", "Mild"]
    table = read_data({"x": [0.5, 1, 2, 3, 10, 11, 12, 14], "kind": classes})
    found = agreement(clustering_of(prepare(table, USUAL, silent), LABELS), "kind", silent)
    assert found.adjusted_rand == pytest.approx(adjusted_rand_score(classes, LABELS))


def test_a_real_cluster_is_stable_and_the_halves_of_a_round_blob_are_not():
    points = np.random.default_rng(0).normal(size=(3_100, 2))
    points[:1_000] += 30
    labels = np.where(np.arange(len(points)) < 1_000, 0, 1 + (points[:, 0] > 0))
    found = stability(clustering_of(dataset_of(points), labels), silent)
    assert found.overlaps[0] == 1
    assert [grade == "stable" for grade in found.grades] == [True, False, False]
