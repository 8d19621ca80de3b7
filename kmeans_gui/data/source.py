"""The bytes of a file or of standard input, unpacked if they are gzipped."""

import gzip
import io
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.limits import check_bytes, check_memory
from kmeans_gui.progress import Progress

PIECE = 1 << 22
WHOLE_PIECE = 1 << 28
GZIP = b"\x1f\x8b\x08"


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes = field(repr=False)
    encoding: str | None = None
    """What the file was written in, once its content has been decoded to UTF-8."""


def load(path: str | Path, progress: Progress) -> Source:
    """Read a file, or standard input for "-"."""
    source = _standard_input(progress) if path == "-" else _file(Path(path), progress)
    if source.content.startswith(GZIP):
        source = _unpacked(source, progress)
    if not source.content:
        raise DataError(f"{source.name} is empty. Choose a file that holds a table.")
    return source


def _standard_input(progress: Progress) -> Source:
    if sys.stdin is None or sys.stdin.isatty():
        raise DataError("Nothing is piped to standard input. Pipe a table in, or name a file.")
    return _gathered("Standard input", lambda: sys.stdin.buffer.read(PIECE), 0, progress)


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

    def piece() -> bytes:
        with damaged(path.name, "a file"):
            return file.read(size if 0 < size <= WHOLE_PIECE and not file.tell() else PIECE)

    with file:
        return _gathered(path.name, piece, size, progress)


def _unpacked(source: Source, progress: Progress) -> Source:
    def piece() -> bytes:
        with damaged(source.name, "a gzip file"):
            return file.read(PIECE)

    with gzip.GzipFile(fileobj=io.BytesIO(source.content)) as file:
        return _gathered(source.name, piece, 0, progress)


def _gathered(name: str, piece: Callable[[], bytes], size: int, progress: Progress) -> Source:
    """Join pieces until they end. A size of 0 is unknown, so the limits are checked on the way."""
    progress("Reading the file", None)
    whole = io.BytesIO(piece())  # Shares the first piece, which is usually all of the file.
    done = whole.seek(0, io.SEEK_END)
    while more := piece():
        done += whole.write(more)
        progress("Reading the file", min(1.0, done / size) if size else None)
        if done > size:
            check_bytes(name, done)
            check_memory(name, done)  # Its numbers will take at least as much again.
    return Source(name, whole.getvalue())
