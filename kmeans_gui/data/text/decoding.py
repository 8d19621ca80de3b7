"""Bytes to text: UTF-8 with one kind of line end, which is all that the text formats see."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_memory
from kmeans_gui.data.source import Source
from kmeans_gui.data.storage import PIECE, Content, held
from kmeans_gui.data.wording import quoted
from kmeans_gui.progress import Progress

# With every encoding allowed, Western text is often taken for something rarer.
LIKELY = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "shift_jis", "gb18030"]
NEWLINE, RETURN = b"\n\r"
SAMPLE = 1 << 14
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MOST_CONTROL = 0.05
ANYTHING = re.compile(rb"\S")


def decode(source: Source, encoding: str | None, progress: Progress) -> Source:
    content = source.content
    chosen = encoding or _encoding_of(source)
    tidy = content[-1:] == b"\n" and content[:3] != codecs.BOM_UTF8
    if encoding or chosen != "utf_8" or not tidy or _has_returns(content):
        check_memory(source.name, len(content))
        errors = "strict" if encoding else "replace"
        content = held(lambda: _tidied(_transcoded(source, chosen, errors, progress)), len(content))
    if _is_binary(content):
        raise _not_text(source.name)
    if not ANYTHING.search(content):
        raise DataError(f"{source.name} is empty. Choose a file that holds a table.")
    return Source(source.name, content, chosen)


def _encoding_of(source: Source) -> str:
    """UTF-8, unless a piece is not: the library alone takes a UTF-8 minus sign for Windows text."""
    content, start = source.content, 0
    while start < len(content):
        stop = content.find(b"\n", start + PIECE) + 1 or len(content)
        stop += stop % 2 and content[stop : stop + 1] == b"\0"  # The rest of a UTF-16 line end.
        piece = content[start:stop]
        if (not start and _is_binary(piece)) or not _is_utf8(piece):
            from charset_normalizer import from_bytes

            if (match := from_bytes(piece, cp_isolation=LIKELY).best()) is None:
                raise _not_text(source.name)
            return match.encoding
        start = stop
    return "utf_8"


def _has_returns(content: Content) -> bool:
    """A piece at a time, since `find` keeps every other thread waiting."""
    return any(content.find(b"\r", at, at + PIECE) >= 0 for at in range(0, len(content), PIECE))


def _is_utf8(piece: bytes) -> bool:
    try:
        return piece.isascii() or bool(piece.decode())
    except UnicodeDecodeError:
        return False


def _is_binary(content: Content) -> bool:
    sample = content[:SAMPLE]
    return len(CONTROL.findall(sample)) > 1 + MOST_CONTROL * len(sample)


def _tidied(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """With no byte-order mark, and a newline at the end of every line."""
    carried, last = b"", b""
    for piece in filter(None, pieces):
        piece = carried + (piece if last else piece.removeprefix(codecs.BOM_UTF8))
        whole = piece[:-2] + piece[-2:].rstrip(b"\r") if piece.endswith(b"\r") else piece
        carried, last = piece[len(whole) :], piece[-1:]
        yield _with_newlines(whole)
    if last != b"\n":
        yield b"\n"


def _with_newlines(piece: bytes) -> bytes:
    codes = np.frombuffer(piece + b" ", np.uint8)
    following = codes[np.flatnonzero(codes == RETURN) + 1]
    # Python's csv module can write CR CR LF on Windows.
    if ((following == NEWLINE) | (following == RETURN)).all():
        return piece.replace(b"\r", b"")
    return piece.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _transcoded(source: Source, encoding: str, errors: str, progress: Progress) -> Iterator[bytes]:
    content, stop = source.content, 0
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # Refuses codecs that are not for text, too.
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        while stop < len(content):
            progress("Decoding the text", stop / len(content))
            piece = content[stop : (stop := min(stop + PIECE, len(content)))]
            yield decoder.decode(piece, stop == len(content)).encode(errors="replace")
    except LookupError as error:
        raise DataError(
            f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252."
        ) from error
    except UnicodeError as error:
        at = stop - len(getattr(error, "object", content)) + getattr(error, "start", 0)
        line = content[: max(0, at)].count(b"\n") + 1
        raise DataError(
            f"{source.name} is not written in {encoding}: line {line:,} cannot be decoded. "
            "Choose another encoding, or let it be worked out."
        ) from error


def _not_text(name: str) -> DataError:
    return DataError(
        f"{name} is a binary file of an unknown kind, or text in an unusual encoding. "
        "Save it as CSV, a workbook or Parquet, or name its encoding (--encoding)."
    )
