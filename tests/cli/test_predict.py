import io

import pytest

from tests.saved.making import PENGUINS, command, refusal, result_of, rows_of

# Standardised, age decides; in the file's own units, income would.
PEOPLE = "name,age,income\nA,20,30000\nB,22,50000\nC,21,40000\nD,60,32000\nE,62,52000\nF,61,42000\n"


@pytest.fixture
def predict(tmp_path):
    saved, new, out = tmp_path / "work.kmeans", tmp_path / "new.csv", tmp_path / "out.csv"

    def run(text, *flags, original=PEOPLE, start="age,income\n21,40000\n61,42000\n"):
        (tmp_path / "old.csv").write_text(original)
        (tmp_path / "start.csv").write_text(start)
        result_of(tmp_path / "old.csv", "--init", tmp_path / "start.csv", "--save", saved, *flags)
        new.write_text(text)
        status, _, notes = command("predict", saved, new, "--labels", out)
        if status:
            return status, notes
        return [line.replace(";", ",").rpartition(",")[2] for line in lines(out)[1:]], notes

    return run


def lines(path):
    return path.read_text().splitlines()


@pytest.mark.parametrize(
    "flags",
    [[], ["--metric", "cosine"], ["--metric", "manhattan", "--fill-gaps", "--max-iterations", 1]],
)
def test_the_original_file_gets_the_original_labels(tmp_path, flags):
    saved, first, again = (tmp_path / name for name in ("work.kmeans", "first.csv", "again.csv"))
    sizes = result_of(PENGUINS, "-k", 5, *flags, "--save", saved, "--labels", first)["sizes"]
    status, output, _ = command("predict", saved, PENGUINS, "--labels", again)
    assert status == 0 and f"Cluster 5: {sizes[4]} rows" in output
    assert rows_of(again) == rows_of(first)


def test_columns_are_matched_by_name_and_scaled_as_saved(predict):
    assert predict("income,other,age\n52000,7,25\n30000,8,58\n45000,9,26\n")[0] == ["1", "2", "1"]


def test_a_single_row_is_enough(predict):
    assert predict("age,income\n59,31000\n")[0] == ["2"]


def test_a_missing_column_is_named(predict):
    status, message = predict("name,age,pay\nG,25,52000\n")
    assert status == 2 and 'has no column "income"' in message


def test_words_in_place_of_numbers_are_named(predict):
    status, message = predict("age,income\n25,high\n30,low\n")
    assert status == 2 and 'Column "income"' in message


def test_a_name_in_other_letter_case_is_taken_with_a_note(predict):
    clusters, notes = predict("Age,INCOME\n25,52000\n")
    assert clusters == ["1"] and 'Took column "Age" for "age"' in notes


def test_gaps_are_treated_as_the_run_treated_them(predict):
    text = "age,income\n60,\n20,31000\n"
    clusters, notes = predict(text)
    assert clusters == ["", "1"] and "Left out 1 row" in notes
    assert predict(text, "--fill-gaps")[0] == ["2", "1"]


def test_an_ambiguous_number_is_read_as_the_original_was(predict, tmp_path, monkeypatch):
    original = "a;b\n1.100,5;1,5\n1.200,5;2,5\n0,5;1,5\n1,5;2,5\n"
    assert predict("a;b\n1.150;2\n", original=original, start="a,b\n1,2\n1150,2\n")[0] == ["2"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a;b\n1.150;2\n")))
    command("predict", tmp_path / "work.kmeans", "-", "--labels", tmp_path / "piped.csv")
    assert lines(tmp_path / "piped.csv")[1] == "1.150;2;2"


def test_predict_refuses_what_it_cannot_do(tmp_path):
    saved, out = tmp_path / "work.kmeans", tmp_path / "out.csv"
    result_of(PENGUINS, "--save", saved, "--labels", out)
    assert "also an input" in refusal("predict", saved, out, "--labels", out)
    assert "is not saved work" in refusal("predict", PENGUINS, saved, "--labels", out)
    assert "Leave out" in refusal("predict", saved, PENGUINS, "--labels", out, "--scale", "none")
