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
DECODING_MEMORY = 4
SAMPLE = 1 << 14
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
MOST_CONTROL = 0.05
ANYTHING = re.compile(rb"\S")


def decode(source: Source, encoding: str | None, progress: Progress) -> Source:
    name, content = source.name, source.content
    if encoding is None and _needs_no_decoding(content):
        content, encoding = content.removeprefix(codecs.BOM_UTF8), "utf_8"
    else:
        progress("Decoding the text", None)
        check_memory(name, DECODING_MEMORY * len(content))
        text, encoding = _as_told(source, encoding) if encoding else _as_detected(source)
        content = text.removeprefix("\ufeff").encode(errors="replace")
    if _is_binary(content):
        raise _not_text(name)
    if not ANYTHING.search(content):
        raise DataError(f"{name} is empty. Choose a file that holds a table.")
    return Source(name, _with_plain_line_ends(content, progress), encoding)


def _needs_no_decoding(content: bytes) -> bool:
    """Left to guess, the library takes UTF-8 numbers with one accent or minus sign for Japanese."""
    decoder = codecs.getincrementaldecoder("utf_8")()
    try:
        for start in range(0, 0 if content.isascii() else len(content), PIECE):
            decoder.decode(content[start : start + PIECE], start + PIECE >= len(content))
    except UnicodeDecodeError:
        return False
    return not _is_binary(content)


def _is_binary(content: bytes) -> bool:
    sample = content[:SAMPLE]
    return len(CONTROL.findall(sample)) > 1 + MOST_CONTROL * len(sample)


def _as_detected(source: Source) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    match = from_bytes(source.content, cp_isolation=LIKELY).best()
    if match is None:
        raise _not_text(source.name)
    return str(match), match.encoding


def _as_told(source: Source, encoding: str) -> tuple[str, str]:
    try:
        return source.content.decode(encoding), encoding
    except LookupError as error:
        raise DataError(
            f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252."
        ) from error
    except UnicodeError as error:
        line = source.content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(
            f"{source.name} is not written in {encoding}: line {line:,} cannot be decoded. "
            "Choose another encoding, or let it be worked out."
        ) from error


def _not_text(name: str) -> DataError:
    return DataError(
        f"{name} is a binary file of an unknown kind, or text in an unusual encoding. "
        "Save it as CSV, a workbook or Parquet, or name its encoding (--encoding)."
    )


def _with_plain_line_ends(content: bytes, progress: Progress) -> bytes:
    if b"\r" in content:
        plain, start = io.BytesIO(), 0
        while start < len(content):
            progress("Decoding the text", start / len(content))
            stop = content.find(b"\n", start + PIECE) + 1 or len(content)
            piece = content[start:stop].replace(b"\r\n", b"\n")
            if b"\r" in piece:  # Old Macs end lines with CR, and careless programs with CR CR LF.
                piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            plain.write(piece)
            start = stop
        content = plain.getvalue()
    return content if content.endswith(b"\n") else content + b"\n"
