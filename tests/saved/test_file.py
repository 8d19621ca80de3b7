import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from engine import lloyd
from engine.settings import Settings
from kmeans_gui.document import workshop
from kmeans_gui.document.moment import END, Moment
from kmeans_gui.document.plan import Edit, Plan, Recipe
from kmeans_gui.document.saved.file import read_saved
from kmeans_gui.document.saved.unsaved import Ledger
from kmeans_gui.document.selection import Selection, subset_of
from kmeans_gui.document.sources import (
    DrawnSource,
    FileSource,
    PastedSource,
    SampleSource,
    TableSource,
)
from tests.saved.making import MIDWAY, ZOOM, but_for_its_data, frame_of, result_of, rich_plan, save

POINTS = np.random.default_rng(0).normal(size=(30, 2))
AWKWARD = ["", " x ", 'a "b"', "two\nlines", "cr\r\nlf", "nul\0", "\ufeffmark", "NA", "=1"]


def cells_of(table):
    return {column.name: column.cells(range(table.rows)) for column in table.columns}


def test_every_choice_and_every_step_comes_back(tmp_path):
    plan = rich_plan()
    opened = read_saved(save(plan, tmp_path / "work.kmeans", zoom=ZOOM))
    assert but_for_its_data(opened) == but_for_its_data(plan)
    assert (opened.source.moment, opened.source.zoom) == (MIDWAY, ZOOM)
    for moment in frame_of(plan, END).outline.moments:
        before, after = frame_of(plan, moment), frame_of(opened, moment)
        assert after.chart == before.chart
        for was, now in zip(before.runs, after.runs, strict=True):
            assert (now.entry, now.narration) == (was.entry, was.narration)
            assert np.array_equal(now.labels, was.labels)
    assert after.dataset.notes == before.dataset.notes
    assert after.dataset.table.reading == before.dataset.table.reading


def test_a_later_engine_has_no_say_in_what_was_saved(tmp_path, monkeypatch):
    plan = rich_plan()
    before, path = frame_of(plan, END), save(plan, tmp_path / "work.kmeans")
    monkeypatch.setattr(lloyd, "iterate", None)
    monkeypatch.setattr(workshop, "prepare", None)
    again = save(read_saved(path), tmp_path / "again.kmeans")
    for each in path, again:
        after = frame_of(read_saved(each), END)
        assert (after.run.entry, after.chart) == (before.run.entry, before.chart)


def test_saved_work_can_be_edited_further(tmp_path):
    def dragged(plan):
        edit = Edit("drag", Moment.of("assign", 1), 0, (8.0, 900.0, 3.0))
        return frame_of(plan.with_recipe(plan.recipe.edited(edit)), END).chart

    opened = read_saved(save(rich_plan(), tmp_path / "work.kmeans"))
    assert dragged(opened) == dragged(rich_plan()) != frame_of(opened, END).chart


def picture(folder):
    pixels = np.random.default_rng(0).integers(0, 256, (6, 5, 3), np.uint8)
    Image.fromarray(pixels).save(folder / "picture.png")
    return FileSource(folder / "picture.png")


def subset(_folder):
    """Of rows in which one column of numbers has none."""
    whole = Plan(PastedSource("x;y;z\n1,5;2;\n3,5;4;\n5,0;7;\n1;1;\n2;2;9\n3;3;7\n"))
    return subset_of(frame_of(whole, END).dataset, Selection.of_rows(np.arange(6) < 3))


SOURCES = {
    "subset": subset,
    "picture": picture,
    "drawing": lambda _: DrawnSource(POINTS, ("x", "y"), (-6.0, -4.5, 6.0, 4.5)),
    "pasted": lambda _: PastedSource("a\tb\n1,5\t2\n3,5\t4\n5,0\t7\n"),
    "array": lambda _: TableSource.of(np.c_[POINTS, np.full(30, np.nan)]),
    "frame": lambda _: TableSource.of(
        pd.DataFrame({"note": AWKWARD, "x": [*POINTS[:8, 0], np.inf]})
    ),
    "sample": lambda _: SampleSource("moons", 40),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_data_from_anywhere_is_saved_whole(tmp_path, kind):
    plan = Plan(SOURCES[kind](tmp_path))
    before, path = frame_of(plan, END), save(plan, tmp_path / "work.kmeans")
    (tmp_path / "picture.png").unlink(missing_ok=True)
    after = frame_of(read_saved(path), END)
    assert cells_of(after.dataset.table) == cells_of(before.dataset.table)
    assert np.array_equal(after.dataset.points, before.dataset.points)
    assert after.run.entry == before.run.entry
    assert after.run.scene.projection.bounds == before.run.scene.projection.bounds
    assert after.dataset.table.image_shape == ((6, 5) if kind == "picture" else None)


def test_a_large_flat_picture_is_not_taken_for_a_zip_bomb(tmp_path):
    Image.new("RGB", (1200, 1000)).save(tmp_path / "black.png")
    plan = Plan(FileSource(tmp_path / "black.png")).by_hand()
    assert read_saved(save(plan, tmp_path / "work.kmeans")).source.table.rows == 1_200_000


def test_settings_that_cannot_run_are_saved_all_the_same(tmp_path):
    plan = replace(rich_plan(), recipes=(Recipe(Settings(k=50)),), active=0)
    opened = read_saved(save(plan, tmp_path / "work.kmeans"))
    assert "k is 50" in frame_of(opened, END).run.problem


def test_work_is_unsaved_again_once_its_file_holds_something_else(tmp_path):
    first, path = rich_plan(), tmp_path / "work.kmeans"
    second = first.with_recipe(replace(first.recipe, edits=()))
    ledger = Ledger(Plan.opening())
    ledger.note(first, path)
    assert ledger.unsaved(first) == ledger.unsaved(first.with_settings(k=2)) == []
    ledger.note(second, path)
    assert (ledger.unsaved(first), ledger.path_of(first)) == (["edits by hand"], path)
    assert ledger.path_of(first.with_source(SampleSource())) is None


def test_k_on_saved_work_is_set_against_the_magnets_that_it_has(tmp_path):
    data, start, saved = (tmp_path / name for name in ("data.csv", "start.csv", "work.kmeans"))
    data.write_text("x,y\n0,0\n0,1\n5,5\n5,6\n9,0\n9,1\n20,20\n21,20\n")
    start.write_text("x,y\n20,20\n9,0\n5,5\n0,0\n")
    first = result_of(data, "--init", start, "--save", saved)
    assert result_of(saved, "-k", 3)["k"] == 3
    assert result_of(saved, "-k", 4)["centroids"] == first["centroids"]


def test_a_huge_value_in_a_row_left_out_does_not_stop_work_from_opening(tmp_path):
    data, saved = tmp_path / "data.csv", tmp_path / "work.kmeans"
    data.write_text("x,y\n0,0\n0,2\n5,5\n5,7\n1.7e308,\n")
    result_of(data, "-k", 2, "--save", saved)
    assert sorted(result_of(saved)["centroids"]) == [[0, 1], [5, 6]]


def test_the_steps_of_a_large_start_share_their_magnets_when_run_and_reopened(tmp_path):
    rows, saved = np.random.default_rng(0).normal(size=(600, 100)), tmp_path / "work.kmeans"
    np.save(tmp_path / "rows.npy", rows)
    arguments = tmp_path / "rows.npy", "-k", 600, "--init", "random", "--scale", "none"
    result_of(*arguments)  # so that no import is counted
    tracemalloc.start()
    made, reopened = result_of(*arguments, "--save", saved), result_of(saved)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert made["centroids"] == reopened["centroids"]
    assert peak < 600 * rows.nbytes / 2 / 3  # a third of what a copy for each step would take
    step = frame_of(read_saved(saved), Moment.of("place", 0, 40)).step
    assert step.centroids.tolist() == made["centroids"][:40]
