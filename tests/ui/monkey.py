"""Works the window at random, and checks after each action that what it shows is true."""

import random
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QWidget,
)

from engine import KMeans
from kmeans_gui.document.loading import backend_for
from kmeans_gui.document.numbers import readable
from tests import oracle
from tests.driver import LEFT, NO_KEYS

TEXTS = ["0", "1", "2", "3", "7", "12", "", "a<b & $c$", "=1+1", "点", "_y", "x" * 90]
KEYS = [Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Escape, Qt.Key.Key_Left]
# Each takes seconds, or loads more than is worth loading a thousand times.
RARE = ("trials", "choose_k", "export", "copy_plot", "t-SNE", "Try 100", "Suggest", "Size")


def write_files(folder):
    rows = oracle.blobs(90, 5).round(2)
    tables = {
        "one-row.csv": "a,b\n1,2\n",
        "one-column.csv": "x\n" + "".join(f"{row[0]}\n" for row in rows),
        "identical.csv": "a,b\n" + "3.5,4.5\n" * 9,
        "zeros.csv": "a,b\n0,0\n1,5\n4,1\n9,9\n0,7\n",
        "far.csv": "a,b\n" + "".join(f"{1e12 + a},{b * 1e-9}\n" for a, b in rows[:, :2]),
        "names.csv": f"name;a<b & $c$;_y;点;{'long ' * 60};kind\n"
        + "".join(
            f"=row{i};{a};{'' if i % 9 == 0 else b};{c};{d};{'xyz'[i % 3]}\n"
            for i, (a, b, c, d, _) in enumerate(rows)
        ),
        "empty.csv": "",
        "lesson.toml": "title = 3",
        "broken.kmeans": "PK not really",
    }
    for name, text in tables.items():
        (folder / name).write_text(text, "utf-8")
    np.save(folder / "many.npy", oracle.blobs(6_000, 2))
    np.save(folder / "wide.npy", oracle.blobs(12, 80))


class Monkey:
    def __init__(self, drive, folder, seed):
        self.random = random.Random(seed)
        self.log = []
        self._drive, self._folder = drive, folder
        self._checked = None
        self.user = drive()
        write_files(folder)

    def act(self):
        """One action. Half are made without waiting for the one before."""
        moves = {
            self._command: 30,
            self._step: 16,
            self._control: 26,
            self._gesture: 16,
            self._open: 3,
            self._key: 4,
            self._resize: 1,
            self._close: 0.15,
        }
        (move,) = self.random.choices(list(moves), list(moves.values()))
        if popup := QApplication.activePopupWidget():
            self._answer_popup(popup)
        elif box := QApplication.activeModalWidget():
            self._answer(box)
        else:
            move()
        QApplication.processEvents()
        if is_settled := self.random.random() < 0.5:
            self._settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self._check(is_settled)

    def _settle(self):
        if self.random.random() < 0.8:
            self.user.window.player.pause()
        self.user.settle()

    def _note(self, *what):
        self.log.append(" ".join(map(str, what)))

    def _is_skipped(self, name):
        return any(word in name for word in RARE) and self.random.random() < 0.93

    def _command(self):
        action = self.random.choice(
            [each for each in self.user.window.commands if each.isEnabled()]
        )
        if action.objectName() != "close" and not self._is_skipped(action.objectName()):
            self._note("command", action.objectName())
            action.trigger()

    def _step(self):
        name = self.random.choice(["step", "step", "iterate", "finish", "back", "undo", "redo"])
        self._note("command", name)
        self.user.action(name).trigger()

    def _control(self, within=None):
        kinds = QAbstractButton, QAbstractItemView, QLineEdit, QComboBox, QSlider, QTabBar
        controls = [
            each
            for each in (within or self.user.window).findChildren(QWidget)
            if each.isVisible() and each.isEnabled()
            if isinstance(each, kinds) or each.accessibleName()
        ]
        control = self.random.choice(controls)
        if self._is_skipped(control.accessibleName()):
            return
        self._note("control", type(control).__name__, control.accessibleName())
        if isinstance(control, QLineEdit | QAbstractSpinBox):
            self._note("type", text := self.random.choice(TEXTS))
            field = control if isinstance(control, QLineEdit) else control.findChild(QLineEdit)
            field.setText(text)
            QTest.keyClick(control, Qt.Key.Key_Return)
            return
        target = control.viewport() if hasattr(control, "viewport") else control
        at = self._somewhere(target).toPoint()
        if isinstance(control, QAbstractButton):
            at = QPoint(8, control.height() // 2)
        QTest.mouseClick(target, LEFT, pos=at)

    def _somewhere(self, widget):
        return QPointF(*(self.random.uniform(0, side) for side in widget.size().toTuple()))

    def _gesture(self):
        canvas = self.random.choice(self.user.window.stage.panes).canvas
        kind = self.random.choice(["drag", "drag", "click", "twice", "wheel", "menu", "hover"])
        if not canvas.isVisible() or canvas.shown is None:
            return
        at = self._somewhere(canvas)
        places = canvas.shown.projection.xy if kind == "hover" else canvas.shown.magnets
        if len(places) and self.random.random() < 0.7:
            place = places[self.random.randrange(len(places))]
            at = canvas.view.pixel(place) if canvas.view.holds(place).all() else at
        self._note(kind, at.toTuple())
        mouse = QEvent.Type
        if kind == "wheel":
            turn, phase = QPoint(0, self.random.randint(-900, 900)), Qt.ScrollPhase.NoScrollPhase
            event = QWheelEvent(
                at, at, QPoint(), turn, Qt.MouseButton.NoButton, NO_KEYS, phase, False
            )
            QApplication.sendEvent(canvas.viewport(), event)
        elif kind == "menu":
            reason = QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(
                canvas.viewport(), QContextMenuEvent(reason, at.toPoint(), at.toPoint())
            )
        elif kind == "hover":
            self.user.mouse(mouse.MouseMove, at, canvas=canvas)
        else:
            press = mouse.MouseButtonDblClick if kind == "twice" else mouse.MouseButtonPress
            self.user.mouse(press, at, held=True, canvas=canvas)
            for _ in range(3 * (kind == "drag")):
                at = self._somewhere(canvas)
                self.user.mouse(mouse.MouseMove, at, held=True, canvas=canvas)
                QApplication.processEvents()
                if canvas not in [pane.canvas for pane in self.user.window.stage.panes]:
                    return  # an earlier action has just closed this plot
            self.user.mouse(mouse.MouseButtonRelease, at, canvas=canvas)

    def _open(self):
        path = self.random.choice(sorted(self._folder.iterdir()))
        self._note("open", path.name)
        if self.random.random() < 0.15:
            QGuiApplication.clipboard().setText(path.read_bytes()[:3000].decode(errors="replace"))
            self.user.action("paste").trigger()
        else:
            self.user.window.opener.open_path(path)

    def _key(self):
        key = self.random.choice(KEYS)
        self._note("key", key.name)
        QTest.keyClick(self.user.window.focusWidget() or self.user.window, key)

    def _resize(self):
        size = self.random.randint(1024, 1300), self.random.randint(700, 800)
        self._note("resize", size)
        self.user.window.resize(*size)

    def _close(self):
        self._note("close")
        self.user.action("finish").trigger()
        self.user.discard()
        self.user = self._drive(animate=self.random.random() < 0.1)

    def _answer_popup(self, popup):
        self._note("popup", type(popup).__name__)
        if isinstance(popup, QMenu):
            popup.setActiveAction(self.random.choice(popup.actions()))
            QTest.keyClick(popup, Qt.Key.Key_Return)
        elif (view := popup.findChild(QAbstractItemView)) and view.model().rowCount():
            index = view.model().index(self.random.randrange(view.model().rowCount()), 0)
            if not self._is_skipped(str(index.data())):
                self._note("choose", index.data())
                view.setCurrentIndex(index)
                QTest.keyClick(view, Qt.Key.Key_Return)
        if QApplication.activePopupWidget() is popup:
            popup.close()

    def _answer(self, box):
        self._note("dialog", type(box).__name__, box.windowTitle())
        if isinstance(box, QFileDialog):
            path = self.random.choice(sorted(self._folder.iterdir()))
            if box.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                path = self._folder / f"out{self.random.randrange(3)}"
            box.setOption(QFileDialog.Option.DontConfirmOverwrite)
            box.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            box.accept() if self.random.random() < 0.7 else box.reject()
        elif isinstance(box, QMessageBox):
            self.random.choice([each for each in box.buttons() if each.isVisible()]).click()
        elif self.random.random() < 0.6:
            self._control(box)
        else:
            box.reject()

    def _check(self, is_settled):
        user, frame = self.user, self.user.frame
        for box in user.window.findChildren(QMessageBox):
            assert not box.detailedText(), box.detailedText()
        if is_settled:
            assert frame.plan == user.window.live.plan
            for pane, run in zip(user.window.stage.panes, frame.runs, strict=True):
                assert pane.canvas.shown is run.scene
            assert user.heading == frame.run.narration.heading
            step = user.current
            cost = "–" if step is None or step.cost is None else readable(step.cost)
            assert user.labelled("figure")[:1] in ([], [cost]) or not user.window.side.shows(
                "results"
            )
        if frame is not self._checked:
            self._checked = frame
            for run in frame.runs:
                if run.entry:
                    check_run(frame.dataset, run)


def check_run(dataset, run):
    step, settings = run.entry.step, run.settings
    if step.kind in ("assign", "jump"):
        gaps = oracle.distances(dataset.points, step.centroids, settings.metric)
        own, least = gaps[np.arange(len(gaps)), run.labels], gaps.min(axis=1)
        assert np.allclose(own, least, rtol=1e-9, atol=1e-12)
        power = 2 if settings.objective.squared and settings.metric != "cosine" else 1
        assert np.isclose(step.cost, (least**power).sum(), rtol=1e-7, atol=1e-9)
        assert step.sizes == tuple(np.bincount(run.labels, minlength=len(step.centroids)))
    if not run.recipe.edits:
        steps = engine_steps(dataset, settings)
        assert any(
            (each.kind, each.iteration) == (step.kind, step.iteration)
            and np.array_equal(each.centroids, step.centroids)
            for each in steps
        )


@lru_cache(maxsize=8)
def engine_steps(dataset, settings):
    """On the window's own back end, since others agree only up to rounding."""
    given = vars(settings) | {"backend": backend_for(settings, dataset)}
    if not isinstance(settings.init, str):
        given = given | {"init": settings.init.tolist()}
    return list(KMeans(**given).steps(dataset.points))
