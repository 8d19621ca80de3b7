import gzip
import io
import random
import struct
import threading
import zipfile
import zlib

import fastexcel
import numpy as np
import pytest

from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.read import read_data, read_pasted, read_table
from tests.data.fuzzing import fuzz
from tests.data.test_delimited import CLEAN, RESAVED
from tests.data.test_formats import FILES, ROWS, ods, written, xlsx


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("table.csv", CLEAN)


def xlsx_with(old, new):
    def write(file):
        with zipfile.ZipFile(io.BytesIO(FILES["xlsx"])) as whole, zipfile.ZipFile(file, "w") as to:
            for name in whole.namelist():
                to.writestr(name, whole.read(name).replace(old, new))

    return written(write)


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    size = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(size) + chunk(b"IDAT")


BAD = {
    "empty": (b"", "is empty"),
    "blank": (" \n\n", "is empty"),
    "comments": ("# one\n# two\n", "only comments"),
    "header only": ("x,y\n", "no rows of data"),
    "words": ("a,b\nc,d\n", 'no column of numbers, only "a" (text)'),
    "noise": (random.Random(0).randbytes(5000), "binary file"),
    "zeros": (bytes(5000), "binary file"),
    "web page": ("<!DOCTYPE html>\n<html>\n<p>404</p>\n</html>\n", "web page"),
    "cut workbook": (FILES["xlsx"][:2000], "looks like a workbook"),
    "empty workbook": (xlsx(Data=[]), "is empty"),
    "unclosed OpenDocument": (ods([["x"], ["</table:table-cell><a"]]), "looks like a workbook"),
    "old workbook that claims 4 billion rows": (
        FILES["xls"].replace(b"\0\2\16\0\0\0\0\0\4\0\0\0", b"\0\2\16\0\0\0\0\0\4\0\0\xff"),
        "looks like a workbook",
    ),
    "endless row number": (xlsx_with(b'r="C4"', b'r="C%s"' % (b"9" * 30)), "stray cells"),
    "too many texts": (xlsx_with(b'uniqueCount="', b'uniqueCount="9999999999'), "more texts"),
    "zip": (written(zipped), "zip archive"),
    "cut Parquet": (FILES["Parquet"][:-20], "looks like a Parquet file"),
    "cut gzip": (RESAVED["gzip"][:-12], "looks like a gzip file"),
    "cut npy": (written(lambda file: np.save(file, np.ones((9, 9))))[:-8], "a NumPy file"),
    "cube": (written(lambda file: np.save(file, np.ones((2, 2, 2)))), "shape (2, 2, 2)"),
    "cut picture": (png_header(9, 9), "looks like a picture"),
    "cut JSON": ('[{"x": 1},\n{"x": ', "not valid JSON at line"),
    "deep JSON": ("[" * 100_000, "nested too deeply"),
    "ARFF without data": ("@relation r\n@attribute x real\n", "@data"),
    "too many pixels": (png_header(10_000, 9_000), "80,000,000 pixels"),
    "far too many pixels": (png_header(90_000, 90_000), "80,000,000 pixels"),
    "too many columns": ("1," * 60_000 + "\n", "limit is 50,000"),
    "far cell": (xlsx(Data=[*ROWS, *[[]] * 99_999, [*[None] * 16_000, 1]]), "stray cells"),
}


@pytest.mark.parametrize("kind", BAD)
def test_bad_file_gets_a_message_naming_the_cause(read, kind):
    content, said = BAD[kind]
    with pytest.raises(DataError) as error:
        read(content)
    assert said in str(error.value)
    assert "table.dat" in str(error.value)


def test_folder_and_missing_file_are_named(tmp_path):
    with pytest.raises(DataError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(DataError, match="does not exist"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"header": 99}, "no column names on line 99"),
        ({"header": -1}, "cannot be -1"),
        ({"separator": "ab"}, "separator cannot be"),
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "ascii"}, "line 2 cannot be decoded"),
    ],
)
def test_impossible_option_is_refused(read, options, said):
    with pytest.raises(DataError, match=said):
        read(CLEAN.replace("Ann", "Zoë"), **options)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ([[1, 2], [3]], "2 in row 1 and 1 in row 2"),
        ([], "no rows"),
        ([["a"], ["b"]], "no column of numbers"),
        ([np.nan], "nothing but gaps"),
        (np.array([1j]), "complex"),
        (7, "not a table"),
    ],
)
def test_bad_data_in_memory_is_refused(data, said):
    with pytest.raises(DataError, match=said):
        read_data(data)


def test_empty_clipboard_is_refused():
    with pytest.raises(DataError, match="no text to paste"):
        read_pasted(" \n")


@pytest.mark.parametrize(
    "content", [CLEAN, FILES["Parquet"], FILES["JSON records"], FILES["xlsx"]], ids=len
)
def test_table_past_the_limit_on_cells_is_refused(read, monkeypatch, content):
    monkeypatch.setattr("kmeans_gui.data.limits.MAX_CELLS", 8)
    with pytest.raises(DataError, match="limit is 8 cells"):
        read(content)


def test_gzip_is_refused_as_it_unpacks_past_the_limit(read, monkeypatch):
    monkeypatch.setattr("kmeans_gui.data.limits.MAX_BYTES", 5_000_000)
    with pytest.raises(DataError, match="more than 5 MB"):
        read(gzip.compress(b"1,2\n" * 3_000_000, 1))


def test_table_past_the_memory_at_hand_is_refused(read, monkeypatch):
    monkeypatch.setattr("kmeans_gui.data.limits.free_memory", lambda: 20_000_000)
    with pytest.raises(DataError, match="only 20 MB is free"):
        read(b"1.5,2\n" * 1_000_000)


@pytest.mark.parametrize(
    "content",
    [CLEAN, RESAVED["gzip"], FILES["xlsx"], FILES["Parquet"], FILES["JSON Lines"]],
    ids=len,
)
def test_cancelling_at_any_report_stops_the_work_with_the_callers_own_exception(
    saved, monkeypatch, content
):
    monkeypatch.setattr("kmeans_gui.data.threads.SECONDS_BETWEEN_REPORTS", 60)
    path, reports = saved(content), []

    def load(progress):
        prepare(read_table(path, progress=progress), progress=progress)

    load(lambda doing, fraction: reports.append(fraction))
    assert all(fraction is None or 0 <= fraction <= 1 for fraction in reports)
    for last in range(len(reports)):
        remaining = iter(range(last))
        with pytest.raises(KeyError, match="cancelled"):
            load(
                lambda doing, fraction, left=remaining: next(left, None) is None and {}["cancelled"]
            )


def test_workbook_is_cancelled_while_its_parser_still_runs(saved, monkeypatch):
    started, release, ended = threading.Event(), threading.Event(), threading.Event()

    def slow(*args, **kwargs):
        started.set()
        release.wait(10)
        ended.set()

    def progress(doing, fraction):
        if started.is_set():
            raise KeyError("cancelled")

    monkeypatch.setattr(fastexcel.ExcelReader, "load_sheet", slow)
    with pytest.raises(KeyError, match="cancelled"):
        read_table(saved(FILES["xlsx"]), progress=progress)
    assert not ended.is_set()
    release.set()


def test_long_file_reports_its_progress_all_the_way(saved, small_blocks):
    reports = []
    read_table(saved("1.5,2\n3,4\n" * 2000), progress=lambda *report: reports.append(report))
    fractions = [fraction for doing, fraction in reports if doing == "Reading the rows"]
    assert len(fractions) >= 9
    assert (fractions, fractions[-1]) == (sorted(fractions), 1)


def test_a_damaged_file_of_any_format_gives_points_or_a_message(tmp_path, fuzz_rounds):
    assert set(fuzz(tmp_path, seed=0, count=110 * fuzz_rounds)) == {"read", "refused"}
