"""The bytes of a file or of standard input, unpacked if they are gzipped."""

import gzip
import io
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.limits import check_bytes, check_memory
from kmeans_gui.data.storage import PIECE, Content, held, is_long, joined
from kmeans_gui.progress import Progress

GZIP = b"\x1f\x8b\x08"


@dataclass(frozen=True)
class Source:
    name: str
    content: Content = field(repr=False)
    encoding: str | None = None
    """What the file was written in, once its content has been decoded to UTF-8."""


def load(path: str | Path, progress: Progress) -> Source:
    """Read a file, or standard input for "-"."""
    source = _standard_input(progress) if path == "-" else _file(Path(path), progress)
    if source.content[: len(GZIP)] == GZIP:
        source = _unpacked(source, progress)
    if not source.content:
        raise DataError(f"{source.name} is empty. Choose a file that holds a table.")
    return source


def _standard_input(progress: Progress) -> Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise DataError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    return _gathered("Standard input", sys.stdin.buffer.read, progress)


def _file(path: Path, progress: Progress) -> Source:
    try:
        if path.is_dir():
            raise DataError(f"{path} is a folder. Choose a file inside it.")
        size = path.stat().st_size
        check_bytes(path.name, size)
        check_memory(path.name, size)
        file = path.open("rb")
    except FileNotFoundError as error:
        raise DataError(f"{path} does not exist. Check its name and folder.") from error
    except OSError as error:
        raise DataError(
            f"{path} cannot be opened: {error.strerror}. Check that you may read it, "
            "and that no other program has locked it."
        ) from error

    def read(count: int) -> bytes:
        with damaged(path.name, "a file"):
            return file.read(count)

    def pieces() -> Iterator[bytes]:
        file.seek(0)
        return _pieces(path.name, read, size, progress)

    with file:
        if size <= PIECE:  # A pipe has a size of 0.
            return _gathered(path.name, read, progress)
        progress("Reading the file", None)
        if not is_long(size) and len(whole := read(size + 1)) <= size:  # It has not grown since.
            return Source(path.name, whole)
        file.seek(0)
        is_text = b"\0" not in read(io.DEFAULT_BUFFER_SIZE)  # Binary formats need it in memory.
        return Source(path.name, held(pieces, size) if is_text else joined(pieces()))


def _unpacked(source: Source, progress: Progress) -> Source:
    def read(count: int) -> bytes:
        with damaged(source.name, "a gzip file"):
            return file.read(count)

    with gzip.GzipFile(fileobj=io.BytesIO(source.content)) as file:
        return _gathered(source.name, read, progress)


def _gathered(name: str, read: Callable[[int], bytes], progress: Progress) -> Source:
    return Source(name, joined(_pieces(name, read, 0, progress)))


def _pieces(
    name: str, read: Callable[[int], bytes], size: int, progress: Progress
) -> Iterator[bytes]:
    """A size of 0 is unknown, so the limits are checked on the way."""
    progress("Reading the file", None)
    done = 0
    while piece := read(PIECE):
        done += len(piece)
        progress("Reading the file", min(1.0, done / size) if size else None)
        if done > size:
            check_bytes(name, done)
            check_memory(name, done)  # Its numbers will take at least as much again.
        yield piece
