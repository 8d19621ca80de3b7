"""Works the real window as a user would: by its controls' names, the mouse and the keys."""

import numpy as np
from PySide6.QtCore import QDeadlineTimer, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QTabWidget, QWidget
from shiboken6 import isValid

import kmeans_gui

PATIENCE_MS = 240_000  # the first large dataset waits for the compiler
SMALL_WINDOW = 1024, 700  # the offscreen platform's own screen is narrower than any real one
LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, qtbot, data=None, animate=False, **settings):
        self.qtbot = qtbot
        self.window = kmeans_gui.show(data, block=False, animate=animate, **settings)
        self.window.resize(*SMALL_WINDOW)
        self.activate()
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(
            lambda: self.window.isActiveWindow() or bool(QApplication.activeModalWidget())
        )

    def settle(self):
        deadline, quiet_turns = QDeadlineTimer(PATIENCE_MS), 0
        while quiet_turns < 3:  # new labels are shown, then laid out, by events of their own
            assert not deadline.hasExpired(), "the window is still busy"
            QApplication.processEvents()
            quiet_turns += 1
            if self.window.busy:
                quiet_turns = 0
                self.qtbot.wait(1)  # qtbot.waitUntil looks only every 10 ms

    @property
    def current(self):
        return self.window.current

    @property
    def frame(self):
        return self.window.live.frame

    @property
    def canvas(self):
        return self.window.stage.canvas

    @property
    def scene(self):
        return self.canvas.shown

    @property
    def heading(self):
        return self.labelled("heading", self.window.stage)[0]

    @property
    def narration(self):
        return self.labelled("narration", self.window.stage)[0]

    def labelled(self, role=None, within=None):
        """The texts of the labels on screen, or of those with one look."""
        labels = (within or self.window).findChildren(QLabel)
        return [
            each.text().replace("\u00a0", " ")
            for each in labels
            if each.isVisible() and role in (None, each.property("role"))
        ]

    def says(self, words):
        return any(words in text for text in self.labelled())

    def action(self, name):
        return self.window.findChild(QAction, name)

    def do(self, *names):
        for name in names:
            assert self.action(name).isEnabled(), name
            self.action(name).trigger()
            self.settle()

    def control(self, name):
        widgets = self.window.findChildren(QWidget)
        found = [each for each in widgets if each.accessibleName() == name and each.isVisible()]
        assert found, f"nothing on screen is called {name}"
        return found[0]

    def click(self, name):
        control = self.control(name)
        assert control.isEnabled(), name
        QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        self.settle()

    def type(self, name, text):
        control = self.control(name)
        control.setFocus()
        control.selectAll()
        QTest.keyClicks(control, str(text))
        QTest.keyClick(control, Qt.Key.Key_Return)
        self.settle()

    def choose(self, name, title):
        menu = self.control(name)
        menu.showPopup()
        view = menu.view()
        view.setCurrentIndex(menu.model().index(menu.findText(title), 0))
        assert view.currentIndex().data() == title
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.activate()
        self.settle()

    def tab(self, title):
        for tabs in self.window.findChildren(QTabWidget):
            for index in range(tabs.count()):
                if tabs.isVisible() and tabs.tabText(index) == title:
                    QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(index).center())
                    return self.settle()
        raise AssertionError(f"no tab is called {title}")

    def key(self, key, modifier=NO_KEYS):
        QTest.keyClick(self.window.focusWidget() or self.window, key, modifier)
        self.settle()

    def cells(self, name):
        model = self.control(name).model()
        columns = range(model.columnCount())
        return [[model.index(row, i).data() for i in columns] for row in range(model.rowCount())]

    def click_cell(self, name, row, column=0, modifier=NO_KEYS):
        view = self.control(name)
        cell = view.visualRect(view.model().index(row, column))
        at = QPoint(cell.left() + 10, cell.center().y())
        QTest.mouseClick(view.viewport(), LEFT, modifier, at)
        self.settle()

    def pixel(self, place):
        """Through pyqtgraph's own transform, so that the axes and the marks must agree."""
        return self.canvas.box.mapViewToScene(QPointF(*place))

    def mouse(self, kind, at, held=False, modifier=NO_KEYS, canvas=None):
        none = Qt.MouseButton.NoButton
        button = none if kind == QEvent.Type.MouseMove else LEFT
        viewport = (canvas or self.canvas).viewport()
        event = QMouseEvent(
            kind, at, viewport.mapToGlobal(at), button, LEFT if held else none, modifier
        )
        QApplication.sendEvent(viewport, event)

    def press(self, place):
        self.mouse(QEvent.Type.MouseButtonPress, self.pixel(place), held=True)

    def move(self, place, held=True):
        self.mouse(QEvent.Type.MouseMove, self.pixel(place), held)
        self.settle()

    def release(self, place, modifier=NO_KEYS):
        self.mouse(QEvent.Type.MouseButtonRelease, self.pixel(place), modifier=modifier)
        self.settle()

    def drag(self, first, *others, modifier=NO_KEYS):
        self.press(first)
        for place in others:
            self.move(place)
        self.release(others[-1] if others else first, modifier)

    def double_click(self, place):
        self.drag(place)
        self.mouse(QEvent.Type.MouseButtonDblClick, self.pixel(place), held=True)
        self.release(place)

    def colour_at(self, place):
        image = self.canvas.viewport().grab().toImage()
        return np.array(image.pixelColor(self.pixel(place).toPoint()).getRgb()[:3])

    def message(self):
        """The text of the message box on screen, which is then dismissed."""
        (box,) = [each for each in self.window.findChildren(QMessageBox) if each.isVisible()]
        text = box.text()
        box.reject()
        self.activate()
        return text

    def open(self, path):
        self.window.opener.open_path(path)
        self.settle()

    def discard(self):
        if not isValid(self.window):
            return
        self.window.shut()
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
