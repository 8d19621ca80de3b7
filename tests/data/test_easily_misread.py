"""Files whose layout invites a wrong reading that nobody would notice."""

import io
import json
from datetime import time, timedelta

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from kmeans_gui.data.dataset import Preparation, prepare
from kmeans_gui.data.read import read_data

COUNT = 30
X, Y = np.random.default_rng(0).uniform(1, 9, (2, COUNT)).round(2)
FRAME = pd.DataFrame({"name": [f"p{row}" for row in range(COUNT)], "x": X, "y": Y})
TEXT = FRAME.to_csv(index=False)
SHUFFLED = np.random.default_rng(1).permutation(3 * COUNT)[:COUNT]


def used(table):
    return {each.name: each.values.tolist() for each in table.columns if not each.left_out}


def is_the_clean_table(table):
    return used(table) == {"x": X.tolist(), "y": Y.tolist()}


def says(table, words):
    return any(words in note for note in table.notes)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("__index_level_0__", SHUFFLED),
        ("Unnamed: 0.1", SHUFFLED),
        ("PASSENGERID", SHUFFLED + 500),
        ("ORDERDATE", 20200101 + SHUFFLED % 28),
        ("date_of_birth", 19700101 + SHUFFLED % 28),
        ("timestamp", 1.7e9 + X),
        ("total", X / (X + Y + 1) + Y / (X + Y + 1) + 1 / (X + Y + 1)),
    ],
)
def test_what_is_no_measurement_is_left_out_however_it_is_spelt(read, name, values):
    assert len(set(values)) > 1
    assert is_the_clean_table(read(FRAME.assign(**{name: values}).to_csv(index=False)))


@pytest.mark.parametrize("name", ["paid", "amountpaid", "valid", "lipid", "Madrid", "index"])
def test_a_word_that_only_looks_like_an_identifier_is_a_measurement(read, name):
    table = read(FRAME.assign(**{name: SHUFFLED + 500}).to_csv(index=False))
    assert list(used(table)) == ["x", "y", name]


def test_an_index_kept_after_filtering_is_left_out(read):
    text = FRAME.set_index(np.sort(SHUFFLED)).reset_index().to_csv(index=False)
    assert is_the_clean_table(read(text))


def test_rounding_is_never_scaled_up():
    table = read_data({"x": X, "one": np.where(X > 5, 1.0, 1 - 2**-53)})
    points = prepare(table, Preparation("all", "standard")).points
    assert np.abs(points[:, 1]).max() < 1e-15


@pytest.mark.parametrize(
    "below",
    [
        "\nMean,5,5\nSD,2,2\n",
        "Total,150,150\nCount,30,30\n",
        FRAME.describe().to_csv(header=False),
    ],
)
def test_every_row_of_a_summary_is_skipped(read, below):
    assert is_the_clean_table(read(TEXT + below))


@pytest.mark.parametrize("name", ["SD", "SEM", "Range", "75%"])
def test_a_row_above_a_total_may_be_named_like_a_statistic(read, name):
    assert is_the_clean_table(read(TEXT.replace("p29,", f"{name},") + "Total,150,150\n"))


def test_subtotals_of_small_groups_are_known_by_one_column(read):
    groups = (f"a,{n},2.5,7.5\nb,{n + 4},3.5,8.5\nSubtotal,{2 * n + 4},3,8\n" for n in range(1, 7))
    assert read("item,units,price,margin\n" + "".join(groups)).rows == 12


def test_a_date_before_loose_commas_is_no_shifted_number(read):
    remarks = ["fine", "cold, windy"] * 15
    rows = (f"{x},{y},2024-03-04,{remark}\n" for x, y, remark in zip(X, Y, remarks, strict=True))
    assert is_the_clean_table(read("x,y,date,remark\n" + "".join(rows)))


def test_marks_with_no_header_get_no_note(read):
    for seed in range(20):
        marks = np.random.default_rng(seed).integers(40, 100, (COUNT, 3))
        assert not read(pd.DataFrame(marks, FRAME["name"]).to_csv(header=False)).notes


def test_json_from_pandas_with_pairs_or_with_years_for_rows(read):
    pairs = FRAME.assign(place=[[x, y] for x, y in zip(X, Y, strict=True)])
    years = pd.DataFrame(X.reshape(3, 10), [2019, 2020, 2021], list("abcdefghij"))
    assert (read(pairs.to_json()).rows, read(years.to_json()).rows) == (COUNT, 3)


def test_subtotal_may_be_a_category(read):
    kinds = ["Biopsy", "Subtotal", "Gross total"] * 10
    assert is_the_clean_table(read(FRAME.assign(resection=kinds).to_csv(index=False)))


@pytest.mark.parametrize("start", ["########", "#N/D"])
def test_a_row_may_start_with_a_spreadsheets_hashes(read, start):
    assert is_the_clean_table(read(TEXT.replace("p7,", f"{start},")))


def test_a_tag_beside_prices_or_gaps_is_a_row(read):
    assert read("tag,x,y\na,$1.5,2%\n#b,$2.5,3%\n#c,NA,NA\nd,$4.5,1%\n").rows == 4


def test_a_row_commented_out_is_mentioned(read):
    table = read("x,y\n1.5,2\n#3.5,4\n5.5,6\n# the end\n")
    assert (table.rows, says(table, "Took line 3 for a comment")) == (2, True)


def test_a_header_that_starts_with_a_hash_may_have_a_title(read):
    text = FRAME.rename_axis("#").to_csv()
    assert is_the_clean_table(read(f"A title\n{text}"))


def test_uneven_doses_are_a_header_and_months_may_be(read):
    values = np.random.default_rng(0).uniform(1, 9, (COUNT, 5)).round(2)
    doses = pd.DataFrame(values, FRAME["name"], [0, 15, 30, 60, 120])
    assert list(used(read(doses.to_csv()))) == ["0", "15", "30", "60", "120"]
    months = pd.DataFrame((100 * values[:, :3]).astype(int), doses.index, [202301, 202302, 202303])
    assert says(read(months.to_csv()), "(--header 1)")


def test_a_header_of_years_is_not_read_as_a_row_when_it_comes_again(read):
    years = FRAME.set_axis(["name", 2019, 2020], axis=1).to_csv(index=False)
    assert read(years + years).rows == 2 * COUNT
    other = read(years + "\n" + years.replace("2019,2020", "2021,2022"))
    assert (other.rows, says(other, "Another table")) == (COUNT, True)


@pytest.mark.parametrize("cells", ["<0.1,<0.2", "ND,ND"])
def test_a_first_row_below_detection_is_a_row(read, cells):
    table = read(TEXT.replace("\n", f"\nfirst,{cells}\n", 1))
    assert (table.rows, list(used(table))) == (COUNT + 1, ["x", "y"])


@pytest.mark.parametrize(
    ("usual", "shifted"), [("Leeds,UK", "24,Leeds,UK"), ("Leeds,", "24,Leeds,")]
)
def test_numbers_shifted_into_closing_text_are_gaps(read, usual, shifted):
    rows = [f"{900 + row},{20 + row},{usual}" for row in range(COUNT)]
    table = read("\n".join(["income,age,city,state", *rows, f"1,250,{shifted}", *rows[:3]]))
    assert np.isnan(table.columns[0].values[COUNT])
    assert says(table, "more than 4 cells on line 32")


def test_lists_of_answers_do_not_pass_for_decimal_commas_unsaid(read):
    table = read('options,income\n"1,3","39,926"\n2,"56,509"\n"2,4","23,477"\n')
    assert says(table, "If it means 39926")


def test_more_words_than_columns_are_mentioned(read):
    assert says(read("Sepal length Sepal width\n1.5 2\n3.5 4\n5.5 6\n"), "4 words for 2 columns")


@pytest.mark.parametrize(
    "content",
    [
        {"latitude": 52.5, "units": {"x": "m"}, "hourly": {"x": list(X), "y": list(Y)}},
        [{"page": 1, "total": COUNT}, FRAME.to_dict("records")],
    ],
)
def test_json_from_a_web_service(read, content):
    assert is_the_clean_table(read(json.dumps(content)))


@pytest.mark.parametrize("orient", ["columns", "split"])
def test_json_from_pandas_keeps_its_rows_and_their_names(read, orient):
    table = read(FRAME.set_index("name").set_axis([2019, 2020], axis=1).to_json(orient=orient))
    assert used(table) == {"2019": X.tolist(), "2020": Y.tolist()}
    assert table.columns[0].cells([0, 29]) == ["p0", "p29"]


def test_a_workbooks_times_and_durations_gain_no_date(read):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet, hours = book.add_worksheet(), book.add_format({"num_format": "[h]:mm"})
        sheet.write_row(0, 0, ["x", "begins", "lasts"])
        for row in 1, 2:
            sheet.write_row(row, 0, [row + 0.5])
            sheet.write_row(row, 1, [time(8 + row, 30), timedelta(hours=18 * row)], hours)
    _, begins, lasts = (each.cells([0, 1]) for each in read(content.getvalue()).columns)
    assert (begins, lasts) == (["09:30:00", "10:30:00"], ["18:00:00", "36:00:00"])


def test_long_integers_in_a_record_array_keep_their_digits():
    records = np.array([(2**60 + 1, 0.5), (2**60 + 2, 1.5)], [("key", "i8"), ("x", "f8")])
    assert read_data(records).columns[0].cells([0, 1]) == [str(2**60 + 1), str(2**60 + 2)]
