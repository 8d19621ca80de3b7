"""Exporting figures from the window."""

from kmeans_gui.ui.export.exporter import FigureExporter, OnScreen

__all__ = ["FigureExporter", "OnScreen"]
