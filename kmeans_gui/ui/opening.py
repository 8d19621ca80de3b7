"""The ways that data and lessons get into the window, and what is said when they cannot."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.document import editing
from kmeans_gui.document.document import History, Version
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.moment import Cursor
from kmeans_gui.document.plan import Origin, Plan
from kmeans_gui.document.saved import is_saved_file
from kmeans_gui.document.sources import FileSource, PastedSource, SavedSource, Source
from kmeans_gui.ui.dialogs.messages import report, tell
from kmeans_gui.ui.dialogs.reading import ask_how_to_read
from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.work.asking import ask_which
from kmeans_gui.ui.work.saving import Saver

LESSON_SUFFIX = ".toml"


class Opener(QObject):
    def __init__(
        self,
        window: QWidget,
        live: LiveDocument,
        hand: Hand,
        guide: Guide,
        saver: Saver,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._live, self._guide, self._preferences = window, live, guide, preferences
        self._hand, self._saver = hand, saver
        self._remembered: Source | None = None
        live.framed.connect(self._remember)
        live.failed.connect(self._explain)

    def begin(self) -> None:
        """Show what the window was opened on. A lesson is shown over the usual sample."""
        source = self._live.plan.source
        if isinstance(source, FileSource) and source.path.suffix.lower() == LESSON_SUFFIX:
            self._live.restore(History(Version(Plan.opening(), Cursor())))
            self.open_path(source.path)
        elif isinstance(source, SavedSource):
            self._saver.show(self._live.plan)
        else:
            self._live.refresh()

    def blank_sheet(self) -> None:
        self._saver.confirm(self._begin_sheet)

    def _begin_sheet(self) -> None:
        self._guide.leave()
        self._live.change("a blank sheet", editing.blank(self._live.plan), Cursor())
        self._hand.take("paint")

    def ask(self, title: str = "Open", kinds: str = "All files (*)") -> None:
        recent = self._preferences.recent
        ask_which(self._window, title, recent[0].parent if recent else "", self.open_path, kinds)

    def ask_for_lesson(self) -> None:
        self.ask("Open a Lesson", f"Lessons (*{LESSON_SUFFIX})")

    def open_path(self, path: Path) -> None:
        if is_saved_file(path):
            self._saver.confirm(partial(self._saver.open, path))
        elif path.suffix.lower() != LESSON_SUFFIX:
            self.open(FileSource(path))
        else:
            from kmeans_gui.document.lessons import read_lesson  # not while launching

            try:
                self._guide.begin(read_lesson(path))
            except ValueError as fault:
                tell(self._window, "The lesson cannot be opened", str(fault))

    def open(self, source: Source) -> None:
        self._saver.confirm(partial(self._open, source))

    def _open(self, source: Source) -> None:
        self._guide.leave()
        self._live.open(source)

    def open_mime(self, content: QMimeData) -> None:
        if paths := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]:
            self.open_path(Path(paths[0]))
        elif content.text().strip():
            self.open(PastedSource(content.text()))
        else:
            tell(self._window, "Nothing to paste", "Copy some cells in a spreadsheet first.")

    def paste(self) -> None:
        self.open_mime(QGuiApplication.clipboard().mimeData() or QMimeData())

    def reload(self) -> None:
        plan = self._live.plan
        if isinstance(source := plan.source, FileSource):
            self._live.change("reloading", plan.with_points(replace(source, reading=object())))

    def read_as(self, source: FileSource | PastedSource, options: ReadOptions) -> None:
        """For the data on screen this is one more change to the same work, to be saved apart."""
        plan, other = self._live.plan, replace(source, options=options)
        if source == plan.source:
            changed = replace(plan.with_source(other), lineage=plan.lineage, origin=Origin(()))
            self._live.change("reading another way", changed, Cursor())
        else:
            self._open(other)

    def _remember(self, frame: Frame) -> None:
        source = frame.plan.source
        if isinstance(source, FileSource) and source is not self._remembered:
            self._remembered = source
            self._preferences.remember(source.path)

    def _explain(self, fault: BaseException, plan: Plan) -> None:
        source = plan.source
        if isinstance(fault, MemoryError):
            tell(self._window, "Out of memory", f"There is too little memory for {source.title}.")
        elif not isinstance(fault, ValueError):
            report(self._window, fault)
        elif source == self._live.plan.source:
            tell(self._window, "That change cannot be made", str(fault))
        else:
            box = tell(self._window, f"{source.title} cannot be opened", str(fault))
            if isinstance(fault, DataError) and isinstance(source, FileSource | PastedSource):
                retry = partial(self.read_as, source)
                other_way = box.addButton("Read It Another Way…", box.ButtonRole.ActionRole)
                other_way.setVisible(isinstance(source, PastedSource) or source.path.is_file())
                other_way.clicked.connect(
                    lambda: ask_how_to_read(self._window, source.options, retry)
                )
