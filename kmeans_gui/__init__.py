"""K-Means Magnets: watch k-means work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kmeans_gui.ui.window import MainWindow

__all__ = ["show"]


def show(data: Any = None, block: bool = True, animate: bool = True, **settings: Any) -> MainWindow:
    """Open the window on a path, an array or a data frame; with none, on a sample.

    The settings are those of `engine.KMeans`, and the command's `columns` and `scale`. With
    `block=False` it returns at once, and the caller's Qt event loop drives the window.
    """
    from kmeans_gui.document.arguments import plan_for
    from kmeans_gui.ui.launch import open_window

    return open_window(plan_for(data, **settings), block, animate)
