"""The main window: it makes the parts and lays them out."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMainWindow, QSplitter, QTabWidget

from engine.step import Step
from kmeans_gui.data.table import Floats
from kmeans_gui.document.frame import Frame
from kmeans_gui.document.lessons import TABS
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.sources import FileSource
from kmeans_gui.ui.commands import Commands
from kmeans_gui.ui.dialogs.messages import report
from kmeans_gui.ui.guide import Guide
from kmeans_gui.ui.hand import Hand
from kmeans_gui.ui.live import LiveDocument
from kmeans_gui.ui.opening import LESSON_SUFFIX, Opener
from kmeans_gui.ui.panels.algorithm import AlgorithmPanel
from kmeans_gui.ui.panels.clusters import ClustersPanel
from kmeans_gui.ui.panels.compare import ComparePanel
from kmeans_gui.ui.panels.cost import CostPanel
from kmeans_gui.ui.panels.data import DataPanel
from kmeans_gui.ui.panels.lesson import LessonPanel
from kmeans_gui.ui.panels.settings import SettingsPanel
from kmeans_gui.ui.panels.source import SourcePanel
from kmeans_gui.ui.panels.stage import Stage
from kmeans_gui.ui.panels.status import StatusLine
from kmeans_gui.ui.panels.transport import Transport
from kmeans_gui.ui.panels.trials import TrialsPanel
from kmeans_gui.ui.player import Player
from kmeans_gui.ui.preferences import Preferences
from kmeans_gui.ui.theme import icon
from kmeans_gui.ui.widgets import column, holding, named, row, scrolling, spaced

TITLE = "K-Means Magnets"
USUAL_SIZE = (1400, 880)
SIDEBAR = 226
RESULTS, DATA = 300, 372  # the width of the right-hand side, by what it shows


class MainWindow(QMainWindow):
    closed = Signal(object)

    def __init__(self, plan: Plan, animate: bool = True) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        source = plan.source
        lesson = source.path if isinstance(source, FileSource) else None
        lesson = lesson if lesson and lesson.suffix.lower() == LESSON_SUFFIX else None
        self.preferences = Preferences(self)
        self._theme: object = None
        self._restyle_sheet()
        self.live = LiveDocument(Plan.opening() if lesson else plan, self)
        self.hand = Hand(self.live)
        self.player = Player(self.live, animate, lambda: self.stage.is_drawing)
        self.guide = Guide(self.live, self.player)
        self.opener = Opener(self, self.live, self.guide, self.preferences)
        self.stage = Stage(self.live, self.hand, self.player, self.preferences)
        self.commands = Commands(self)
        self._lay_out()

        self.setWindowIcon(icon("magnet"))
        self.preferences.changed.connect(self._restyle_sheet)
        self.live.framed.connect(self._show_title)
        self.hand.took_hold.connect(self.player.pause)
        self.guide.changed.connect(self._follow_lesson)
        self.trials.failed.connect(self.report)
        self.live.refresh()
        if lesson:
            self.opener.open_path(lesson)

    @property
    def current(self) -> Step[Floats] | None:
        """The step on screen, with its centroids in the data's own units; None before the first."""
        return self.live.frame.step if self.live.frame else None

    @property
    def busy(self) -> bool:
        """True until the latest request is computed and drawn."""
        is_working = self.live.is_computing or self.player.is_playing or self.trials.lane.is_busy
        return is_working or self.stage.is_drawing

    def report(self, fault: BaseException) -> None:
        report(self, fault)

    def shows_data(self) -> bool:
        return not self._data.isHidden()

    def toggle_data(self) -> None:
        self._arrange(shows_data=not self.shows_data())

    def toggle_presenting(self) -> None:
        self.preferences.present(not self.preferences.is_presenting)
        full_screen = Qt.WindowState.WindowFullScreen
        state = self.windowState() & ~full_screen
        self.setWindowState(state | full_screen if self.preferences.is_presenting else state)
        self._arrange(shows_data=False)
        self.stage.canvas.setFocus()

    def try_starts(self) -> None:
        self._show_tab("compare")
        self.trials.start()

    def escape(self) -> None:
        """Back out of the innermost thing that is going on."""
        if self.live.is_computing:
            self.player.pause()
            self.live.cancel()
        elif self.trials.lane.is_busy:
            self.trials.lane.cancel()
        elif self.player.is_playing:
            self.player.pause()
        elif self.hand.tool != "move":
            self.hand.take("move")
        elif self.preferences.is_presenting:
            self.toggle_presenting()
        else:
            self.guide.leave()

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
        self.player.pause()
        self.live.close()
        self.trials.lane.cancel()
        self.stage.stop()
        self.closed.emit(self)

    def _lay_out(self) -> None:
        live, commands, preferences = self.live, self.commands, self.preferences
        for name, picture in (
            *((tool, tool) for tool in ("move", "paint", "erase")),
            ("reset_view", "fit"),
        ):
            self.stage.add_tool(commands[name], picture)
        controls = spaced(
            SourcePanel(live, commands), *SettingsPanel(self, live, commands).sections
        )
        controls.setContentsMargins(16, 2, 12, 0)
        self._sidebar = scrolling(controls)
        self._sidebar.setFixedWidth(SIDEBAR)

        self._transport = Transport(live, commands, self.player, self.guide, preferences)
        middle = column(LessonPanel(self.guide, preferences), self.stage, self._transport, gap=10)
        middle.setStretch(1, 1)

        self.trials = TrialsPanel(live, self.player, preferences)
        self._tabs = named(QTabWidget(usesScrollButtons=False), "Results")
        self._tabs.tabBar().setAccessibleName("Results")
        self._tabs.addTab(ClustersPanel(live, preferences), "Clusters")
        self._tabs.addTab(AlgorithmPanel(live), "Algorithm")
        self._tabs.addTab(ComparePanel(live, commands, self.trials), "Compare")
        self._tab_card = holding(column(self._tabs, margins=(0, 2, 0, 4)), "card")
        self._cost = CostPanel(live, self.player, preferences)
        self._data = DataPanel(live, commands, self.opener, preferences)
        right = column(self._cost, self._tab_card, self._data, gap=10)
        right.setStretch(0, 2)
        right.setStretch(1, 3)

        self._splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        self._splitter.addWidget(holding(middle))
        self._splitter.addWidget(holding(right))
        self._splitter.setStretchFactor(0, 1)
        self._whole = row(self._sidebar, self._splitter, gap=2)
        self.setCentralWidget(holding(self._whole))
        self.setStatusBar(StatusLine(live, self.hand))
        screen = QGuiApplication.primaryScreen().availableSize()
        self.resize(min(USUAL_SIZE[0], screen.width()), min(USUAL_SIZE[1], screen.height() - 40))
        self._arrange(shows_data=False)
        self.stage.canvas.setFocus()

    def _arrange(self, shows_data: bool) -> None:
        is_presenting = self.preferences.is_presenting
        shows_data = shows_data and not is_presenting
        for part in (self.menuBar(), self.statusBar(), self._sidebar, self._transport):
            part.setHidden(is_presenting)
        self._tab_card.setHidden(is_presenting or shows_data)
        self._cost.setHidden(shows_data)
        self._data.setHidden(not shows_data)
        self._whole.setContentsMargins(10 * is_presenting, 10, 10, 10)
        width = DATA if shows_data else RESULTS
        if is_presenting:
            width = max(RESULTS, self.screen().size().width() // 4)
        self._splitter.setSizes([1, width])

    def _show_tab(self, name: str) -> None:
        if self.shows_data():
            self._arrange(shows_data=False)
        self._tabs.setCurrentIndex(TABS.index(name))

    def _follow_lesson(self) -> None:
        if page := self.guide.page:
            self._show_tab(page.tab)

    def _show_title(self, frame: Frame) -> None:
        # Qt takes [*] in a title for its mark of unsaved changes, unless it is doubled.
        self.setWindowTitle(f"{frame.plan.source.title.replace('[*]', '[*][*]')} – {TITLE}")

    def _restyle_sheet(self) -> None:
        look = self.preferences.theme, self.preferences.is_presenting
        if look != self._theme:
            self._theme = look
            self.setProperty("presenting", self.preferences.is_presenting)
            self.setPalette(self.preferences.theme.palette())
            self.setStyleSheet(self.preferences.theme.style_sheet())
