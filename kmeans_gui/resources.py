"""Where the icons, fonts, samples and lessons are installed."""

from importlib import import_module
from pathlib import Path

ASSETS = Path(import_module("kmeans_gui.assets").__path__[0])


def built_in_lessons() -> list[Path]:
    return sorted((ASSETS / "lessons").glob("*.toml"))
