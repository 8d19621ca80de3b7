"""Keeps the interpreter's own pauses too short to be felt in the window."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

# Every paint and event takes the GIL back from a worker, each time after a wait this long.
SWITCH_INTERVAL = 0.0002
OLDEST = 2
A_LIBRARY = 40  # modules


@cache
def keep_pauses_short() -> None:
    """A full garbage collection stops every thread, for over 100 ms once Numba is loaded.

    Nearly all that it walks belongs to libraries, and is there to stay. So the first one after a
    library's import sets everything aside instead.
    """
    sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_INTERVAL))
    known = 0

    def set_libraries_aside(phase: str, details: dict[str, int]) -> None:
        nonlocal known
        is_full = phase == "start" and details["generation"] == OLDEST
        if is_full and len(sys.modules) > known + A_LIBRARY:
            known = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(set_libraries_aside)


@contextmanager
def no_pauses() -> Iterator[None]:
    """For work that makes many objects and no garbage, such as importing."""
    was_enabled, known = gc.isenabled(), len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > known + A_LIBRARY:
            gc.freeze()
        if was_enabled:
            gc.enable()
