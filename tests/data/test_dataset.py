import numpy as np
import pytest

from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.read import read_pasted
from kmeans_gui.data.table import Table

PEOPLE = "id,name,age,income\n1,Ann,20,50000\n2,Bob,30,\n3,Cy,40,70000\n4,Dee,60,90000\n"


def scaled(values, scale):
    return prepare(Table.of_numbers("t", values), Preparation(scale=scale)).points


def test_rows_with_gaps_are_left_out_counted_and_keep_their_place():
    dataset = prepare(read_pasted("0\n1\nNaN\n10\n11\n"))
    assert (dataset.points.ravel().tolist(), dataset.kept.tolist()) == (
        [0, 1, 10, 11],
        [0, 1, 3, 4],
    )
    assert 'Left out 1 of 5 rows for gaps in "column 1" (1): row 3.' in dataset.notes


def test_gap_in_an_unused_column_costs_no_row():
    assert len(prepare(read_pasted(PEOPLE), Preparation(columns=("age",))).points) == 4


def test_filling_uses_the_median_and_leaves_the_table_as_it_was():
    table = read_pasted(PEOPLE)
    dataset = prepare(table, Preparation(scale="none", fill=True))
    assert dataset.points[1].tolist() == [30, 70000]
    assert np.isnan(table.columns[3].values[1])


def test_columns_come_in_the_order_asked_and_all_means_every_numeric_one():
    table = read_pasted(PEOPLE)
    assert prepare(table, Preparation(("income", "id"), "none")).points[0].tolist() == [50000, 1]
    assert prepare(table, Preparation("all")).columns == ("id", "age", "income")


def test_points_are_read_only_rows_of_float64():
    points = prepare(read_pasted(PEOPLE)).points
    assert (points.dtype, points.flags.c_contiguous, points.flags.writeable) == (float, True, False)


@pytest.mark.parametrize(
    ("deviations", "scale"),
    [
        ([1, 5], "none"),
        ([1, 5.1], "standard"),
        ([1, 3, 14], "none"),
        ([1, 2, 9, 11], "standard"),
        ([0, 1], "none"),
    ],
)
def test_auto_standardises_past_five_times_the_lower_median_spread(deviations, scale):
    dataset = prepare(Table.of_numbers("t", np.outer([-1, 1], deviations)))
    assert dataset.scale == scale
    assert dataset.scale_reason in dataset.notes


def test_reason_for_standardising_names_the_columns():
    reason = prepare(read_pasted(PEOPLE)).scale_reason
    assert '"income" spreads 1,000 times as widely as "age"' in reason


def test_age_and_income_standardise_to_the_known_cost():
    text = "20,50000\n21,52000\n22,51000\n60,50100\n61,52100\n62,51100\n"
    halves = prepare(read_pasted(text)).points.reshape(2, 3, 2)
    assert ((halves - halves.mean(1, keepdims=True)) ** 2).sum() == pytest.approx(5.9876, abs=1e-4)


@pytest.mark.parametrize("scale", ["standard", "range"])
def test_constant_column_scales_to_zeros(scale):
    assert scaled([0.1, 0.1, 0.1], scale).tolist() == [[0], [0], [0]]


@pytest.mark.parametrize(("unit", "offset"), [(1e-15, 0), (1e-200, 0), (1e300, 0), (1, 1.7e9)])
def test_standardising_is_right_at_any_size(unit, offset):
    values = np.array([1, 2, 8, 9]) * unit + offset
    assert scaled(values, "standard").ravel() == pytest.approx(
        [-1.1314, -0.8485, 0.8485, 1.1314], abs=1e-4
    )


def test_range_runs_from_zero_to_one():
    assert scaled([2, 4, 10], "range").ravel().tolist() == [0, 0.25, 1]


def test_many_rows_are_scaled_on_those_that_are_kept():
    values = np.random.default_rng(1).normal(5, [1, 30, 2], (70_000, 3))
    values[::7, 1] = np.nan
    complete = values[np.arange(70_000) % 7 > 0]
    dataset = prepare(Table.of_numbers("t", values))
    np.testing.assert_allclose(
        dataset.points, (complete - complete.mean(0)) / complete.std(0), atol=1e-11
    )
    np.testing.assert_allclose(dataset.to_file_units(dataset.points), complete, atol=1e-11)


@pytest.mark.parametrize(
    ("text", "preparation", "said"),
    [
        (PEOPLE, Preparation(("ag.*",)), 'no column "ag.*". Its columns are "id", "name"'),
        (PEOPLE, Preparation(("name",)), '"name" is not numeric'),
        (PEOPLE, Preparation(()), "No column is chosen"),
        (PEOPLE, Preparation(scale="log"), 'no scaling "log"'),
        ("a,b\n1,\n,2\n", Preparation("all"), "Every row"),
        ("a\n1e200\n2\n", Preparation(), "too large to measure distances"),
    ],
)
def test_impossible_preparation_names_its_cause(text, preparation, said):
    with pytest.raises(DataError) as error:
        prepare(read_pasted(text), preparation)
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("text", "positions"),
    [
        ("cluster,size,income,age\n1,2,50000,20\n2,1,90000,60\n", [[20, 50000], [60, 90000]]),
        ("x,y\n20,50000\n", [[20, 50000]]),
        ("20 50000\n", [[20, 50000]]),
        ("1 7\n2 7\n3 7\n", [[1, 7], [2, 7], [3, 7]]),
        ("0,1\n0.5,2.5\n", [[0, 1], [0.5, 2.5]]),
        ("1,Ann,20,50000\n4,Dee,60,90000\n", [[20, 50000], [60, 90000]]),
    ],
)
def test_start_positions_are_matched_by_name_or_else_by_place(text, positions):
    dataset = prepare(read_pasted(PEOPLE), Preparation(scale="range"))
    expected = (np.array(positions) - [20, 50000]) / [40, 40000]
    np.testing.assert_allclose(dataset.start_from(read_pasted(text)), expected)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("20\n30\n", "has 1 numeric column, but the data is clustered on 2"),
        ("age,size\n20,3\n", 'no numbers for "income"'),
        ("age,income\n20,1\n30,\n", 'no number for "income" in row 2'),
    ],
)
def test_unfit_start_positions_are_refused(text, said):
    with pytest.raises(DataError, match=said):
        prepare(read_pasted(PEOPLE)).start_from(read_pasted(text))
