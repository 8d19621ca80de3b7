import datetime as dt
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from kmeans_gui.data.read import read_pasted
from kmeans_gui.data.table import Table
from kmeans_gui.data.texts import some_rows
from kmeans_gui.document.spreadsheet import inert, inert_series
from kmeans_gui.export.tables import write_table
from tests.saved.making import SHOPS, command, rows_of

LIVE = ["=1+1", "+A1", "-A1*2", "@SUM(1)", " =2", "\t=2", "-1+1", "+cmd|'/c x'!A0", "＝1"]
CALM = ["-3", "+4.5", "-1e-5", "-1,234.50", "-5%", "-", "a=b", "it's"]


def sheet_of(path):
    """Each cell's type and content, straight from the workbook's XML."""
    with zipfile.ZipFile(path) as book:
        xml = book.read("xl/worksheets/sheet1.xml")
    assert not re.search(rb"<f[ >]|<hyperlink", xml)
    cells = ElementTree.fromstring(xml).iterfind(".//{*}c")
    return {cell.get("r"): (cell.get("t", "n"), "".join(cell.itertext())) for cell in cells}


@pytest.fixture
def labelled(tmp_path):
    def label(source, suffix, *flags):
        if isinstance(source, str):
            (tmp_path / "in.csv").write_bytes(source.encode())
            source = tmp_path / "in.csv"
        out = tmp_path / f"out{suffix}"
        status, _, messages = command("run", source, "-k", 1, "--labels", out, *flags)
        assert status == 0, messages
        return out

    return label


def test_csv_has_every_row_and_cell_as_it_went_in(labelled):
    out = labelled(SHOPS, ".csv")
    lines = SHOPS.replace('"=1+1"', "'=1+1").splitlines()
    ends = ["cluster", *"111", "", *"11111"]
    expected = "".join(f"{line},{end}\n" for line, end in zip(lines, ends, strict=True))
    assert out.read_bytes() == expected.encode("utf-8-sig")


def test_plain_text_has_no_mark_and_late_accents_bring_one(labelled):
    lines = "x,name\n" + "".join(f"{row % 7}.5,n{row}\n" for row in range(100))
    assert labelled(lines, ".csv").read_bytes().startswith(b"x,name,cluster\n0.5,n0,1\n")
    assert labelled(lines + "1.5,é\n", ".csv").read_bytes().startswith(b"\xef\xbb\xbfx,name,")


def test_semicolons_and_decimal_commas_stay(labelled):
    text = "a;b\n-1,50;x\n2,25;y\n"
    assert labelled(text, ".csv").read_text() == "a;b;cluster\n-1,50;x;1\n2,25;y;1\n"
    assert sheet_of(labelled(text, ".xlsx"))["A2"] == ("n", "-1.5")


def test_an_existing_cluster_column_is_kept(labelled):
    assert rows_of(labelled("x,cluster\n1.5,a\n2.5,b\n", ".tsv"), "\t") == [
        ["x", "cluster", "cluster (2)"],
        ["1.5", "a", "1"],
        ["2.5", "b", "1"],
    ]


def test_formulas_are_guarded_and_numbers_are_not():
    expected = [f"'{cell}" for cell in LIVE] + CALM
    assert list(map(inert, LIVE + CALM)) == expected
    assert inert_series(pl.Series(LIVE + CALM)).to_list() == expected


def test_a_workbook_types_each_cell(labelled):
    text = "=x,code,note,card\n-0.30000000000000004,0042,=1+1,1234567890123456789\n"
    text += "NA,0043,http://a.example,2\n2.50,0044,<r>&</r>,3\n"
    cells = sheet_of(labelled(text, ".xlsx", "--columns", "=x"))
    texts = {name: cell for name, (kind, cell) in cells.items() if kind != "n"}
    assert [texts[name] for name in ("A1", "A3", "B2", "C2", "C3", "C4", "D2")] == [
        *("=x", "NA", "0042", "=1+1", "http://a.example", "<r>&</r>", "1234567890123456789")
    ]
    assert [cells["A2"], cells["A4"]] == [("n", "-0.30000000000000004"), ("n", "2.5")]
    assert cells["E2"] == ("n", "1") and "E3" not in cells


def test_a_workbooks_cells_come_out_as_they_went_in(labelled, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet, day = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, ["x", "code", "day", "paid"])
        for row, x in enumerate([1e-12, -2.5, 123456.789], 1):
            sheet.write_row(row, 0, [x, f"00{row}", None, row > 1])
            sheet.write_datetime(row, 2, dt.date(2020, 1, row), day)
    before, after = (
        sheet_of(tmp_path / "in.xlsx"),
        sheet_of(labelled(tmp_path / "in.xlsx", ".xlsx")),
    )
    for name in "A2", "A3", "A4", "C2", "C4", "D2", "D3":
        assert after[name] == before[name]
    assert after["B2"][1] == "001"
    assert rows_of(labelled(tmp_path / "in.xlsx", ".csv"))[2] == [
        *("-2.5", "002", "2020-01-02", "true", "1")
    ]


def test_parquet_cells_come_out_as_they_went_in(labelled, tmp_path):
    frame = pl.DataFrame(
        {
            "^x.*$": [0.1 + 0.2, -1e-300, 4.0],
            "id": [2**62 + 1, None, -7],
            "code": ["0042", "0043", None],
            "*": ["=1", "é", "a,b"],
            "day": [dt.date(1850, 1, 2), None, dt.date(2020, 5, 6)],
            "at": [dt.datetime(2020, 1, 2, 3, 4, 5, 678901)] * 3,
            "paid": [True, None, False],
            "far": [np.inf, None, 2.0],
        }
    )
    frame.write_parquet(tmp_path / "in.parquet")
    out = pl.read_parquet(labelled(tmp_path / "in.parquet", ".parquet", "--columns", "^x.*$"))
    assert out.to_dict(as_series=False) == frame.to_dict(as_series=False) | {"cluster": [1, 1, 1]}
    assert out.dtypes[:-1] == frame.dtypes


def test_text_becomes_parquet_numbers_only_where_nothing_is_lost(labelled):
    out = labelled("x,code,price,n\n1.50,0042,$3,1\nNA,0043,$4,2\n2,7,$5,3\n", ".parquet")
    expected = {
        "x": [1.5, None, 2.0],
        "code": ["0042", "0043", "7"],
        "price": ["$3", "$4", "$5"],
        "n": [1, 2, 3],
        "cluster": [1, None, 1],
    }
    assert_frame_equal(pl.read_parquet(out), pl.DataFrame(expected))


def test_many_numbers_are_spelt_as_few_are_and_keep_their_order(tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(70_000, 2)) * 10.0 ** random.integers(-20, 20, (70_000, 2))
    write_table(Table.of_numbers("numbers", values), tmp_path / "out.csv")
    expected = [[repr(each).removesuffix(".0") for each in row] for row in values.tolist()]
    assert rows_of(tmp_path / "out.csv")[1:] == expected


def test_what_a_workbook_cannot_hold_is_refused_not_cut(tmp_path):
    with pytest.raises(ValueError, match="has 1,048,576 rows, and a workbook has room"):
        write_table(Table.of_numbers("long", np.zeros(2**20)), tmp_path / "out.xlsx")
    (tmp_path / "in.csv").write_text(f"x,note\n1,a\n2,b\n3,{'z' * 40_000}\n")
    status, _, message = command("run", tmp_path / "in.csv", "--labels", tmp_path / "out.xlsx")
    assert status == 2 and "40,000 characters" in message
    assert [each.name for each in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_cancel_leaves_the_earlier_file_whole(tmp_path, suffix):
    def cancel(_doing, fraction):
        if fraction == 1:
            raise KeyboardInterrupt

    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_table(Table.of_numbers("numbers", np.ones((9, 2))), path, cancel)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_some_of_the_rows_are_written_as_all_of_them_would_be(tmp_path):
    table = some_rows(read_pasted("x;y\n1,5;2\n3,5;4\n"), np.array([1]), "One row")
    write_table(table, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == "x;y\n3,5;4\n"


def test_codes_and_long_decimals_from_parquet_lose_nothing(tmp_path):
    cells = {"code": ["1.10", "1.1", "2.5"], "sum": ["12345678901234567.89", "1.50", "2.25"]}
    pl.DataFrame(cells | {"x": [0.5, 1.5, 9.5]}).write_parquet(tmp_path / "in.parquet")
    out = tmp_path / "out.parquet"
    command("run", tmp_path / "in.parquet", "-k", 2, "--columns", "x", "--labels", out)
    assert pl.read_parquet(out).select(list(cells)).to_dict(as_series=False) == cells
