"""Bytes to text: UTF-8 with one kind of line end, which is all that the text formats see."""

import codecs
import io
import re

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_memory
from kmeans_gui.data.source import PIECE, Source
from kmeans_gui.data.wording import quoted
from kmeans_gui.progress import Progress

# With every encoding allowed, Western text is often taken for something rarer.
LIKELY = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "shift_jis", "gb18030"]
SAMPLE = 1 << 14
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MOST_CONTROL = 0.05
ANYTHING = re.compile(rb"\S")


def decode(source: Source, encoding: str | None, progress: Progress) -> Source:
    content = source.content
    chosen = encoding or _encoding_of(source)
    tidy = content.endswith(b"\n") and not content.startswith(codecs.BOM_UTF8)
    if encoding or chosen != "utf_8" or not tidy or b"\r" in content:
        content = _rewritten(source, chosen, "strict" if encoding else "replace", progress)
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
        stop += stop % 2 and content.startswith(b"\0", stop)  # The rest of a UTF-16 line end.
        piece = content[start:stop]
        if (not start and _is_binary(piece)) or not _is_utf8(piece):
            from charset_normalizer import from_bytes

            if (match := from_bytes(piece, cp_isolation=LIKELY).best()) is None:
                raise _not_text(source.name)
            return match.encoding
        start = stop
    return "utf_8"


def _is_utf8(piece: bytes) -> bool:
    try:
        return piece.isascii() or bool(piece.decode())
    except UnicodeDecodeError:
        return False


def _is_binary(content: bytes) -> bool:
    sample = content[:SAMPLE]
    return len(CONTROL.findall(sample)) > 1 + MOST_CONTROL * len(sample)


def _rewritten(source: Source, encoding: str, errors: str, progress: Progress) -> bytes:
    check_memory(source.name, len(source.content))
    raw, plain = io.BytesIO(source.content), io.BytesIO()
    try:
        text = io.TextIOWrapper(raw, encoding, errors, newline="\n")
    except LookupError as error:
        raise DataError(
            f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252."
        ) from error
    line_ends, ended = io.IncrementalNewlineDecoder(None, translate=True), False
    try:
        while piece := text.read(PIECE) + text.readline(PIECE):
            progress("Decoding the text", raw.tell() / len(source.content))
            if "\r\r\n" in piece[:SAMPLE]:  # As Python's csv module can write on Windows.
                piece = piece.replace("\r\r\n", "\n")
            piece = line_ends.decode(piece.removeprefix("\ufeff"), final=True)
            plain.write(piece.encode(errors="replace"))
            ended = piece.endswith("\n")
    except UnicodeError as error:
        at = raw.tell() - len(getattr(error, "object", source.content)) + getattr(error, "start", 0)
        line = source.content.count(b"\n", 0, max(0, at)) + 1
        raise DataError(
            f"{source.name} is not written in {encoding}: line {line:,} cannot be decoded. "
            "Choose another encoding, or let it be worked out."
        ) from error
    plain.write(b"" if ended else b"\n")
    return plain.getvalue()


def _not_text(name: str) -> DataError:
    return DataError(
        f"{name} is a binary file of an unknown kind, or text in an unusual encoding. "
        "Save it as CSV, a workbook or Parquet, or name its encoding (--encoding)."
    )
