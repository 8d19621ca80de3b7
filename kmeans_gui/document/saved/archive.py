"""The zip archive itself: members are streamed in pieces, and sized before they are read."""

import io
import json
import math
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_bytes, check_memory
from kmeans_gui.document.saved.schema import Damage, require
from kmeans_gui.progress import Progress

PIECE = 1 << 22
MOST_JSON_BYTES = 64_000_000
# Packing at the lowest level never shrinks anything as far as this, but a zip bomb does.
MOST_SHRINKING, MOST_JSON_SHRINKING, HARMLESS_BYTES = 300, 30, 1_000_000
JSON_MEMORY = 30  # bytes of Python objects for each byte of text, at worst
# The others cannot be unpacked a bounded piece at a time.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
TYPES = ("|u1", "<u2", "<u4", "<u8", "<f8")


def encoded(value: Any) -> bytes:
    content = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    if len(content) > MOST_JSON_BYTES:
        raise ValueError(
            f"The steps and settings come to more than the {MOST_JSON_BYTES // 10**6} MB that "
            "a saved file may hold. Clear the pinned runs, or lower k or the iteration limit."
        )
    return content


def decoded(content: bytes, name: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Damage(f"{name} is not JSON") from error


class Packer:
    def __init__(self, file: BinaryIO) -> None:
        # The lowest level packs digits nearly as well as the highest, several times as fast.
        self.archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)

    def add(self, name: str, pieces: Iterable[bytes], packs: bool = True) -> None:
        member = name if packs else zipfile.ZipInfo(name)
        with self.archive.open(member, "w", force_zip64=True) as to:
            for piece in pieces:
                to.write(piece)
        check_bytes("The work", self.archive.getinfo(name).file_size)

    def add_array(
        self, name: str, rows: Sequence[NDArray[Any]], kind: Any, progress: Progress
    ) -> None:
        """Rows of one length as a 2-D array, with no copy of the whole."""
        kind = np.dtype(kind).newbyteorder("<")
        header = io.BytesIO()
        shape = len(rows), len(rows[0]) if len(rows) else 0
        npy.write_array_header_1_0(
            header, {"descr": kind.str, "fortran_order": False, "shape": shape}
        )

        def pieces() -> Iterator[bytes]:
            yield header.getvalue()
            for done, row in enumerate(rows):
                for start in range(0, len(row), PIECE // 8):
                    progress("Saving the numbers", done / len(rows))
                    yield row[start : start + PIECE // 8].astype(kind).tobytes()

        self.add(name, pieces(), packs=kind.kind != "f")  # fractions hardly shrink


class Unpacker:
    def __init__(self, file: BinaryIO, title: str, progress: Progress) -> None:
        self.title, self._progress = title, progress
        self._length = file.seek(0, io.SEEK_END)
        with _blamed("it is not a whole zip archive"):
            self._archive = zipfile.ZipFile(file)

    def has(self, name: str) -> bool:
        return name in self._archive.namelist()

    def size(self, name: str, shrinking: int = MOST_SHRINKING) -> int:
        with _blamed(f"it has no {name}"):
            member = self._archive.getinfo(name)
        require(member.compress_type in METHODS, f"{name} is packed in an unknown way")
        room = HARMLESS_BYTES + shrinking * min(member.compress_size, self._length)
        require(member.file_size <= room, f"{name} claims far more than its size could hold")
        check_bytes(self.title, member.file_size)
        return member.file_size

    def json(self, name: str) -> Any:
        size = self.size(name, MOST_JSON_SHRINKING)
        require(size <= MOST_JSON_BYTES, f"{name} is over the limit of {MOST_JSON_BYTES:,} bytes")
        check_memory(self.title, JSON_MEMORY * size)
        return decoded(self.content(name), name)

    def content(self, name: str) -> bytes:
        size = self.size(name)
        check_memory(self.title, 2 * size)
        with self._opened(name) as member:
            return b"".join(self._pieces(member, name, size))

    def array(self, name: str, kinds: str, rows: int | None, length: int | None) -> NDArray[Any]:
        """A read-only 2-D array of one of these kinds of number, and of this shape where given."""
        size = self.size(name)
        with self._opened(name) as member:
            with _blamed(f"{name} is not an array"):
                require(npy.read_magic(member) == (1, 0), f"{name} is not an array")
                shape, is_by_columns, kind = npy.read_array_header_1_0(member)
            size -= member.tell()
            is_plain = kind.str in TYPES and kind.kind in kinds and not is_by_columns
            require(is_plain and len(shape) == 2, f"{name} is the wrong kind of array")
            is_expected = rows in (None, shape[0]) and length in (None, shape[1])
            is_whole = math.prod(shape) * kind.itemsize == size and min(shape) > 0
            require(is_expected and is_whole, f"{name} is the wrong size")
            check_memory(self.title, size + 8 * math.prod(shape) * (kind.kind != "f"))
            content, done = np.empty(size, np.uint8), 0
            for piece in self._pieces(member, name, size):
                content[done : done + len(piece)] = np.frombuffer(piece, np.uint8)
                done += len(piece)
        content.flags.writeable = False
        return content.view(kind).reshape(shape)

    def _opened(self, name: str) -> IO[bytes]:
        with _blamed(f"{name} cannot be unpacked"):
            return self._archive.open(name)

    def _pieces(self, member: IO[bytes], name: str, size: int) -> Iterator[bytes]:
        done = 0
        while done < size:
            self._progress("Opening the saved work", done / size)
            with _blamed(f"{name} cannot be unpacked"):
                piece = member.read(min(PIECE, size - done))
            require(piece, f"{name} is cut short")
            done += len(piece)
            yield piece


@contextmanager
def _blamed(fault: str) -> Iterator[None]:
    try:
        yield
    except (Damage, DataError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and NumPy raise a dozen kinds between them
        raise Damage(fault) from error
