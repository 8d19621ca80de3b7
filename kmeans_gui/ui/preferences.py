"""How the user likes the window to look, and the files they had open. Kept between launches."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from kmeans_gui.ui.theme import DARK, LIGHT, Theme

THEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
MOST_RECENT = 10
PRESENTING_SIZE = 1.5


class Preferences(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "kmeans-magnets", "window", self
        )
        self.theme_choice = str(self.store.value("theme", "system"))
        self.reduces_motion = bool(self.store.value("reduce_motion", False, bool))
        self.is_presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def theme(self) -> Theme:
        is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return {"light": LIGHT, "dark": DARK}.get(self.theme_choice, DARK if is_dark else LIGHT)

    @property
    def size(self) -> float:
        """How much larger than usual everything on a plot is drawn."""
        return PRESENTING_SIZE if self.is_presenting else 1.0

    @property
    def recent(self) -> list[Path]:
        paths = self.store.value("recent", [], list)
        return [Path(path) for path in paths] if isinstance(paths, list) else []

    def choose_theme(self, choice: str) -> None:
        self.theme_choice = choice
        self.store.setValue("theme", choice)
        self.changed.emit()

    def switch_theme(self) -> None:
        self.choose_theme("light" if self.theme == DARK else "dark")

    def reduce_motion(self, reduces: bool) -> None:
        self.reduces_motion = reduces
        self.store.setValue("reduce_motion", reduces)

    def present(self, is_presenting: bool) -> None:
        self.is_presenting = is_presenting
        self.changed.emit()

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent]))[:MOST_RECENT]
        self.store.setValue("recent", [str(each) for each in paths])

    def forget_recent(self) -> None:
        self.store.remove("recent")
