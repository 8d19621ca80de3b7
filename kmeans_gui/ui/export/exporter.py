"""What the window's Export and Copy commands do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from kmeans_gui.data.projection import Bounds
from kmeans_gui.export.figures.page import Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.ui.dialogs.messages import report
from kmeans_gui.ui.export.dialog import ExportDialog, explained
from kmeans_gui.ui.export.form import Order
from kmeans_gui.ui.export.preview import image_of
from kmeans_gui.ui.jobs import Lane
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences

COPIED = Order("clusters", page=Page(200, 142.9, dpi=220, is_narrated=False))


@dataclass(frozen=True)
class OnScreen:
    """What the window shows that the frame does not say."""

    bounds: tuple[Bounds | None, ...] = ()
    """What each run is zoomed to; None where it is not."""
    results: Mapping[str, object] = field(default_factory=dict)
    """Those of "choose_k", "profiles", "trust" and "trials" that have been computed."""


class FigureExporter(QObject):
    notified = Signal(str)

    def __init__(
        self,
        window: QWidget,
        live: LiveDocument,
        preferences: Preferences,
        gather: Callable[[], OnScreen],
    ) -> None:
        super().__init__(window)
        self.dialog: ExportDialog | None = None
        self._window, self._live = window, live
        self._preferences, self._gather = preferences, gather
        self._order = Order()
        self._folder: Path | None = None
        self._copying = Lane(self)
        self._copying.failed.connect(self._fail)

    @property
    def is_busy(self) -> bool:
        return self._copying.is_busy or bool(self.dialog and self.dialog.is_busy)

    def ask(self) -> None:
        """Open the dialog, with the choices last made in it."""
        if self.dialog or not (subject := self._subject()):
            return
        inputs = subject.shown.plan.files
        folder = self._folder or (inputs[0].absolute().parent if inputs else Path.cwd())
        self.dialog = dialog = ExportDialog(
            self._window, subject, self._order, folder, inputs, self._preferences
        )
        dialog.copy_wanted.connect(lambda: self._copy(subject, dialog.form.order))
        dialog.written.connect(self._note_written)
        dialog.finished.connect(self._forget_dialog)
        dialog.open()

    def copy_plot(self) -> None:
        """The clusters as they are on screen, on white, which suits most documents."""
        if subject := self._subject():
            self._copy(subject, COPIED)

    def stop(self) -> None:
        self._copying.cancel()
        if self.dialog:
            self.dialog.close()

    def _subject(self) -> Subject | None:
        if self._live.frame is None:
            self.notified.emit("There is no plot yet.")
            return None
        on_screen = self._gather()
        return Subject(self._live.frame, on_screen.bounds, dict(on_screen.results))

    def _copy(self, subject: Subject, order: Order) -> None:
        self._tell("Copying the plot…")
        self._copying.submit(partial(image_of, subject, order.plot, order.page), self._hand_over)

    def _hand_over(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._tell(f"Copied the plot, {image.width():,} × {image.height():,} pixels.")

    def _tell(self, text: str) -> None:
        if self.dialog:
            self.dialog.say(text)
        self.notified.emit(text)

    def _fail(self, fault: BaseException) -> None:
        self._tell(explained(fault) or "The plot was not copied.")
        if not explained(fault):
            report(self._window, fault)

    def _note_written(self, path: Path) -> None:
        self._folder = path.parent
        self.notified.emit(f"Exported {path.name}.")

    def _forget_dialog(self) -> None:
        if self.dialog:
            self._order = self.dialog.form.order
            self.dialog.deleteLater()
            self.dialog = None
