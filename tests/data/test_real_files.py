import json

import numpy as np
import pytest

from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.read import read_table
from tests.conftest import SHARED_DATA
from tests.data.tables import left_out, names, points

ANSWERS = SHARED_DATA / "files" / "expected.json"
EXPECTED = json.loads(ANSWERS.read_text(encoding="utf-8")) if ANSWERS.exists() else {"absent": {}}


@pytest.mark.parametrize("name", EXPECTED)
def test_real_file_reads_as_its_known_answer(shared_data, name):
    expected = EXPECTED[name]
    table = read_table(shared_data / "files" / name)
    numeric = [column for column in table.columns if column.kind == "number"]
    values = np.column_stack([column.values for column in numeric])

    assert values.shape == (expected["rows"], expected["n_numeric"])
    assert np.nansum(values, axis=0) == pytest.approx(expected["column_sums"], abs=1e-6, rel=1e-12)
    assert np.isfinite(values).all(axis=1).sum() == expected["complete_rows"]
    for column, title in zip(numeric, expected["numeric_columns"] or [], strict=False):
        assert column.name.startswith(title)
    unused = (None, "constant", "mostly empty")
    labels = [at for at, column in enumerate(numeric) if column.left_out not in unused]
    assert labels == expected["id_positions"]
    assert len(prepare(table).points) >= max(1, expected["complete_rows"])


@pytest.mark.parametrize("name", EXPECTED)
def test_reading_again_with_the_options_found_changes_nothing(shared_data, name):
    table = read_table(shared_data / "files" / name)
    again = read_table(shared_data / "files" / name, table.reading)
    assert (names(again), points(again)) == (names(table), points(table))


@pytest.mark.parametrize(
    ("name", "rows", "used"),
    [
        ("decades.csv", 3, ["1990", "2000", "2010"]),
        ("toy_123.csv", 3, ["column 1", "column 2", "column 3"]),
        ("false_total.csv", 4, ["x", "y"]),
        ("hash_rank.csv", 4, ["x", "y"]),
        ("savetxt.txt", 2, ["x", "y"]),
        ("pandas_index.csv", 3, ["0", "1"]),
        ("one_col_comma.csv", 3, ["x"]),
        ("ambig_comma.csv", 3, ["a", "b"]),
    ],
)
def test_tiny_file_has_its_rows_and_columns(shared_data, name, rows, used):
    dataset = prepare(read_table(shared_data / "files" / "tiny" / name))
    assert (len(dataset.points), list(dataset.columns)) == (rows, used)


def test_column_that_starts_late_is_numeric_but_mostly_empty(shared_data):
    table = read_table(shared_data / "files" / "tiny" / "late_column.csv")
    assert [column.kind for column in table.columns] == ["number", "number"]
    assert left_out(table) == {"b": "mostly empty"}


def test_clean_benchmark_files_are_used_whole_and_without_remark(shared_data):
    for path in [*shared_data.glob("optima/*.txt"), shared_data / "spambase" / "data.txt"]:
        table = read_table(path)
        assert (points(table), table.notes) == (np.loadtxt(path).tolist(), ()), path.name
