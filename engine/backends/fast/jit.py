"""How kernels are compiled: free of the GIL, and cached on disk where that is possible.

The cache builds on Numba's own, which is not public. That is why Numba's version is capped.
"""

import glob
import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

import engine

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call.

    A kernel may close over numbers and over a module's own `inline` functions. A nested function
    would give it another cache key in every process.
    """
    return _compiled(function)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no arrays, and so is spared Numba's reference counting."""
    return _compiled(function, _nrt=False)


def inline(function: Function) -> Function:
    """Let kernels call a plain function that makes no arrays. Python can still call it too."""
    register_jitable(_nrt=False, forceinline=True, **_OPTIONS)(function)
    return function


def _compiled(function: Function, **options: bool) -> Function:
    # Each variant gets a name of its own, so that code from different processes cannot clash.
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
        self._cache_file = _Files(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only the next start's time
            super().save_overload(signature, compiled)


class _Files(IndexDataCacheFile):  # type: ignore[misc]
    """Each is named after what it holds.

    Numba numbers them, and writes an index first. After a failed write, or two at once, that index
    can lead to another version's machine code.
    """

    def __init__(self, folder: str, kernel: str, stamp: object) -> None:
        super().__init__(folder, kernel, stamp)
        self._folder, self._kernel = Path(folder), kernel
        self._current = f"{kernel}.{_short((stamp, numba.__version__))}"

    def load(self, key: object) -> Any:
        with suppress(OSError, EOFError, UnpicklingError):  # missing, or cut short by a crash
            return self._load_data(self._name(key))

    def save(self, key: object, compiled: Any) -> None:
        self._save_data(self._name(key), compiled)
        for path in self._folder.glob(f"{glob.escape(self._kernel)}.*"):
            if not path.name.startswith(self._current):
                path.unlink()

    def _name(self, key: object) -> str:
        return f"{self._current}.{_short(key)}.nbc"


def _short(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


@cache
def _engine_digest() -> str:
    used = (Path(engine.__file__).with_name(name) for name in ("metrics.py", "rows.py"))
    return _digest(*used, *sorted(Path(__file__).parent.glob("*.py")))


def _digest(*sources: Path) -> str:
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
