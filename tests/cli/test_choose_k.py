import json

import pytest

from kmeans_gui.cli import main

PAIRS = "x\n0\n1\n100\n101\n200\n201\n"


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(PAIRS)

    def run(*flags, name="choose-k", file="pairs.csv"):
        return main([name, file, *flags]), *capsys.readouterr()

    return run


def test_json_gives_the_suggestion_and_each_score(command):
    status, output, _ = command("--json")
    facts = json.loads(output)
    assert (status, facts["suggested"]) == (0, 3)
    costs = {each["k"]: each["cost"] for each in facts["scores"]}
    assert costs == pytest.approx({2: 10_001.5, 3: 1.5, 4: 1, 5: 0.5})
    assert facts["scores"][1]["silhouette"] == pytest.approx(1 - (4 / 99.5 + 2 / 100.5) / 6)


def test_a_short_search_suggests_nothing_and_says_how_to_go_on(command):
    assert json.loads(command("--max-k", "2", "--json")[1])["suggested"] is None
    assert "To search further, add: --max-k" in command("--max-k", "2")[1]


def test_the_printed_flags_give_that_very_run(command):
    *_, verdict, advice = command()[1].splitlines()
    assert verdict.startswith("Suggested k: 3. ")
    flags = advice.split(": ")[1].split()
    assert json.loads(command(*flags, "--json", name="run")[1])["cost"] == 1.5


def test_saved_work_is_swept_with_its_own_settings(command):
    command("--metric", "manhattan", "--plain-cost", "--save", "work.kmeans", name="run")
    assert json.loads(command("--json", file="work.kmeans")[1])["scores"][1]["cost"] == 3


def test_each_figure_is_written(command, tmp_path):
    assert command("--figure", "k.svg", "--figure", "k.png")[0] == 0
    assert "<svg" in (tmp_path / "k.svg").read_text("utf-8")
    assert (tmp_path / "k.png").read_bytes().startswith(b"\x89PNG")


def test_a_figure_never_replaces_the_input(command, tmp_path):
    (tmp_path / "pairs.png").write_text(PAIRS)
    status, _, message = command("--figure", "./pairs.png", file="pairs.png")
    assert (status, (tmp_path / "pairs.png").read_text()) == (2, PAIRS)
    assert "also an input" in message


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--figure k.gif", ".png, .svg or .pdf"),
        ("--figure nowhere/k.png", "no folder"),
        ("--max-k 1", "2 or more"),
        ("-k 3", "--max-k"),
    ],
)
def test_a_bad_flag_is_refused_before_the_file_is_read(command, flags, words):
    status, output, message = command(*flags.split(), file="absent.csv")
    assert (status, output) == (2, "")
    assert words in message
