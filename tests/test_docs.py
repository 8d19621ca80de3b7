"""Runs the manual's examples, a page at a time, in a folder that holds the sample tables."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from kmeans_gui.cli import main
from kmeans_gui.document.lessons import read_lesson

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(python|console|toml)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(page):
    return EXAMPLE.findall(page.read_text("utf-8"))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path, monkeypatch, qapp):
    shutil.copytree(ROOT / "assets" / "samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in examples(page):
        if language == "python":
            exec(text, names)
        elif language == "toml":
            Path("lesson.toml").write_text(text, "utf-8")
            assert read_lesson(Path("lesson.toml")).pages
        else:
            for line in re.findall(r"^\$ kmeans-gui (.*)", text.replace("\\\n", ""), re.MULTILINE):
                assert main(shlex.split(line, comments=True)) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []
