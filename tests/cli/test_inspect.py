import io
import json

import pytest

from kmeans_gui.cli import main

TABLE = 'id,name,"size, cm",when,y\n1,Ann,1.5,2020-01-01,10\n2,Bob,,2020-01-02,20\n3,Cy,4.5,,60\n'


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(text, *flags):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8")
        status = main(["inspect", str(path), *flags])
        return status, *capsys.readouterr()

    return run


def used(output):
    return [column["name"] for column in json.loads(output)["columns"] if column["used"]]


def test_json_gives_each_columns_kind_gaps_use_and_range(inspect):
    status, output, _ = inspect(TABLE, "--json")
    facts = json.loads(output)
    assert (status, facts["rows"], facts["rows_used"]) == (0, 3, 2)
    assert [(c["name"], c["kind"], c["gaps"], c["used"]) for c in facts["columns"]] == [
        ("id", "number", 0, False),
        ("name", "text", 0, False),
        ("size, cm", "number", 1, True),
        ("when", "date", 1, False),
        ("y", "number", 0, True),
    ]
    assert [facts["columns"][4][key] for key in ("min", "mean", "max")] == [10, 30, 60]
    assert any("row 2 (line 3)" in note for note in facts["notes"])


def test_facts_go_to_standard_output_and_notes_to_standard_error(inspect):
    _, output, errors = inspect(TABLE)
    assert "3 rows (2 used), 5 columns (2 used)" in output
    assert "separator: comma; decimal mark: point; header row: 1; encoding: UTF-8" in output
    assert "no: identifier" in output
    assert "Left out 1 of 3 rows" in errors
    assert "Left out" not in output


def test_columns_flag_takes_all_or_names_with_commas_in_quotes(inspect):
    assert used(inspect(TABLE, "--json", "--columns", "all")[1]) == ["id", "size, cm", "y"]
    assert used(inspect(TABLE, "--json", "--columns", 'id, "size, cm"')[1]) == ["id", "size, cm"]


def test_fill_and_scale_flags_are_applied(inspect):
    facts = json.loads(inspect(TABLE, "--json", "--fill-gaps", "--scale", "range")[1])
    assert (facts["rows_used"], facts["scale"]) == (3, "range")


@pytest.mark.parametrize(
    ("text", "largest"),
    [
        ("a;b\n1,234;2,500\n3,125;4,750\n", 4750),
        ("1,5\n2,7\n", 2.7),
        ("1990,2000\n1.5,2\n3,4\n", 2000),
        ("n,x\na,1\nb,2\nTotal,9\n", 9),
    ],
)
def test_flags_offered_for_the_other_reading_give_it(inspect, text, largest):
    flags = json.loads(inspect(text, "--json")[1])["alternatives"][0]["flags"].split()
    assert json.loads(inspect(text, "--json", *flags)[1])["columns"][-1]["max"] == largest


def test_dash_reads_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    assert main(["inspect", "-", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 3


def test_table_with_no_complete_row_can_still_be_inspected(inspect):
    status, output, errors = inspect("a,b\n1,\n,2\n", "--columns", "all")
    assert (status, "2 rows (0 used)" in output, "--fill-gaps" in errors) == (0, True, True)


def test_bad_input_gets_one_message_and_status_2(inspect):
    status, output, errors = inspect("a,b\nc,d\n")
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert "no column of numbers" in errors
