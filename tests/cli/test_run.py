import json
import subprocess
import sys

import numpy as np
import pytest

from engine import KMeans
from kmeans_gui.cli import main, progress_line
from tests import oracle


@pytest.fixture
def run(tmp_path, capsys):
    def ran(text, *flags, status=0):
        path = tmp_path / "data.csv"
        path.write_text(text)
        assert main(["run", str(path), *map(str, flags)]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in flags else printed

    return ran


def as_csv(points):
    return "\n".join(",".join(map(repr, row)) for row in points.tolist())


def test_the_summary_is_for_people(run):
    assert run("x,y\n0,0\n0,2\n10,0\n10,4\n", "-k", 2, "--init", "farthest").out.splitlines() == [
        "data.csv: 4 rows, 2 columns, scaling: none",
        "k = 2, Euclidean, Farthest first, seed 0",
        "Converged after 1 iteration",
        "Sum of squared distances: 10.0000, 50% below its start",
        "",
        "cluster  points     x     y",
        "      1       2  10.0  2.00",
        "      2       2   0.0  1.00",
    ]


@pytest.mark.parametrize("series", range(8))
def test_spambase_gives_its_known_series(shared_data, capsys, series):
    folder = shared_data / "spambase"
    case = json.loads((folder / "expected.json").read_text())[series]
    flags = f"--metric {case['metric']} --update {case['update']} --columns all --scale none"
    flags += " --max-iterations 20 --json" + " --plain-cost" * (not case["squared"])
    main(["run", str(folder / "data.txt"), "--init", str(folder / case["init"]), *flags.split()])
    costs = json.loads(capsys.readouterr().out)["costs"]
    costs += costs[-1:] * (len(case["costs"]) - len(costs))
    assert costs == pytest.approx(case["costs"], rel=case["tolerance"])


@pytest.mark.parametrize("rows", [200, 6000])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"metric": "cosine", "init": "random", "seed": 4},
        {"metric": "manhattan", "update": "median"},
    ],
)
def test_window_command_and_engine_end_alike(run, drive, rows, settings):
    points, settings = oracle.blobs(rows, 3, groups=6), {"k": 4, "seed": 0} | settings
    model = KMeans(**settings)
    model.fit(points)
    flags = [f"--{name}={value}" for name, value in settings.items() if name != "k"]
    result = run(as_csv(points), "-k", 4, "--scale=none", "--json", *flags)
    user = drive(points, scale="none", **settings)
    user.do("finish")
    assert result["cost"] == model.cost == user.current.cost
    assert result["centroids"] == model.centroids.tolist() == user.current.centroids.tolist()


def test_a_row_with_a_gap_is_left_out_and_counted(run):
    result = run("v,w\n0,a\n1,b\nNaN,c\n10,d\n11,e\n", "-k", 2, "--json")
    assert (result["rows"], result["rows_used"]) == (5, 4)
    assert sorted(result["centroids"]) == [[0.5], [10.5]]


def test_unlike_units_are_standardised_and_that_is_said(run):
    people = "20,50000\n21,52000\n22,51000\n60,50100\n61,52100\n62,51100\n"
    result = run(people, "-k", 2, "--refine", "--json")
    assert (result["scale"], result["cost"]) == ("standard", pytest.approx(5.9876, abs=1e-4))
    assert np.sort(result["centroids"], axis=0) == pytest.approx(
        np.array([[21, 51000], [61, 51100]])
    )
    assert "standardised" in run(people, "-k", 2).err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["-k", 3], "only 2 distinct points"),
        (["-k", 0], "k is 0"),
        (["--metric", "cosine", "--update", "median"], "no median"),
        (["--init", "nowhere.csv"], "neither a file nor one of"),
        (["--columns", "z"], "z"),
    ],
)
def test_bad_settings_get_one_line_and_status_2(run, flags, words, monkeypatch):
    monkeypatch.setattr(progress_line, "PATIENCE", 1e9)
    printed = run("x\n2.5\n2.5\n7.5\n", *flags, status=2)
    assert words in printed.err and printed.err.count("\n") == 1 and not printed.out


def test_long_work_shows_progress_apart_from_the_result(run, monkeypatch):
    monkeypatch.setattr(progress_line, "PATIENCE", 0)
    monkeypatch.setattr(progress_line, "LOG_INTERVAL", 0)
    printed = run(as_csv(oracle.blobs(50, 2)))
    assert "Iteration 1..." in printed.err and "..." not in printed.out


@pytest.mark.parametrize(
    ("flag", "words"), [("--help", "choose-k"), ("--version", "kmeans-gui 0.")]
)
def test_help_and_version(capsys, flag, words):
    with pytest.raises(SystemExit, match="0"):
        main([flag])
    assert words in capsys.readouterr().out


def test_a_small_run_imports_neither_qt_nor_the_compiler():
    script = "import sys, kmeans_gui.cli as c; c.main(['run', '-']); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], input="1\n5\n20\n21\n", capture_output=True, text=True
    )
    assert "Converged" in done.stdout
    assert not {"PySide6", "pyqtgraph", "numba", "matplotlib"} & set(done.stdout.split())


@pytest.mark.parametrize("disk", ["roomy", "full"])
def test_a_table_that_waits_on_disk_gives_the_same_result(run, tmp_path, monkeypatch, disk):
    text, labels = "v,w,name\n0.0,1,a\n01,1,b\nNA,2,c\n10,3,d\n1.1e1,3,e\n", tmp_path / "out.csv"
    monkeypatch.setattr("kmeans_gui.data.table.MOST_NUMBERS_IN_MEMORY", 3)
    monkeypatch.setattr("kmeans_gui.data.storage.MOST_IN_MEMORY", 3)
    monkeypatch.setattr("kmeans_gui.data.storage.PIECE", 16)
    if disk == "full":
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "nowhere"))
    result = run(text, "-k", 2, "--scale=none", "--json", "--labels", labels)
    assert (sorted(result["centroids"]), result["cost"]) == ([[0.5, 1], [10.5, 3]], 1)
    rows = [line.rsplit(",", 1) for line in labels.read_text("utf-8-sig").splitlines()]
    assert [cells for cells, _ in rows] == text.splitlines()
    assert [cluster for _, cluster in rows[1:]] in (
        ["1", "1", "", "2", "2"],
        ["2", "2", "", "1", "1"],
    )
