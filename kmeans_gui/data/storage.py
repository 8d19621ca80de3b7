"""Where a table's bytes are held: never in its own file, which may change while it is open.

What is long and seldom looked at waits in a nameless temporary file, mapped into memory.
"""

import io
import mmap
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from kmeans_gui.progress import Progress

Content = bytes | mmap.mmap
"""Slice it, `find` in it or match it. `content[:]` is always bytes."""

PIECE = 1 << 22
RESTED_AT_ONCE = 1 << 26  # bytes, while every other thread waits
MOST_IN_MEMORY = 200_000_000
Number = TypeVar("Number", bound=np.generic)

_asides: WeakValueDictionary[int, mmap.mmap] = WeakValueDictionary()


def is_long(size: int) -> bool:
    return size > MOST_IN_MEMORY


def held(pieces: Callable[[], Iterable[bytes]], size: int) -> Content:
    """The pieces joined. If they come to about this size and that is long, they wait on disk."""
    if is_long(size) and (aside := _on_disk(pieces())) is not None:
        return aside
    return joined(pieces())


def joined(pieces: Iterable[bytes]) -> bytes:
    """Unlike `bytes.join`, it never holds them all twice."""
    whole = io.BytesIO()
    whole.writelines(pieces)
    return whole.getvalue()


def kept(content: Content, progress: Progress) -> Content:
    """For as long as its table is open."""

    def pieces() -> Iterator[bytes]:
        for start in range(0, len(content), PIECE):
            progress("Setting the text aside", start / len(content))
            yield content[start : start + PIECE]

    must_move = is_long(len(content)) and id(content) not in _asides
    return (must_move and _on_disk(pieces())) or content


def shelved(array: NDArray[Number]) -> NDArray[Number]:
    """The same values, read-only and on disk. Or the array itself, if the disk has no room."""
    step = PIECE // array.itemsize
    pieces = (array[start : start + step].tobytes() for start in range(0, len(array), step))
    aside = _on_disk(pieces)
    return array if aside is None else np.frombuffer(aside, array.dtype)


def rest() -> None:
    """Give back the memory of all that waits on disk, until it is next looked at."""
    for reference in _asides.valuerefs() if hasattr(mmap, "MADV_DONTNEED") else ():
        if (aside := reference()) is not None:
            for start in range(0, len(aside), RESTED_AT_ONCE):
                aside.madvise(mmap.MADV_DONTNEED, start, RESTED_AT_ONCE)


def _on_disk(pieces: Iterable[bytes]) -> mmap.mmap | None:
    with suppress(OSError), tempfile.TemporaryFile() as file:
        file.writelines(pieces)
        file.flush()
        if file.tell():
            aside = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return _asides.setdefault(id(aside), aside)
    return None
