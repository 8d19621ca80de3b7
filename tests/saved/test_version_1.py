"""The file beside this was saved in format 1. It must open in every release: never remake it."""

from pathlib import Path

import numpy as np
import pytest

from kmeans_gui.document.saved.file import read_saved
from tests.saved.making import command, frame_of, result_of, rows_of

FILE = Path(__file__).with_name("version-1.kmeans")
# The clustered columns of its eight complete rows, in the three groups that the run ends with.
GROUPS = [
    [[1.5, 100, 3], [2, 120, 4], [1, 110, 5]],
    [[5, 400, 9], [5.5, 450, 8]],
    [[8, 900, 3], [9, 950, 4], [8.5, 1000, 5]],
]
RANGES = [8, 900, 6]


def test_it_reports_its_result():
    result = result_of(FILE)
    cost = sum(len(group) * (np.array(group) / RANGES).var(axis=0).sum() for group in GROUPS)
    assert (result["rows"], result["sizes"], result["scale"]) == (9, [3, 2, 3], "range")
    assert result["cost"] == pytest.approx(cost)
    np.testing.assert_allclose(result["centroids"], [np.mean(group, axis=0) for group in GROUPS])


def test_it_keeps_its_cells_and_names_and_assigns_new_rows(tmp_path):
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    result_of(FILE, "--labels", out)
    assert rows_of(out)[1] == ["0042", "Åre", "1.50", "100", "3", "Cluster 1", "1"]
    new.write_text("z,_y,a<b & $c$\n9,150,3.5\n")
    assert command("predict", FILE, new, "--labels", out)[0] == 0
    assert rows_of(out)[1][-2:] == ["'=Middling", "2"]


def test_it_opens_at_its_step_with_its_edits_pins_and_view():
    plan = read_saved(FILE)
    frame = frame_of(plan, plan.source.moment)
    assert (frame.step.kind, frame.step.iteration) == ("move", 2)
    assert [(c.edits, c.is_pinned) for c in frame.chart.curves] == [
        *(((), False), ((1,), False), ((), True))
    ]
    assert (plan.active, plan.recipes[0].title) == (1, "Manhattan medians · Farthest first")
    assert (frame.view.columns, plan.colour_by) == (("a<b & $c$", "_y"), "town")
    assert (plan.layers, plan.log_cost) == ({"pulls", "shapes"}, True)
    assert np.flatnonzero(plan.selection.rows).tolist() == [0, 4, 8]
    assert (plan.source.zoom, frame.run.scene.legend[1].colour) == ((0, 50, 10, 1100), "#123456")
