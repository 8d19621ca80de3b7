"""Where a file's bytes are held: never in the file itself, which may change while it is open."""

import io
import mmap
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from kmeans_gui.progress import Progress

Content = bytes | mmap.mmap
"""Slice it, `find` in it or match it. `content[:]` is always bytes."""

PIECE = 1 << 22
MOST_IN_MEMORY = 200_000_000


class _Aside(mmap.mmap):
    """A nameless temporary file."""


def is_long(size: int) -> bool:
    return size > MOST_IN_MEMORY


def held(pieces: Callable[[], Iterable[bytes]], size: int) -> Content:
    """The pieces joined. If they come to about this size and that is long, they wait on disk."""
    if is_long(size):
        with suppress(OSError), tempfile.TemporaryFile() as file:  # With a full disk, start again.
            file.writelines(pieces())
            file.flush()
            return _Aside(file.fileno(), 0, access=mmap.ACCESS_READ) if file.tell() else b""
    whole = io.BytesIO()
    whole.writelines(pieces())
    return whole.getvalue()


def kept(content: Content, progress: Progress) -> Content:
    """For as long as its table is open."""

    def pieces() -> Iterator[bytes]:
        for start in range(0, len(content), PIECE):
            progress("Setting the text aside", start / len(content))
            yield content[start : start + PIECE]

    must_move = is_long(len(content)) and not isinstance(content, _Aside)
    return held(pieces, len(content)) if must_move else content


def blank(size: int) -> mmap.mmap:
    """Memory in large pages, which fills five times as fast as `bytes` does."""
    room = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Only Linux takes this advice.
        room.madvise(mmap.MADV_HUGEPAGE)
    return room


def rest(content: Content) -> None:
    """Give back the memory of what waits on disk, until it is next looked at."""
    if isinstance(content, _Aside) and hasattr(mmap, "MADV_DONTNEED"):
        content.madvise(mmap.MADV_DONTNEED)
