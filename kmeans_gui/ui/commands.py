"""The window's actions, each with its keys and a test of when it can be used."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kmeans_gui.document.frame import Frame
from kmeans_gui.ui.live import LiveDocument

Test = Callable[[], bool]


class Commands(QObject):
    updated = Signal()

    def __init__(self, window: QWidget, live: LiveDocument) -> None:
        super().__init__(window)
        self._window, self._live = window, live
        self._actions: dict[str, QAction] = {}
        self._states: list[tuple[Callable[[bool], None], Test]] = []

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def __iter__(self) -> Iterator[QAction]:
        return iter(self._actions.values())

    def update(self) -> None:
        for setter, test in self._states:
            setter(test())
        self.updated.emit()

    def add(
        self,
        menu: QMenu,
        name: str,
        title: str,
        act: Callable[[], object],
        keys: str = "",
        enabled: Test | None = None,
        checked: Test | None = None,
    ) -> None:
        """`keys` lists the shortcuts, with spaces between."""
        action = self._actions[name] = QAction(title, self._window)
        action.setObjectName(name)
        action.setToolTip(title.rstrip("…").capitalize())
        action.setShortcuts([QKeySequence(key) for key in keys.split()])

        def trigger() -> None:
            act()
            self.update()

        action.triggered.connect(trigger)
        menu.addAction(action)
        self._window.addAction(action)  # so that its keys work with the menus hidden
        if enabled:
            self._states.append((action.setEnabled, enabled))
        if checked:
            action.setCheckable(True)
            self._states.append((action.setChecked, checked))

    def when(self, test: Callable[[Frame], object], or_computing: bool = False) -> Test:
        """With `or_computing` a press is taken, not lost, while the answer is not yet known."""
        live = self._live
        return lambda: (or_computing and live.is_computing) or bool(live.frame and test(live.frame))
