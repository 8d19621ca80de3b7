"""The Export dialog: the choices, a preview, and the progress of the writing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QWidget

from kmeans_gui.export.figures.catalogue import PLOTS
from kmeans_gui.export.figures.formats import FORMATS
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.export.figures.writing import write_figure
from kmeans_gui.progress import Progress
from kmeans_gui.ui.dialogs.messages import report
from kmeans_gui.ui.export.form import ExportForm, Order
from kmeans_gui.ui.export.preview import Preview
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.widgets import Gauge, button, column, label, named, restyle, row
from kmeans_gui.ui.work.asking import ask_where, stem_for
from kmeans_gui.writing import check_output

USUAL_SIZE, FORM_WIDTH = (1080, 560), 252


class ExportDialog(QDialog):
    written = Signal(object)  # the path
    copy_wanted = Signal()

    def __init__(
        self,
        window: QWidget,
        subject: Subject,
        order: Order,
        folder: Path,
        inputs: list[Path],
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a Figure")
        self.subject, self._folder, self._inputs = subject, folder, inputs
        self.form, self.preview = ExportForm(subject, order), Preview(subject, preferences)
        self._lane = Lane(self)
        self._status = named(label(wraps=True), "", "muted")
        self._bar = Gauge("Progress of the export")
        self._copy = button("Copy", self.copy_wanted.emit, name="Copy as a picture")
        self._cancel = button("Cancel", self.reject)
        self._export = button("Export…", self._ask_where, "primary")
        self._lay_out()
        self.form.changed.connect(self._show_order)
        self._lane.progressed.connect(self._show_progress)
        self._lane.failed.connect(self._fail)
        self.preview.lane.failed.connect(self._fail)
        self.finished.connect(self.stop)
        self._show_order()

    @property
    def is_busy(self) -> bool:
        return self._lane.is_busy or self.preview.is_busy

    def stop(self) -> None:
        self._lane.cancel()
        self.preview.stop()

    def say(self, text: str, is_problem: bool = False) -> None:
        self._status.setText(text)
        restyle(self._status, "problem", is_problem)

    def reject(self) -> None:
        """The first Escape cancels the writing, and the next closes."""
        if self._lane.is_busy:
            self._lane.cancel()
            self._show_state()
            self.say("Cancelled. Nothing was written.")
        else:
            super().reject()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        self.form.setFixedWidth(FORM_WIDTH)
        state = column(self._status, self._bar, gap=4)
        foot = row(state, 10, self._copy, self._cancel, self._export, gap=8)
        foot.setStretch(0, 1)
        body = row(self.form, self.preview, gap=18)
        body.setStretch(1, 1)
        layout = column(body, foot, gap=14, margins=(18, 16, 18, 14))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._export.setDefault(True)
        screen = self.screen().availableSize()
        self.resize(
            min(USUAL_SIZE[0], screen.width() - 40), min(USUAL_SIZE[1], screen.height() - 60)
        )

    def _show_order(self) -> None:
        order = self.form.order
        kind, page = FORMATS[order.kind], order.page
        self.preview.show_figure(order.plot, page)
        facts = ["{:,} × {:,} pixels".format(*page.pixels)]
        if kind.is_vector:
            facts = [f"{page.width:g} × {page.height:g} mm, with real text"]
        facts += ["the whole run, of which this is one step"] * kind.is_animated
        self.say(self._obstacle() or " · ".join(facts), bool(self._obstacle()))
        self._show_state()

    def _obstacle(self) -> str:
        order = self.form.order
        kind = FORMATS[order.kind]
        return kind.lack or ("" if kind.is_vector else order.page.excess)

    def _show_state(self) -> None:
        is_writing = self._lane.is_busy
        if is_writing:
            self._cancel.setFocus()
        self._bar.setVisible(is_writing)
        self.form.setEnabled(not is_writing)
        self._copy.setEnabled(not is_writing and not self.form.order.page.excess)
        self._export.setEnabled(not is_writing and not self._obstacle())

    def _show_progress(self, doing: str, fraction: float | None) -> None:
        if self._lane.is_busy:
            self.say(f"{doing}…")
            self._bar.show_fraction(fraction)

    def _ask_where(self) -> None:
        order = self.form.order
        kind, title = FORMATS[order.kind], self.subject.shown.plan.source.title
        name = stem_for(title, PLOTS[order.plot].title.lower()) + kind.suffix
        ask_where(self, "Export", self._folder / name, {kind.suffix: kind.title}, self.write)

    def write(self, path: Path) -> None:
        work = partial(_write, self.subject, self.form.order, path, self._inputs)
        self._lane.submit(work, partial(self._finish, path))
        self._show_state()
        self._show_progress(f"Writing {path.name}", None)

    def _finish(self, path: Path, _: None) -> None:
        self.written.emit(path)
        self.accept()

    def _fail(self, fault: BaseException) -> None:
        self._show_state()
        self.say(explained(fault) or "Nothing was written.", is_problem=True)
        if not explained(fault):
            report(self, fault)


def explained(fault: BaseException) -> str:
    """What to tell the user, unless the fault is the program's own."""
    if isinstance(fault, MemoryError):
        return "There is too little memory for this figure. Lower the size or the resolution."
    return str(fault) if isinstance(fault, ValueError) else ""


def _write(
    subject: Subject, order: Order, path: Path, inputs: list[Path], progress: Progress
) -> None:
    check_output(path, inputs)
    write_figure(subject, order.plot, order.page, path, progress, order.kind)
