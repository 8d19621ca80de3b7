"""The main window: it makes the parts and lays them out."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QChildEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QFrame,
    QLabel,
    QMainWindow,
    QSplitter,
)

from engine.step import Step
from kmeans_gui.data.table import Floats
from kmeans_gui.document.plan import Plan
from kmeans_gui.ui.canvas.keyboard import Keyboard
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.dialogs.messages import report
from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.menus import MENUS
from kmeans_gui.ui.opening import Opener
from kmeans_gui.ui.panels.lesson import LessonPanel
from kmeans_gui.ui.panels.settings import SettingsPanel
from kmeans_gui.ui.panels.side import Side, Worker
from kmeans_gui.ui.panels.source import SourcePanel
from kmeans_gui.ui.panels.stage import Stage
from kmeans_gui.ui.panels.status import StatusLine
from kmeans_gui.ui.panels.transport import Transport
from kmeans_gui.ui.picker import Picker
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.styling import Styler
from kmeans_gui.ui.theme import icon
from kmeans_gui.ui.widgets import column, holding, row, scrolling, spaced
from kmeans_gui.ui.work.errands import Errands
from kmeans_gui.ui.work.recovery import Recovery
from kmeans_gui.ui.work.results import Results
from kmeans_gui.ui.work.saving import Saver

if TYPE_CHECKING:
    from kmeans_gui.ui.export import FigureExporter

TITLE = "K-Means Magnets"
USUAL_SIZE = (1400, 880)
SIDEBAR = 228
REARRANGING_MS = 70
# For each page of the right-hand side: its least width, and its share of a larger window.
SIDE_WIDTHS = {
    "results": (310, 0.2),
    "data": (356, 0.27),
    "explore": (350, 0.37),
    "cost": (300, 0.25),
}
TOOLS = {"move": "move", "lasso": "lasso", "paint": "paint", "erase": "erase", "reset_view": "fit"}


class MainWindow(QMainWindow):
    closed = Signal(object)

    def __init__(self, plan: Plan, animate: bool = True) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setWindowIcon(icon("magnet"))
        self.setAcceptDrops(True)
        self.setAnimated(False)  # it has no docks to animate
        self.preferences = preferences = Preferences(self)
        self.setPalette(preferences.theme.palette())  # now, while there are no parts to tell
        preferences.changed.connect(self._restyle)

        self.live = live = LiveDocument(plan, self)
        self.picker = Picker(live)
        self.hand = Hand(live, self.picker)
        self.player = Player(live, animate, lambda: self.stage.is_drawing)
        self.guide = Guide(live, self.player)
        self.stage = Stage(live, self.hand, self.player, preferences)
        self._styler = Styler(preferences.theme, self.stage.curtain)
        self._errands = errands = Errands(self)
        self.saver = Saver(self, live, self.guide, self.stage, errands, preferences)
        self.results = Results(self, live, self.saver, errands)
        self._recovery = Recovery(self, self.saver, errands)
        self._is_leaving = False
        self._body = QFrame()
        self.opener = Opener(self, live, self.hand, self.guide, self.saver, preferences)
        self.keyboard = Keyboard(live, self.hand, lambda: self.stage.canvas)
        self.commands = Commands(self, live)
        self.side = Side(live, self.commands, self.picker, self.opener, preferences)
        for title, fill in MENUS.items():
            fill(self, self.menuBar().addMenu(title))
        self.side.build(self.player, self._styler)
        self._status = StatusLine(live, self.hand)
        self._own_workers: list[Worker] = [self.picker, errands, self.stage.curtain]
        self._lay_out()
        # Last, since every widget that changes parents is styled again.
        self.setStyleSheet(preferences.theme.style_sheet())
        self._connect()
        self.opener.begin()
        self._recovery.look_for_copies()

    @property
    def current(self) -> Step[Floats] | None:
        """The step on screen, with its centroids in the data's own units; None before the first."""
        return self.live.frame.step if self.live.frame else None

    @property
    def busy(self) -> bool:
        """True until the latest request is computed and drawn."""
        is_running = self.live.is_busy or self.player.is_playing or self.stage.is_drawing
        return is_running or any(worker.is_busy for worker in self._workers)

    @cached_property
    def figures(self) -> FigureExporter:
        """Made when first needed, so that the launch does not wait for it."""
        from kmeans_gui.ui.export import FigureExporter, OnScreen

        def on_screen() -> OnScreen:
            bounds = tuple(pane.canvas.zoomed_to for pane in self.stage.panes)
            return OnScreen(bounds, self.side.results)

        figures = FigureExporter(self, self.live, self.preferences, on_screen)
        figures.notified.connect(self._status.notify)
        self._own_workers.append(figures)
        return figures

    @property
    def _workers(self) -> list[Worker]:
        return [*self._own_workers, *self.side.workers]

    def report(self, fault: BaseException) -> None:
        report(self, fault)

    def toggle_presenting(self) -> None:
        is_presenting = not self.preferences.is_presenting
        self._paint_once_rearranged()
        self.setProperty("presenting", is_presenting)
        for each in self.findChildren(QLabel):  # only these grow, and restyling all is slow
            each.style().unpolish(each)
            each.style().polish(each)
            each.updateGeometry()
        self.preferences.present(is_presenting)
        for part in (self.menuBar(), self._status, self._sidebar, self._transport):
            part.setHidden(is_presenting)
        self._whole.setContentsMargins(10 * is_presenting, 10, 10, 10)
        full_screen = Qt.WindowState.WindowFullScreen
        state = self.windowState() & ~full_screen
        self.setWindowState(state | full_screen if is_presenting else state)
        self.side.show_page("results")
        self.stage.canvas.setFocus()

    def escape(self) -> None:
        """Back out of the innermost thing that is going on."""
        if self.live.is_computing:
            self.player.pause()
            self.live.cancel()
        elif self.side.cancel():
            pass
        elif self.player.is_playing:
            self.player.pause()
        elif self.live.plan.selection:
            self.picker.clear()
        elif not self.hand.holds("move"):
            self.hand.take("move")
        elif self.preferences.is_presenting:
            self.toggle_presenting()
        else:
            self.guide.leave()
        self.stage.canvas.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space steps the run, so Enter works the focused control in its place."""
        focused = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focused, QAbstractButton):
            focused.click()
        elif is_enter and isinstance(focused, QComboBox):
            focused.showPopup()
        else:
            super().keyPressEvent(event)

    def childEvent(self, event: QChildEvent) -> None:
        # Not at once: a file chooser sends this from its constructor, and PySide corrupts memory
        # if Python touches it before that has returned.
        if event.polished():
            QTimer.singleShot(0, self, self._style_dialogs)
        super().childEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        content = event.mimeData()
        is_file = any(url.isLocalFile() for url in content.urls())
        if is_file or (content.hasText() and not content.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # never a move: the source must keep it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.open_mime(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_leaving or not (self._errands.is_busy or self.saver.unsaved):
            self._recovery.stop(forgets=True)
            self.shut()
        else:
            event.ignore()
            self.saver.confirm(self._leave)

    def _leave(self) -> None:
        self._is_leaving = True
        self.close()

    def shut(self) -> None:
        """Stop all work, for good and with no question. Unsaved work is offered back next time."""
        self._recovery.stop(forgets=False)
        self.player.pause()
        self.live.stop()
        self.stage.stop()
        for worker in self._workers:
            worker.stop()
        if not self.preferences.is_presenting:
            self.preferences.store.setValue("geometry", self.saveGeometry())
        self.closed.emit(self)

    def _lay_out(self) -> None:
        live, commands, preferences = self.live, self.commands, self.preferences
        for name, picture in TOOLS.items():
            self.stage.add_tool(commands[name], picture)
        settings = SettingsPanel(self, live, commands)
        controls = spaced(SourcePanel(live, commands), *settings.sections)
        controls.setContentsMargins(16, 2, 12, 0)
        self._sidebar = scrolling(controls)
        self._sidebar.setFixedWidth(SIDEBAR)
        self._transport = Transport(live, commands, self.player, self.guide, preferences)
        middle = column(LessonPanel(self.guide, preferences), self.stage, self._transport, gap=10)
        middle.setStretch(1, 1)
        centre = holding(middle)

        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._splitter.addWidget(centre)
        self._splitter.addWidget(self.side)
        self._splitter.setStretchFactor(0, 1)
        self._whole = row(self._sidebar, self._splitter, gap=2, margins=(0, 10, 10, 10))
        self._body.setLayout(self._whole)
        self.setCentralWidget(self._body)
        self.setStatusBar(self._status)
        self._styler.add(self.menuBar(), self._status, self._sidebar, centre)
        screen = self.screen().availableSize()
        self.resize(min(USUAL_SIZE[0], screen.width()), min(USUAL_SIZE[1], screen.height() - 40))
        if isinstance(geometry := preferences.store.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._fit_side()
        self.stage.canvas.setFocus()

    def _connect(self) -> None:
        live = self.live
        for signal in (
            *(live.requested, live.framed, self.player.changed, self.side.page_changed),
            *(self.hand.changed, self.guide.changed, self.preferences.changed),
        ):
            signal.connect(self.commands.update)
        self.saver.changed.connect(self._show_title)
        self.side.page_changed.connect(self._fit_side)
        self._splitter.splitterMoved.connect(self._remember_side)
        self.hand.took_hold.connect(self.player.pause)
        self.guide.changed.connect(self._follow_lesson)
        self.picker.notified.connect(self._status.notify)
        self._errands.notified.connect(self._status.notify)
        self.side.failed.connect(self.report)

    def _paint_once_rearranged(self, ms: int = REARRANGING_MS) -> None:
        if self.isVisible():
            self.stage.curtain.hold([self._body, *self.stage.panes[1:]], ms)

    def _fit_side(self) -> None:
        least, share = SIDE_WIDTHS[self.side.page]
        share = cast(float, self.preferences.store.value(f"share/{self.side.page}", share, float))
        self._splitter.setSizes([1, max(least, round(share * self.width()))])

    def _remember_side(self) -> None:
        self.preferences.store.setValue(f"share/{self.side.page}", self.side.width() / self.width())

    def _follow_lesson(self) -> None:
        if page := self.guide.page:
            self.side.show_tab(page.tab)
            self.stage.reset_view()  # a page speaks of the whole plot

    def _show_title(self) -> None:
        if (frame := self.live.settled_frame) is None:
            return
        name, path = frame.plan.source.title, self.saver.path
        name = f"{path.name} ({name})" if path else name
        # Qt takes [*] in a title for its mark of unsaved changes, unless it is doubled.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – {TITLE}")

    def _style_dialogs(self) -> None:
        own = Qt.FindChildOption.FindDirectChildrenOnly
        self._styler.add(*self.findChildren(QDialog, options=own))

    def _restyle(self) -> None:
        if (theme := self.preferences.theme) != self._styler.theme:
            self._paint_once_rearranged(ms=1)
            self.setPalette(theme.palette())
            self._styler.change_to(theme)
