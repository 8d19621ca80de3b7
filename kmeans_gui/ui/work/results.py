"""Hands over the run on screen: as tables, as a script, and as clusters for new rows."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from kmeans_gui.data.options import AUTOMATIC
from kmeans_gui.data.spark.sample import row_count
from kmeans_gui.data.table import Table
from kmeans_gui.data.wording import counted
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.saved.gathering import workshop_after
from kmeans_gui.export.tables import FORMATS, contents, write_table
from kmeans_gui.progress import Progress
from kmeans_gui.ui.dialogs.messages import tell
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.work.asking import ask_where, ask_which, stem_for
from kmeans_gui.ui.work.errands import Errands
from kmeans_gui.ui.work.saving import Saver
from kmeans_gui.writing import check_output

TABLES = {"clusters": "Rows with Clusters", "centroids": "Centroids", "costs": "Cost by Iteration"}
ONLY_A_SAMPLE = (
    "The window has only a sample of the rows. To have Spark write them all, export the centroids, "
    "then use kmeans-gui run FILE --backend spark --init CENTROIDS --labels OUT."
)


def has_clusters(frame: Frame) -> bool:
    return frame.run.labels is not None


def has_run(frame: Frame) -> bool:
    return bool(frame.run.entry or frame.run.coming)


class Results:
    def __init__(self, window: QWidget, live: LiveDocument, saver: Saver, errands: Errands) -> None:
        self._window, self._live, self._saver, self._errands = window, live, saver, errands
        self._folder: Path | None = None

    def export(self, name: str) -> None:
        """One of TABLES, as of the step on screen."""
        if (frame := self._live.frame) and has_clusters(frame):
            if name == "clusters" and frame.dataset.table.rows < row_count(frame.dataset.table):
                tell(self._window, "The table was not exported", ONLY_A_SAMPLE)
                return
            stem = stem_for(frame.plan.source.title, name)
            self._ask(f"Export {TABLES[name]}", stem, partial(_table, frame, name), frame)

    def copy_script(self) -> None:
        def copied(script: str) -> None:
            QGuiApplication.clipboard().setText(script)
            self._errands.notified.emit("Copied a Python script that reproduces the run.")

        if (frame := self._live.frame) and has_run(frame):
            write = partial(_script, frame)
            self._errands.run("Writing the script", "No script was copied", write, copied)

    def ask_for_rows(self) -> None:
        ask_which(self._window, "Assign New Rows", self._saver.folder(), self._predict)

    def _predict(self, path: Path) -> None:
        from kmeans_gui.document.predicting import Prediction, Predictor
        from kmeans_gui.ui.work.prediction import show_prediction

        if not (frame := self._live.frame) or not (entry := frame.run.entry):
            return
        run, magnets = frame.run, entry.step.centroids

        def predict(progress: Progress) -> Prediction:
            predictor = Predictor.of(frame.dataset, run.settings, magnets)
            return predictor.predict(predictor.read(path, AUTOMATIC, progress), progress)

        def show(found: Prediction) -> None:
            rows = found.table, found.kept, found.labels, len(magnets), run.scene.legend
            make, stem = partial(contents.labelled_rows, *rows), stem_for(path.name, "clusters")
            export = partial(self._ask, "Export the New Rows", stem, make, frame, [path])
            show_prediction(self._window, found, run.scene.legend, _caveat(frame), export)

        failure = f"The rows of {path.name} cannot be assigned"
        self._errands.run(f"Assigning the rows of {path.name}", failure, predict, show)

    def _ask(
        self,
        title: str,
        stem: str,
        make: Callable[[], Table],
        frame: Frame,
        read: Sequence[Path] = (),
    ) -> None:
        inputs = [*self._saver.files(), *read]

        def write(path: Path, progress: Progress) -> int:
            check_output(path, inputs)
            write_table(table := make(), path, progress)
            return table.rows

        def written(path: Path, rows: int) -> None:
            self._folder = path.parent
            text = f"Exported {counted(rows, 'row')} to {path.name}. {_caveat(frame)}"
            self._errands.notified.emit(text.strip())

        def begin(path: Path) -> None:
            doing, failure = f"Exporting {path.name}", "The table was not exported"
            self._errands.run(doing, failure, partial(write, path), partial(written, path))

        kinds = {suffix: kind.title for suffix, kind in FORMATS.items()}
        suggested = (self._folder or self._saver.folder()) / f"{stem}.csv"
        ask_where(self._window, title, suggested, kinds, begin)


def _table(frame: Frame, name: str) -> Table:
    run, dataset = frame.run, frame.dataset
    assert run.entry
    if name == "centroids":
        return contents.centroids(dataset, run.entry.step, run.scene.legend)
    if name == "costs":
        curve = frame.chart.curves[frame.plan.active]
        return contents.cost_by_iteration(curve.iterations, curve.costs)
    labels = np.asarray(run.labels)
    return contents.labelled_rows(dataset.table, dataset.kept, labels, run.k, run.scene.legend)


def _script(frame: Frame, progress: Progress) -> str:
    from kmeans_gui.export.script import script_for

    run, entries = frame.run, []
    if run.recipe.edits:
        entries = workshop_after(frame).timeline(frame.dataset, run.recipe, progress).entries
    return script_for(frame.plan.source, frame.dataset, run.recipe, run.settings, entries)


def _caveat(frame: Frame) -> str:
    run = frame.run
    if not (run.entry and run.coming):
        return ""
    return f"This is as of iteration {run.entry.step.iteration:,}: the run has not finished."
