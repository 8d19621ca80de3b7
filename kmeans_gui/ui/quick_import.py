"""Imports pyqtgraph in half the time.

pyqtgraph copies every name in PySide's modules into mirrors of its own, which makes PySide set up
a thousand classes that are never used. So it is given mirrors that look each name up when asked.
"""

import sys
from functools import partial
from importlib import import_module
from types import ModuleType

MIRRORED = ("QtCore", "QtGui", "QtWidgets")


def import_pyqtgraph() -> None:
    if "pyqtgraph" in sys.modules:
        return
    originals = [import_module(f"PySide6.{name}") for name in MIRRORED]
    for name, original in zip(MIRRORED, originals, strict=True):
        mirror = sys.modules[f"pyqtgraph.Qt.{name}"] = ModuleType(f"pyqtgraph.Qt.{name}")
        vars(mirror).update(__getattr__=partial(getattr, original), __dir__=partial(dir, original))
        vars(original)["__dir__"] = list  # nothing to copy
    try:
        import_module("pyqtgraph")
    finally:
        for original in originals:
            del vars(original)["__dir__"]
