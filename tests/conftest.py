import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_configure():
    """The window is tested with only as much of pyqtgraph as the program imports."""
    from kmeans_gui.ui.overrides import guard_overrides
    from kmeans_gui.ui.quick_import import import_pyqtgraph

    import_pyqtgraph()
    guard_overrides()


@pytest.fixture(scope="session")
def shared_data():
    """Real data with known answers. It is not part of the project, since some has no licence."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data in ../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def private_settings(tmp_path_factory, monkeypatch):
    """Keeps the tests out of the preferences and recovery files of whoever runs them."""
    from PySide6.QtCore import QSettings, QStandardPaths

    folder = tmp_path_factory.mktemp("settings")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _location: str(folder))


@pytest.fixture
def drive(qtbot):
    """Opens the real window, with `kmeans_gui.show`'s arguments, and returns its driver."""
    from tests.driver import Driver

    drivers = []

    def opened(*arguments, **settings):
        drivers.append(Driver(qtbot, *arguments, **settings))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.discard()


@pytest.fixture
def fuzz_rounds():
    """How many times its usual work a fuzz test does. FUZZ_ROUNDS=100 makes a long run."""
    return int(os.environ.get("FUZZ_ROUNDS", "1"))
