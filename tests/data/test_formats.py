import datetime
import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from PIL import Image

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.read import read_data
from tests.data.tables import cells, column, left_out, names, notes, points

COLUMNS = {"name": ["Ann", "Bob", "Cy"], "x": [1.5, 3.0, 5.0], "y": [-20, 1200, 7]}
POINTS = [[1.5, -20], [3, 1200], [5, 7]]
FRAME = pd.DataFrame(COLUMNS)
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
RECORDS = FRAME.to_json(orient="records")


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def xlsx(top=0, left=0, hidden=(), **sheets):
    def write(file):
        with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for at, row in enumerate(rows):
                    sheet.write_row(top + at, left, row)
                sheet.hide() if title in hidden else sheet.activate()

    return written(write)


def ods(rows):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        number = f' office:value="{value}"' * (kind == "float")
        return f'<table:table-cell office:value-type="{kind}"{number}><text:p>{value}</text:p></table:table-cell>'  # noqa: E501

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )

    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>"
                f'<table:table table:name="Data">{body}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>",
            )

    return written(write)


ARFF = (
    "% A remark\n@RELATION r\n@attribute name string\n@attribute 'x' real\n@attribute y numeric\n"
)
FILES = {
    "xlsx": xlsx(Data=ROWS),
    "xlsx off the corner": xlsx(top=3, left=2, Data=ROWS),
    "xlsx with title and totals": xlsx(Data=[["Survey"], [], *ROWS, [], ["Total", 9.5, 1187]]),
    "xlsx with numbers as text": xlsx(
        Data=[ROWS[0], ["Ann", "1.5", "-$20"], ["Bob", 3, "$1,200"], ROWS[3]]
    ),
    "xlsx behind a cover": xlsx(Cover=[["Version", 3]], Empty=[], Data=ROWS),
    "xlsx behind a hidden sheet": xlsx(hidden=["Work"], Work=[[1, 2]] * 99, Data=ROWS),
    "xls": Path(__file__).with_name("rows.xls").read_bytes(),
    "OpenDocument": ods(ROWS),
    "Parquet": written(pl.DataFrame(COLUMNS).write_parquet),
    "npy with fields": written(
        lambda f: np.save(f, np.rec.fromarrays(COLUMNS.values(), names=list(COLUMNS)))
    ),
    "JSON records": RECORDS,
    "JSON Lines": FRAME.to_json(orient="records", lines=True),
    "JSON in a wrapper": f'{{"meta": {{"n": 3}}, "result": {{"rows": {RECORDS}}}}}',
    "JSON split": FRAME.to_json(orient="split"),
    "JSON with a schema": FRAME.to_json(orient="table", index=False),
    "JSON columns": json.dumps(COLUMNS),
    "JSON rows": json.dumps(ROWS),
    "JSON in a fence": f"```json\n{RECORDS}\n```",
    "JSON in UTF-16": RECORDS.encode("utf-16"),
    "gzipped JSON": gzip.compress(RECORDS.encode()),
    "ARFF": ARFF + "@data\n'Ann, B.',1.5,-20\n% A remark\nBob,3,1200\n'Cy\\'s', 5, 7\n",
    "sparse ARFF": ARFF + "@data\n{0 Ann, 1 1.5, 2 -20}\n{1 3, 2 1200}\n{0 'a, 1 b',1 5,2 7}\n",
    "Orange": "name\tx\ty\ns\tc\tcontinuous\nmeta\t\t\nAnn\t1.5\t-20\nBob\t3\t1200\nCy\t5\t7\n",
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_is_known_by_its_content(read, kind):
    table = read(FILES[kind])
    assert (names(table), table.rows, points(table)) == (list(COLUMNS), 3, POINTS)


@pytest.mark.parametrize("orient", ["columns", "index"])
def test_json_keyed_by_row_label_keeps_the_labels_out(read, orient):
    assert points(read(FRAME.to_json(orient=orient))) == POINTS


def test_json_column_may_start_or_turn_odd_in_a_late_batch(read, monkeypatch):
    monkeypatch.setattr("kmeans_gui.data.formats.json_records.BATCH", 10)
    records = [{"x": n + 0.5} for n in range(450)] + [{"x": "lost", "y": 2.5}]
    table = read(json.dumps({"data": records}))
    assert points(table) == [[n + 0.5] for n in range(450)]
    assert (table.columns[1].values[-1], table.columns[1].gaps) == (2.5, 450)
    assert '"lost" in row 451' in " ".join(table.notes)


def test_json_fields_may_be_nested_missing_or_late(read):
    table = read(
        '[{"at": {"x": 1}, "v": [1, 2]}, {"at": {"x": NaN}, "v": [3, 4], "z": 9007199254740993}]'
    )
    assert names(table) == ["at.x", "v.1", "v.2", "z"]
    assert (column(table, "at.x").gaps, cells(table, "z")) == (1, ["", "9007199254740993"])


@pytest.mark.parametrize("lines", [False, True])
@pytest.mark.parametrize("odd", ['"about 5"', "true", "NaN"])
def test_large_json_reports_a_late_odd_value_and_a_late_key(read, lines, odd):
    records = [f'{{"x": {n % 7}.5, "padding": "{"a" * 900}"}}' for n in range(6000)]
    records[-1] = f'{{"x": {odd}, "late": 1}}'
    table = read("\n".join(records) if lines else f"[{','.join(records)}]")
    assert names(table) == ["x", "padding", "late"]
    assert points(table) == [[n % 7 + 0.5] for n in range(5999)]
    assert ("in row 6,000" in notes(table)) == (odd != "NaN")


def test_declared_classes_are_not_clustered_on(read):
    arff = read("@relation r\n@attribute x real\n@attribute c {1,2}\n@data\n1,2\n?,1\n4,1\n")
    assert (left_out(arff), points(arff)) == ({"c": "categories"}, [[1], [4]])
    orange = read("x\ty\tz\nc\tc\td\n\tclass\t\n1\t2\t1\n4\t5\t0\n")
    assert left_out(orange) == {"y": "the class", "z": "categories"}


def test_workbook_keeps_every_digit_and_its_text_and_dates(read):
    rows = [[1 / 3, "0042", datetime.date(2020, 1, 2)], [1.25e-12, "7", datetime.date(2021, 3, 4)]]
    table = read(xlsx(Data=[["x", "part", "when"], *rows]))
    assert points(table) == [[1 / 3], [1.25e-12]]
    assert (cells(table, "part"), cells(table, "when")) == (
        ["0042", "7"],
        ["2020-01-02", "2021-03-04"],
    )


def test_large_workbook_is_read_without_its_parser_in_this_process(read, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('Loaded the settings', end='')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("kmeans_gui.data.formats.workbook_check.FEW_CELLS", 3)
    monkeypatch.delattr("fastexcel.read_excel")
    table = read(xlsx(hidden=["Work"], Work=[[1, 2]] * 99, Data=[["x"], [1e-12], [2.5]]))
    assert (points(table), table.sheets) == ([[1e-12], [2.5]], ("Work", "Data"))


def test_workbook_reports_an_odd_cell_by_its_sheet_row(read):
    table = read(xlsx(top=4, Data=[*ROWS, ["Dee", "lost", 1], ["Ed", 2, 2]]))
    assert '"lost" in row 4 (sheet row 9)' in notes(table)
    assert table.reading.header == 5


def test_other_sheets_are_offered_and_can_be_chosen(read):
    book = xlsx(Data=ROWS, More=[["z"], [8], [9]])
    table = read(book)
    assert (table.sheets, table.alternatives[0].options.sheet) == (("Data", "More"), "More")
    assert points(read(book, sheet="more")) == points(read(book, sheet="2")) == [[8], [9]]
    with pytest.raises(DataError, match=r'no sheet "Less"\. Choose from "Data" and "More"'):
        read(book, sheet="Less")


def test_parquet_vectors_become_columns_and_other_types_stay_text(read):
    frame = pl.DataFrame(
        {
            "^v.*$": [[1.0, 2.0], [3.0, 5.0]],
            "when": [datetime.date(2020, 1, 2), None],
            "tags": [["a"], []],
            "raw": [b"\xff", b""],
            "wait": [datetime.timedelta(1)] * 2,
        }
    )
    table = read(written(frame.write_parquet))
    assert (points(table), column(table, "when").kind) == ([[1, 2], [3, 5]], "date")


@pytest.mark.parametrize("dtype", ["f4", ">f8", "u1"])
@pytest.mark.parametrize("order", "CF")
def test_npy_is_used_whole(read, dtype, order):
    array = np.array([[0, 7, 200], [1, 7, 15]], dtype, order=order)
    assert points(read(written(lambda file: np.save(file, array)))) == array.tolist()


def test_pickled_npy_is_never_loaded(read):
    with pytest.raises(DataError, match="pickled"):
        read(written(lambda file: np.save(file, np.array([[1, 2]], object))))


@pytest.mark.parametrize("kind", ["PNG", "BMP", "GIF", "TIFF"])
def test_picture_opens_as_its_pixels(read, kind):
    pixels = np.arange(18, dtype=np.uint8).reshape(2, 3, 3) * 10
    table = read(written(lambda file: Image.fromarray(pixels).save(file, kind)))
    assert (table.image_shape, names(table)) == ((2, 3), ["red", "green", "blue"])
    assert points(table) == pixels.reshape(6, 3).tolist()


def test_picture_is_read_as_it_is_shown(read):
    clear = Image.fromarray(np.array([[[9, 9, 9, 0], [1, 2, 3, 255]]], np.uint8))
    assert points(read(written(lambda f: clear.save(f, "PNG")))) == [[255] * 3, [1, 2, 3]]
    deep = Image.fromarray(np.array([[0, 1000, 5000]], np.uint16))
    assert [round(p[0]) for p in points(read(written(lambda f: deep.save(f, "PNG"))))] == [
        0,
        51,
        255,
    ]
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = written(lambda file: Image.new("RGB", (3, 2)).save(file, "JPEG", exif=turned))
    assert read(photo).image_shape == (3, 2)


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.set_index("name"),
        FRAME.astype(str),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        COLUMNS,
        FRAME.to_dict("records"),
        ROWS[1:],
        POINTS,
        np.array(POINTS, np.float32),
    ],
    ids=lambda data: type(data).__name__,
)
def test_data_in_memory_opens(data):
    assert points(read_data(data)) == POINTS


def test_missing_values_in_memory_are_gaps():
    for data in (
        [1, None, 4],
        np.array([1, np.inf, 4]),
        np.ma.masked_equal([1, -999, 4], -999),
        pd.Series([1, None, 4], dtype="Int64"),
        pl.Series([1, None, 4]),
    ):
        assert points(read_data(data)) == [[1], [4]]


@pytest.mark.parametrize("wrap", [np.asarray, pl.Series, lambda a: pd.Series(a, copy=False)])
def test_callers_data_is_neither_changed_nor_shared(wrap):
    array = np.array([1.0, 2.0, 4.0])
    table = read_data(wrap(array))
    array[0] = 99  # Raises if reading had made the array read-only.
    assert points(table) == [[1], [2], [4]]


def test_arrays_and_flags_need_no_heavy_library():
    script = """
import sys
import kmeans_gui.cli.inspect
assert "numpy" not in sys.modules
from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.read import read_data
prepare(read_data([[1, 2], [3, 4]])).table.columns[0].cells([0])
assert not {"polars", "PIL", "fastexcel", "charset_normalizer"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


STORED = [["x", "typed"], [1.234, "1,5"], [2, "2,5"], [3.125, "4,25"]]


@pytest.mark.parametrize("content", [xlsx(Data=STORED), json.dumps(STORED)], ids=["xlsx", "JSON"])
def test_a_stored_number_keeps_its_value_beside_text_with_decimal_commas(read, content):
    table = read(content)
    again = read(content, **vars(table.reading))
    assert points(table) == points(again) == [[1.234, 1.5], [2, 2.5], [3.125, 4.25]]
