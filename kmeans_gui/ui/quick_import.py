"""Imports as much of pyqtgraph as the window uses, in a third of the time that all of it takes.

The rest stays missing, so this is only for a process that is the program's own. It relies on how
pyqtgraph's package is laid out, which is why its version is pinned.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

USED = {
    "graphicsItems": ("AxisItem", "PlotCurveItem", "ScatterPlotItem", "TextItem", "ViewBox"),
    "widgets": ("GraphicsView",),
}
UNUSED = (
    *("colormap", "imageview", "SRTTransform", "SRTTransform3D", "WidgetGroup"),
    "graphicsItems.ViewBox.ViewBoxMenu",
)
NEVER_CALLED = ("cProfile", "subprocess", "xml.etree.ElementTree", "pyqtgraph.util.cprint")


def import_pyqtgraph() -> None:
    spec = None if "pyqtgraph" in sys.modules else find_spec("pyqtgraph")
    if spec is None or spec.origin is None:
        return
    home = Path(spec.origin).parent
    items = [f"pyqtgraph.{part}.{file.stem}" for part in USED for file in (home / part).iterdir()]
    sys.modules.update({f"pyqtgraph.{name}": _Blank(name) for name in UNUSED})
    originals = [_mirrored(name) for name in ("QtCore", "QtGui", "QtWidgets")]
    # None makes an import fail, and pyqtgraph does without these two.
    optional = dict.fromkeys(["PySide6.QtSvg", "PySide6.QtTest"])
    with _standing_in({name: _Blank(name) for name in NEVER_CALLED} | optional):
        try:
            with _standing_in({name: _Blank(name) for name in items}):
                pyqtgraph = import_module("pyqtgraph")
        finally:
            for original in originals:
                del vars(original)["__dir__"]
        for part, names in USED.items():
            for name in names:
                setattr(pyqtgraph, name, getattr(import_module(f"pyqtgraph.{part}.{name}"), name))


@contextmanager
def _standing_in(modules: dict[str, Any]) -> Iterator[None]:
    missing = {name: module for name, module in modules.items() if name not in sys.modules}
    sys.modules.update(missing)
    try:
        yield
    finally:
        for name in missing:
            del sys.modules[name]


class _Blank(ModuleType):
    """Stands in for a module that the package imports and the window does not need."""

    __all__ = ()

    def __getattr__(self, name: str) -> None:
        return None


def _mirrored(name: str) -> ModuleType:
    """pyqtgraph copies every name in a Qt module, which makes PySide set up all its classes.

    So it finds none to copy, and a mirror that looks each one up when it is asked for.
    """
    original = import_module(f"PySide6.{name}")
    mirror = sys.modules[f"pyqtgraph.Qt.{name}"] = ModuleType(f"pyqtgraph.Qt.{name}")
    vars(mirror)["__getattr__"] = partial(getattr, original)
    vars(original)["__dir__"] = list
    return original
