"""The `kmeans-gui` command. It imports Qt only to open a window."""

from kmeans_gui.cli.main import main

__all__ = ["main"]
