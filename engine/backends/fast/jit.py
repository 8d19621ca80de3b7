"""How kernels are compiled: free of the GIL, and cached on disk where that is possible."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

import engine

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime no array is reference-counted, and none can be made inside a kernel.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call. A kernel may close over numbers and over `inline` functions."""
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no arrays, and so is spared Numba's reference counting."""
    return _compiled(function, _nrt=False)


def inline(function: Function) -> Function:
    """Let kernels call a plain function that makes no arrays. Python can still call it too."""
    register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)
    return function


def _compiled(function: Function, **options: bool) -> Function:
    # Each variant gets files of its own, so that processes compiling at once cannot mix them up.
    closed_over = [cell.cell_contents for cell in function.__closure__ or ()]
    variant = [str(getattr(value, "__name__", value)) for value in closed_over]
    function.__qualname__ = "_".join([function.__name__, *variant])
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    with suppress(RuntimeError, OSError):  # no folder to write to: compile in every process
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file. This watches everything that it may call, too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _digest(Path(function.__code__.co_filename)), _engine_digest()
        self._cache_file = IndexDataCacheFile(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(signature, compiled)


@cache
def _engine_digest() -> str:
    metrics = Path(engine.__file__).with_name("metrics.py")
    return _digest(metrics, *sorted(Path(__file__).parent.glob("*.py")))


def _digest(*sources: Path) -> str:
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
