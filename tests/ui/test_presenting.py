import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QDialog, QLabel, QScrollArea, QSplitter, QWidget

# What a title bar and a task bar leave of 1024 x 768 and of 1366 x 768.
SMALL_WINDOWS = [(1024, 700), (1366, 700)]


def lightness(user):
    return user.colour_at(user.canvas.view.bounds[:2]).mean()


def test_f11_leaves_the_plot_narration_and_cost_in_large_type(drive):
    user = drive()
    narration = next(
        each
        for each in user.window.findChildren(QLabel)
        if each.wordWrap() and each.property("role") == "narration"
    )
    usual = narration.fontMetrics().height()
    user.key(Qt.Key.Key_F11)
    user.key(Qt.Key.Key_PageDown)
    assert user.window.isFullScreen()
    assert user.current.kind == "place"
    assert narration.fontMetrics().height() > 1.4 * usual
    assert user.control("Cost by iteration")
    buttons = user.window.findChildren(QAbstractButton)
    assert {each.text() for each in buttons if each.isVisible()} <= {"Log", "%"}
    user.key(Qt.Key.Key_Escape)
    assert not user.window.isFullScreen()
    assert user.control("Finish")


def test_theme_follows_the_system_unless_one_is_chosen(drive, monkeypatch):
    user, hints = drive(), QGuiApplication.styleHints()
    assert lightness(user) > 240
    monkeypatch.setattr(type(hints), "colorScheme", lambda _self: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert lightness(user) < 50
    user.do("theme:light")
    assert lightness(user) > 240
    assert lightness(drive()) > 240


def test_a_changed_theme_looks_as_it_does_from_the_launch(drive):
    def looks(user):
        """Of panels made before the change and after it, and of a dialog."""
        for action in ("data", "data", "find", "explore"):
            user.do(action)
            yield user.window.grab().toImage()
        user.tab("Compare")
        yield user.window.grab().toImage()
        user.do("shortcuts")
        dialog = user.window.findChild(QDialog)
        yield dialog.grab().toImage()
        dialog.close()
        user.activate()
        user.tab("Clusters")

    for theme in ("theme:dark", "theme:light"):
        changed = drive()
        changed.do("finish", "data", "data", theme)
        seen = list(looks(changed))
        changed.discard()
        launched = drive()
        launched.do("finish")
        assert [a == b for a, b in zip(seen, looks(launched), strict=True)] == [True] * 6


@pytest.mark.parametrize("size", SMALL_WINDOWS)
@pytest.mark.parametrize(
    "actions",
    [
        ("finish",),
        ("sample:wine", "finish", "data"),
        ("study",),
        ("sample:iris", "finish", "explore"),
    ],
)
def test_nothing_is_clipped_on_a_small_screen(drive, size, actions):
    user = drive()
    user.window.resize(*size)
    user.do(*actions)
    assert user.window.size().toTuple() == size
    for button in user.window.findChildren(QAbstractButton):
        if button.isVisible():
            assert button.width() >= button.sizeHint().width(), button.text()
    for area in user.window.findChildren(QScrollArea):
        if area.isVisible():
            assert area.widget().width() <= area.viewport().width()
    assert not user.control("Shapes").visibleRegion().isEmpty()


def test_help_lists_every_shortcut_and_none_is_taken_twice(drive):
    user = drive()
    keys = [
        key.toString() for each in user.window.findChildren(QAction) for key in each.shortcuts()
    ]
    assert len(keys) == len(set(keys)) > 30
    user.key(Qt.Key.Key_F1)
    listed = user.control("Keyboard Shortcuts").toPlainText()
    assert [key for key in keys if key not in listed] == []


def test_the_layout_is_remembered(drive):
    user = drive()
    user.window.resize(1200, 700)
    user.settle()
    splitter = user.window.findChild(QSplitter)
    splitter.moveSplitter(splitter.width() - 420, 1)
    share, geometry = user.window.side.width() / 1200, user.window.saveGeometry()
    user.window.close()
    later = drive().window
    assert later.preferences.store.value("geometry") == geometry
    later.resize(1200, 700)
    later.side.show_page("results")
    assert later.side.width() == pytest.approx(share * 1200, abs=25) and share > 0.33


def test_about_credits_the_data(drive):
    user = drive()
    user.do("about")
    assert "Gorman" in user.control("About K-Means Magnets").toPlainText()


def test_a_key_switches_the_theme_while_presenting(drive):
    user = drive()
    user.key(Qt.Key.Key_F11)
    for is_light in False, True:
        user.key(Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
        assert (lightness(user) > 128) == is_light


@pytest.mark.parametrize("title", ["Algorithm", "Compare"])
def test_a_tab_fits_its_card_when_first_shown(drive, title):
    user = drive()
    user.tab(title)
    side = user.window.side
    parts = [each for each in side.findChildren(QWidget) if each.isVisible()]
    assert max(each.mapTo(side, each.rect().topRight()).x() for each in parts) < side.width()


def test_trying_starts_while_presenting_covers_nothing(drive):
    user = drive()
    user.do("present", "trials")
    assert not user.window.side.trials.isVisible()
