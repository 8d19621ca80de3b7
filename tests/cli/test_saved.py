import json
import shutil

import pytest

from kmeans_gui.document.moment import END
from tests.saved.making import (
    PENGUINS,
    command,
    frame_of,
    refusal,
    result_of,
    rich_plan,
    rows_of,
    save,
)


@pytest.mark.parametrize(
    "flags",
    [
        ["-k", 4, "--seed", 3, "--fill-gaps", "--scale", "range"],
        ["--metric", "cosine", "--max-iterations", 1],
        ["--metric", "manhattan", "--update", "median", "--init", "start.csv"],
    ],
)
def test_run_reports_the_same_with_the_sources_gone(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    data, start = tmp_path / "penguins.csv", tmp_path / "start.csv"
    shutil.copy(PENGUINS, data)
    start.write_text("40.1,18,190,3700\n48.3,15,215,5000\n")
    first = command("run", data, *flags, "--save", "work.kmeans", "--labels", "first.csv")
    facts = result_of(data, *flags)
    data.unlink()
    start.unlink()
    assert command("run", "work.kmeans", "--labels", "again.csv")[:2] == first[:2]
    assert result_of("work.kmeans") == facts
    assert rows_of("again.csv") == rows_of("first.csv")


def test_run_reports_the_end_of_the_edited_run_with_its_names(tmp_path):
    path = save(rich_plan(), tmp_path / "renamed.zip")
    result = result_of(path, "--labels", tmp_path / "out.csv")
    assert result["costs"] == list(frame_of(rich_plan(), END).chart.curves[1].costs)
    assert result["centroids"][1] == pytest.approx([5.25, 425, 8.5])
    rows = rows_of(tmp_path / "out.csv")
    assert [rows[at][-2:] for at in (0, 1, 4, 9)] == [
        *(["cluster name", "cluster"], ["Cluster 1", "1"], ["", ""], ["'=Middling", "2"])
    ]


def test_flags_change_only_what_they_name(tmp_path):
    path = tmp_path / "work.kmeans"
    result_of(PENGUINS, "--scale", "range", "--seed", 5, "--save", path)
    assert result_of(path, "-k", 2) == result_of(PENGUINS, "--scale", "range", "--seed", 5, "-k", 2)
    assert result_of(path, "--scale", "auto") == result_of(PENGUINS, "--seed", 5)
    assert "Leave out --header 2" in refusal("run", path, "--header", 2)
    assert "also an input" in refusal("run", path, "--save", path)


def test_other_settings_say_that_they_drop_the_edits(tmp_path):
    path = save(rich_plan(), tmp_path / "work.kmeans")
    assert "saved edits" not in command("run", path, "--metric", "euclidean")[2]
    status, output, notes = command("run", path, "-k", 2)
    assert status == 0 and "k = 2" in output and "saved edits" in notes


def test_inspect_shows_saved_work_as_it_was_prepared(tmp_path):
    path = tmp_path / "work.kmeans"
    result_of(PENGUINS, "--columns", "body mass (g)", "--scale", "range", "--save", path)
    facts = json.loads(command("inspect", path, "--json")[1])
    assert (facts["rows"], facts["scale"]) == (344, "range")
    assert [each["name"] for each in facts["columns"] if each["used"]] == ["body mass (g)"]
    assert "Leave out --header 2" in refusal("inspect", path, "--header", 2)
