"""For a long run: MONKEY_SEEDS=0:200 pytest tests/ui/test_monkey.py, at 500 actions a seed."""

import os

import pytest

from tests.ui.monkey import Monkey

SEEDS = range(*map(int, os.environ.get("MONKEY_SEEDS", "0:1").split(":")))
ACTIONS = 500


@pytest.mark.parametrize("seed", SEEDS)
def test_no_sequence_of_actions_breaks_the_window(drive, tmp_path, monkeypatch, seed):
    monkeypatch.chdir(tmp_path)  # where exports go
    monkey = Monkey(drive, tmp_path, seed)
    try:
        for _ in range(ACTIONS):
            monkey.act()
    finally:
        print("The last actions:", *monkey.log[-15:], sep="\n")
