"""Gets kernels ready without freezing the window.

Compiling holds the GIL for seconds, while loading from Numba's cache is quick. So a child process
compiles whatever the cache lacks, and this one only loads.
"""

import atexit
import sys
import threading
from contextvars import ContextVar
from importlib import import_module
from typing import Any, NamedTuple

from engine.metrics import METRICS, Objective
from engine.settings import Settings
from kmeans_gui import children
from kmeans_gui.progress import Progress

WAITING = "Compiling the fast engine. This happens once"


class Kernels(NamedTuple):
    """Those of one objective for data of one width. Or those of a module with `warm_up()`."""

    metric: str = ""
    update: str = "mean"
    squared: int = 1
    width: int = 2
    module: str = ""

    @classmethod
    def of(cls, settings: Settings, width: int) -> "Kernels":
        return cls(settings.metric, settings.update, int(settings.objective.squared), width)

    def warm_up(self) -> None:
        if self.metric:
            from engine.backends.fast.warm import warm_up

            warm_up(Objective(METRICS[self.metric], self.update, bool(self.squared)), self.width)
        else:
            import_module(self.module).warm_up()


RASTER = Kernels(module="kmeans_gui.document.raster")
_only_loading = ContextVar("only_loading", default=False)  # the engine's helpers inherit it
_loaded: set[Kernels] = set()
_children: dict[tuple[Kernels, ...], children.Child] = {}


def ensure_compiled(wanted: list[Kernels], progress: Progress) -> None:
    """Cancelling leaves the child at work, so that asking again does not begin again."""
    for kernels in wanted:
        if kernels not in _loaded:
            progress("Loading the fast engine", None)
    missing = [kernels for kernels in wanted if not is_compiled(kernels)]
    for child in [_child(kernels) for kernels in missing]:
        while child.poll() is None:
            progress(WAITING, None)
            threading.Event().wait(0.05)
    for kernels in missing:
        kernels.warm_up()  # compiles here after all if the cache cannot be written
        _loaded.add(kernels)


def is_compiled(kernels: Kernels) -> bool:
    """Load the kernels if they are in the cache."""
    if kernels in _loaded:
        return True
    from numba.core import event

    class Refusal(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: Any) -> None:
            if _only_loading.get():
                raise _NotCached

        def on_end(self, _event: Any) -> None:
            pass

    before = _only_loading.set(True)
    try:
        with event.install_listener("numba:compile", Refusal()):
            kernels.warm_up()
    except _NotCached:
        return False
    finally:
        _only_loading.reset(before)
    _loaded.add(kernels)
    return True


def compile_ahead() -> None:
    """Fill the cache for the usual settings while the user is still looking at the sample."""
    _child(RASTER, *(Kernels.of(Settings(), width) for width in (2, 3, 8)))


class _NotCached(Exception):
    pass


def _child(*kernels: Kernels) -> children.Child:
    if kernels not in _children:
        arguments = (",".join(map(str, each)) for each in kernels)
        _children[kernels] = child = children.start(__spec__.name, *arguments, talks=False)
        atexit.register(child.kill)
    return _children[kernels]


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        metric, update, squared, width, module = argument.split(",")
        Kernels(metric, update, int(squared), int(width), module).warm_up()
