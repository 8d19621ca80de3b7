from dataclasses import replace

import numpy as np
import pytest

from engine.settings import Settings
from kmeans_gui.data.options import Preparation, ReadOptions
from kmeans_gui.document.moment import END, Moment
from kmeans_gui.document.plan import Edit, Plan, Recipe
from kmeans_gui.document.saved.file import read_saved
from kmeans_gui.document.sources import FileSource, SampleSource, TableSource
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.export.script import script_for
from kmeans_gui.progress import silent
from tests.saved.making import frame_of, rich_plan, save


def awkward_file(folder):
    path = folder / "it's {a} \\n.csv"
    path.write_text("x'\"{0};y\n1,5;2\n2,5;\n7,5;9\n8;11\n3;1\n")
    recipe = Recipe(Settings(k=2, metric="manhattan", update="median", init="random", seed=5))
    return Plan(FileSource(path, ReadOptions(";", header=1)), Preparation(fill=True), (recipe,))


def refined(_folder):
    edits = (Edit("add", Moment.of("assign", 1), position=(0.0, 0.0)), Edit("refine"))
    return Plan(SampleSource(size=60), recipes=(Recipe(Settings(init="random"), edits=edits),))


def gappy_array(_folder):
    points = np.random.default_rng(0).normal(size=(20, 3))
    points[4, 1] = np.nan
    return Plan(TableSource.of(points), recipes=(Recipe(Settings(metric="cosine")),))


def pasted(_folder):
    return replace(rich_plan(), pins=())


def saved(folder):
    return read_saved(save(rich_plan(), folder / "work.kmeans"))


@pytest.mark.parametrize("make", [awkward_file, refined, gappy_array, pasted, saved])
def test_the_script_reproduces_the_result(tmp_path, make):
    plan = make(tmp_path)
    frame, names = frame_of(plan, END), {}
    entries = Workshop().timeline(frame.dataset, plan.recipe, silent).entries
    exec(script_for(plan.source, frame.dataset, plan.recipe, frame.run.settings, entries), names)
    assert names["labels"].tolist() == frame.run.labels.tolist()
    assert names["centroids"].tolist() == frame.step.centroids.tolist()
    assert names["model"].cost == frame.step.cost
