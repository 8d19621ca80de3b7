"""Spark reads a file as the local reader does, or says why it cannot."""

import gzip

import numpy as np
import polars as pl
import pytest

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import prepare
from kmeans_gui.data.options import Preparation, ReadOptions
from kmeans_gui.data.read import read_table
from kmeans_gui.progress import silent

COUNT = 3_000


@pytest.fixture
def read(spark, monkeypatch):
    """With limits so low that a small file is cut up, sampled, and seen only at its ends."""
    from kmeans_gui.data.spark import files, reading, scan

    monkeypatch.setattr(files, "HEAD_BYTES", 2_000)
    monkeypatch.setattr(files, "TAIL_BYTES", 500)
    monkeypatch.setattr(scan, "SPLIT_BYTES", 100_000)
    monkeypatch.setattr(reading, "SAMPLE_ROWS", 200)
    return lambda path, **options: reading.read_on_spark(path, ReadOptions(**options), silent)


def awkward():
    """Columns whose use shows only in all their rows."""
    random, rows = np.random.default_rng(0), np.arange(COUNT)
    return pl.DataFrame(
        {
            "ticket": random.permutation(COUNT) + 50,
            "name": [f'a "{row}", b' for row in rows],
            "income": 1e9 + random.normal(0, 500, COUNT),
            "age": np.where(rows % 97 == 5, np.nan, random.integers(18, 90, COUNT)),
            "rare": (rows == 1234) * 1.0,
            "same": np.ones(COUNT),
            "early": np.where(rows < 1400, random.random(COUNT), np.nan),
            "key": np.where(rows == 2345, 0.5, rows % 7),
            "zip": rows % 11,
        }
    ).fill_nan(None)


def assert_alike(table, local, preparation):
    ours, wanted = table.prepare(table, preparation, silent), prepare(local, preparation)
    assert [(c.name, c.left_out) for c in table.columns] == [
        (c.name, c.left_out) for c in local.columns
    ]
    assert (ours.columns, ours.all_points) == (wanted.columns, len(wanted.kept))
    assert ours.scale_reason == wanted.scale_reason
    points = ours.load(Settings().objective, silent)
    assert np.array(points.rows(range(points.count))) == pytest.approx(wanted.points, abs=1e-9)
    points.release()
    drawn = np.searchsorted(wanted.kept, table.origins[ours.kept])
    assert ours.points == pytest.approx(wanted.points[drawn], abs=1e-9)
    return ours


def test_a_csv_gives_the_local_columns_gaps_and_scaling(read, tmp_path):
    lines = awkward().write_csv(null_value="NA").splitlines()
    lines[2001] = lines[2001].replace(",1.0,NA,", ",broken,NA,")
    lines[1500:1500] = ["", "# a remark"]
    path = tmp_path / "odd [1] {a}, 50%.csv"
    path.write_bytes("\r\n".join(["\ufeffSurvey of 2020", "", *lines]).encode())
    table, local = read(path), read_table(path)
    assert (table.rows, table.all_rows) == (200, COUNT)

    ours = assert_alike(table, local, Preparation())
    assert ours.columns == ("income", "age", "rare", "key")
    notes = "\n".join(ours.notes)
    assert 'Left out 31 of 3,000 rows for gaps in "age" (31): row 6, row 103, row 200' in notes
    assert '"broken" in row 2,001' in notes
    assert_alike(table, local, Preparation(("early", "age", "zip"), "range", fill=True))

    path.write_text("x\n1\n")
    with pytest.raises(ValueError, match="has changed since it was read"):
        ours.load(Settings(metric="manhattan").objective, silent)


def test_a_folder_of_parquet_is_its_files_in_order_and_is_labelled_so(read, tmp_path):
    from kmeans_gui.export.spark_labels import write_labels

    frame = (
        awkward()
        .drop("ticket")
        .with_columns(
            when=pl.datetime(2020, 1, 1, time_unit="ns"),
            kind=pl.lit("3").cast(pl.Categorical),
            pair=pl.concat_list("zip", "rare"),
        )
    )
    folder = tmp_path / "parts"
    folder.mkdir()
    (folder / "_SUCCESS").write_text("done")
    for name, (start, stop) in {"a": (0, 10), "b": (10, 10), "c": (10, COUNT)}.items():
        frame[start:stop].write_parquet(folder / f"{name}.parquet")
    frame.write_parquet(tmp_path / "all.parquet")
    local = read_table(tmp_path / "all.parquet")
    ours = assert_alike(read(folder), local, Preparation(("age", "pair.1"), "none"))

    magnets, out = Magnets.of([[20, 5], [80, 5]]), tmp_path / "labels.parquet"
    write_labels(ours, Settings().objective, magnets, out, silent)
    written = pl.read_parquet(out)
    assert written.drop("cluster").equals(frame)
    assert written["cluster"].to_list() == [age and 1 + (age > 50) for age in frame["age"]]


ROWS = [f"p{row},{row % 7}.5,{row % 5}" for row in range(600)]


def text(*middle, end=()):
    return "\n".join(["name,x,y", *ROWS[:300], *middle, *ROWS[300:], *end]).encode()


REFUSED = {
    "a line break in a cell": (text('"two', 'lines",1,2'), "a quoted cell runs on"),
    "a ragged line": (text("q,1,2,3"), '"q,1,2,3" has 4 cells, not 3'),
    "files joined": (text("name,x,y"), "row 301 is a header"),
    "a subtotal": (text("Subtotal,1,2"), "row 301 may be a total"),
    "a labelled footer": (text(end=["Mean,3.5,2"]), "would take totals, notes or"),
    "a bare total": (text(end=["p,2095,1200"]), "its last row is the sum of the others"),
    "a price": (text('q,"$1,200",2'), r'row 301 has "\$1,200" in "x"'),
    "a late encoding": (text("é,1,2").replace("é".encode(), b"\xe9"), "begins as utf_8"),
    "UTF-16": (text().decode()[:500].encode("utf-16"), "lines of utf_16 text"),
    "gzip by another name": (gzip.compress(text()), "unpacks gzip files by their names"),
    "JSON": (b'[{"x": 1}, {"x": 2}]', "Spark reads CSV and Parquet"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_that_spark_would_read_differently_is_refused(read, tmp_path, case):
    content, cause = REFUSED[case]
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(ValueError, match=cause) as refusal:
        table = read(tmp_path / "data.csv")
        table.prepare(table, Preparation(), silent)
    assert "\n" not in str(refusal.value)


def test_files_with_other_headers_are_refused(read, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n3,5\n")
    (tmp_path / "b.csv").write_text("y,x\n1,2\n3,5\n")
    with pytest.raises(ValueError, match=r"b\.csv does not have the header of a\.csv"):
        read(tmp_path)
