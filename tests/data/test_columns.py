import numpy as np
import pytest

from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.errors import DataError
from tests.data.tables import cells, column, left_out, notes

ROWS = 120
MEASURED = np.random.default_rng(0).normal(size=(ROWS, 2)).round(2)


def beside_measurements(name, values):
    rows = (f"{value},{x},{y}\n" for value, (x, y) in zip(values, MEASURED, strict=True))
    return f"{name},x,y\n{''.join(rows)}"


def cycle(*values):
    return [values[row % len(values)] for row in range(ROWS)]


@pytest.mark.parametrize(
    ("name", "values", "kind", "why"),
    [
        ("CustomerID", cycle(7, 3, 9), "number", "identifier"),
        ("zip code", cycle(10001, 94110), "number", "identifier"),
        ("part", cycle("0042", "1187"), "number", "identifier"),
        ("", range(ROWS), "number", "row numbers"),
        ("Unnamed: 0", range(ROWS), "number", "row numbers"),
        ("line", range(1, ROWS + 1), "number", "row numbers"),
        ("station", range(500, 500 + 2 * ROWS, 2), "number", "whole numbers that never repeat"),
        ("cluster", cycle(1, 2, 3), "number", "clusters from an earlier run"),
        ("target", cycle(0, 1, 2), "number", "classes"),
        ("Label", cycle(-1, 1), "number", "classes"),
        ("", cycle(0, 1, 2), "number", "row names"),
        ("same", cycle(4.5), "number", "constant"),
        ("rare", cycle(1, "", "", 2, ""), "number", "mostly empty"),
        ("ticket", cycle(113803, 373450, "A/5 21171"), "number", "numbers mixed with text"),
        ("day", cycle(43831, 43832), "number", "dates"),
        ("when", cycle("2020-01-02", "2021-03-04 10:30:00"), "date", "dates"),
        ("when", cycle("01.02.2020", "5 Jan 2021", "1/2/21"), "date", "dates"),
        ("flag", cycle("TRUE", "FALSE"), "text", "text"),
        ("weight", cycle("5 kg", "300 g", "2 lb"), "text", "numbers in different units"),
        ("nothing", cycle(""), "text", "empty"),
    ],
)
def test_what_is_no_measurement_is_kept_but_left_out_with_a_note(read, name, values, kind, why):
    table = read(beside_measurements(name, values))
    first, dataset = table.columns[0], prepare(table)
    assert (first.kind, first.left_out, dataset.columns) == (kind, why, ("x", "y"))
    assert f'Not clustered on ({why}): "{first.name}".' in dataset.notes
    assert cells(table, first.name) == list(map(str, values))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ID", cycle(1.5, 2.25)),
        ("acid", cycle(1, 2)),
        ("target", cycle(500, 750)),
        ("paid", cycle(0, 1)),
        ("day", cycle(1, 15, 31)),
        ("month", cycle("01", "02", "11")),
        ("Number of children", cycle(0, 1, 2)),
        ("income", range(20_000, 20_000 + 731 * ROWS, 731)),
        ("score", cycle(1, 2, 3, "")),
    ],
)
def test_measurement_is_used(read, name, values):
    assert left_out(read(beside_measurements(name, values))) == {}


COUNTING = "\n".join(["x", *map(str, range(30))])
NUMBERED = "".join(f"{row},name {row}x\n" for row in range(1, 30))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("id,name\n1,a\n2,b\n3,c\n", '"id" (identifier)'),
        (",name\n0,a\n1,b\n2,c\n", '"column 1" (row numbers)'),
        (f"rank,name\n{NUMBERED}", '"rank" (row numbers)'),
    ],
)
def test_what_only_names_the_rows_is_clustered_only_when_asked_for(read, text, found):
    table = read(text)
    with pytest.raises(DataError, match="no measurements") as refusal:
        prepare(table)
    assert found in str(refusal.value)
    assert prepare(table, Preparation("all")).columns == (table.columns[0].name,)


@pytest.mark.parametrize(
    "text",
    [
        "id,x\n1,5\n2,5\n3,5\n",
        "id,x\n1,5\n2,\n3,\n4,\n5,7\n",
        COUNTING,
    ],
)
def test_a_doubtful_measurement_is_used_when_there_is_no_other(read, text):
    assert prepare(read(text)).columns == ("x",)


def test_numbered_class_is_used_with_a_warning(read):
    table = read(beside_measurements("class", cycle(0, 1)))
    assert column(table, "class").left_out is None
    assert 'Clustering on "class" too' in notes(table)


def test_code_that_may_mark_a_gap_is_pointed_out(read):
    coded = prepare(read(beside_measurements("rain", cycle(4, 0, -999))))
    assert 'Read -999 in "rain" as a number' in notes(coded)
    assert "-999" not in notes(prepare(read(beside_measurements("debt", cycle(4, -800, -999)))))


def test_when_no_row_is_complete_the_gappiest_columns_are_given_up(read):
    dataset = prepare(read("a,b,c\n1,1,\n2,5,\n3,2,\n4,,1\n5,,2\n6,,4\n"))
    assert (dataset.columns, dataset.kept.tolist()) == (("a", "b"), [0, 1, 2])
    assert 'Not clustered on (its gaps would leave almost no rows): "c".' in dataset.notes
