import random

import pytest

from kmeans_gui.document.lessons import read_lesson
from kmeans_gui.document.staging import Stager
from kmeans_gui.progress import silent
from kmeans_gui.resources import built_in_lessons

VALUES = [
    *("0", "-1", "2", "1e999", "nan", "9" * 30, "true", '""', '"end"', '"jump 0"', '"place 99"'),
    *("[]", "[[]]", "[[1], [2, 3]]", "[[1e200, 0]]", "[1, 2, 3]", '["a"]', "{}", "[{}]"),
    *("{ magnet = 9, to = [0, 0] }", '{ sample = "iris" }', "{ points = [[0, 0]] }", "1979-05-27"),
]
KEYS = "data scale k metric update start seed max_iterations compare pin show tab"
KEYS += " drag add remove refine go play say"


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ('say = "a"\nkay = 3', "page 1: 'kay' is not known here"),
        ("k = 3", "page 1: say is missing"),
        ('say = "a"\nk = 0', "page 1: k is '0'"),
        ('say = "a"\nremove = 6', "page 1: there is no magnet 6"),
        ('say = "a"\ngo = "later"', "page 1: go is 'later'"),
        ('say = "a"\nplay = true', "page 1: play needs a place"),
        ('say = "a"\nstart = [[1, "b"]]', "page 1: start should be rows of numbers"),
        ('say = "a"\ndata = { sample = "blobs", size = 1e12 }', "page 1: size is"),
        ('say = "a', "line 3"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, page, words):
    path = tmp_path / "mine.toml"
    path.write_text(f'title = "Mine"\n[[page]]\n{page}\n')
    with pytest.raises(ValueError, match=r"^mine\.toml") as raised:
        read_lesson(path)
    assert words in str(raised.value).replace('"', "'")


def mangled(rng):
    lines = rng.choice(built_in_lessons()).read_text("utf-8").splitlines()
    at = rng.randrange(len(lines))
    line = f"{rng.choice(KEYS.split())} = {rng.choice(VALUES)}"
    lines[at : at + rng.randrange(2)] = [line] if rng.random() < 0.85 else [lines[at][::2]]
    return "\n".join(lines)


def test_a_mangled_lesson_plays_or_gets_a_message(tmp_path, fuzz_rounds):
    rng, path, stager, outcomes = random.Random(0), tmp_path / "mine.toml", Stager(), set()
    for _ in range(150 * fuzz_rounds):
        path.write_text(mangled(rng), "utf-8")
        try:
            lesson = read_lesson(path)
        except ValueError as fault:
            assert str(fault).startswith("mine.toml")
            outcomes.add("refused")
            continue
        for page in lesson.pages:
            assert stager.frame(page.plan, page.cursor, silent).run.narration.heading
        outcomes.add("played")
    assert outcomes == {"refused", "played"}
