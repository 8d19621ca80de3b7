"""Exporting and copying figures, through the real window."""

import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from kmeans_gui.export.figures import film

CONTROL = Qt.KeyboardModifier.ControlModifier
POINTS = [[0, 0], [0, 2], [2, 1], [10, 0], [10, 2], [12, 1]]


@pytest.fixture
def app(drive):
    app = drive(POINTS, init=[[0, 0], [3, 1]], scale="none")
    app.do("finish")
    return app


def dialog(app):
    return app.window.figures.dialog


def choose(app, name, title):
    """As the driver does, but the dialog keeps the focus."""
    menu = app.control(name)
    menu.showPopup()
    menu.view().setCurrentIndex(menu.model().index(menu.findText(title), 0))
    QTest.keyClick(menu.view(), Qt.Key.Key_Return)
    app.settle()
    assert menu.currentText() == title


def choices(app, name):
    menu = app.control(name)
    return [menu.itemText(i) for i in range(menu.count()) if menu.model().item(i).isEnabled()]


def begin_saving(app, path):
    app.click("Export")
    chooser = dialog(app).findChild(QFileDialog)
    chooser.setOption(QFileDialog.Option.DontConfirmOverwrite)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def save(app, path):
    begin_saving(app, path)
    app.settle()
    return path


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_the_usual_export_is_a_large_png(app, tmp_path):
    app.key(Qt.Key.Key_E, CONTROL)
    assert app.says("2,000 × 1,125 pixels")
    save(app, tmp_path / "plot")
    with Image.open(tmp_path / "plot.png") as picture:
        assert picture.size == (2000, 1125)
    assert dialog(app) is None and app.says("Exported plot.png")


def test_the_preview_follows_the_choices(app):
    app.do("export")
    assert dialog(app).preview.image.pixelColor(2, 2).name() == "#ffffff"
    choose(app, "Size", "Paper, one column")
    app.click("Dark")
    image = dialog(app).preview.image
    assert image.pixelColor(2, 2).name() == "#1b1f26"
    assert image.width() / image.height() == pytest.approx(85 / 90, abs=0.01)
    app.type("Width in mm", 127)
    assert app.says("3,000 × 2,126 pixels") and app.control("Size").currentText() == "Custom"


def test_the_step_and_zoom_on_screen_carry_over(app, tmp_path):
    app.do("back", "export")
    choose(app, "Plot", "Clusters")
    choose(app, "Format", "SVG drawing")
    whole = texts(save(app, tmp_path / "whole.svg"))
    assert app.heading in whole and "12" in whole
    app.do(*["zoom_in"] * 8, "export")
    assert app.control("Format").currentText() == "SVG drawing"
    words = {app.heading, app.narration, "column 1", "column 2"}
    zoomed = texts(save(app, tmp_path / "zoomed.svg"))
    assert words <= set(zoomed) and "12" not in zoomed and "6.0" in zoomed


def test_an_analysis_is_offered_once_it_is_shown_but_not_as_an_animation(app, tmp_path):
    app.do("export")
    assert choices(app, "Plot") == ["Clusters beside cost", "Clusters", "Cost"]
    app.click("Cancel")
    app.do("explore", "export")
    choose(app, "Plot", "Profiles: means")
    assert choices(app, "Format") == ["PNG picture", "SVG drawing", "PDF drawing"]
    choose(app, "Format", "SVG drawing")
    assert "What each cluster is" in texts(save(app, tmp_path / "profiles.svg"))


def test_control_c_copies_the_plot(app):
    QGuiApplication.clipboard().clear()
    app.key(Qt.Key.Key_C, CONTROL)
    image = QGuiApplication.clipboard().image()
    assert image.width() >= 1600 and app.says("Copied the plot")
    rows = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
    for colour in ((0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)):
        assert (rows[..., :3] == colour).all(axis=2).sum() > 100
    QGuiApplication.clipboard().clear()


def test_an_animation_shows_progress_and_can_be_cancelled(app, tmp_path, qtbot, monkeypatch):
    released, picture = threading.Event(), film.Camera.picture

    def slow_picture(camera, subject):
        released.wait(0.2)
        return picture(camera, subject)

    monkeypatch.setattr(film.Camera, "picture", slow_picture)
    path = tmp_path / "run.gif"
    path.write_text("earlier")
    app.do("export")
    choose(app, "Format", "GIF animation")
    assert not app.control("Transparent").isEnabled()
    begin_saving(app, path)
    qtbot.waitUntil(lambda: app.says("Drawing step"), timeout=30_000)
    assert app.control("Progress of the export").maximum() > 0
    app.click("Cancel")
    released.set()
    qtbot.waitUntil(lambda: list(tmp_path.iterdir()) == [path], timeout=30_000)
    assert app.says("Cancelled") and path.read_text() == "earlier"
    with Image.open(save(app, path)) as whole:
        assert whole.n_frames > 10


def test_the_picture_being_clustered_is_not_overwritten(drive, tmp_path):
    path = tmp_path / "photo.png"
    Image.linear_gradient("L").resize((6, 6)).convert("RGB").save(path)
    before, app = path.read_bytes(), drive(path)
    app.do("export")
    save(app, path)
    assert app.says("it is also an input") and path.read_bytes() == before


def test_too_many_pixels_cannot_be_exported_but_vectors_can(app):
    app.do("export")
    app.type("Resolution in dpi", 1200)
    assert app.says("pixels is too many") and not app.control("Export").isEnabled()
    choose(app, "Format", "PDF drawing")
    assert app.control("Export").isEnabled()
