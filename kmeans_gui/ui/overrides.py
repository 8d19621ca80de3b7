"""Keeps a fault in an event handler from crashing the process, so that it can be reported.

Before Python 3.12, an exception raised from C is only a type and a text until something catches
it. PySide takes that text for an exception, and reads memory that is not there.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


@cache
def guard_overrides() -> None:
    """In each of the program's own classes that is defined from now on."""
    if sys.version_info < (3, 12):
        QObject.__init_subclass__ = classmethod(_guard)  # type: ignore[assignment, method-assign]


def _guard(kind: type, /, **options: Any) -> None:
    super(QObject, kind).__init_subclass__(**options)  # type: ignore[misc]
    for name, method in vars(kind).items() if kind.__module__.startswith("kmeans_gui.") else ():
        is_public = isinstance(method, FunctionType) and not name.startswith("_")
        if is_public and any(hasattr(base, name) for base in kind.__bases__):
            setattr(kind, name, _catching(method))


def _catching(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def caught_on_the_way_out(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except BaseException:
            raise

    return caught_on_the_way_out
