"""Checks made before a workbook is parsed, since its parser trusts what the file claims."""

import io
import re
import zipfile
from xml.parsers import expat

import polars as pl

from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.formats.sheets import KIND
from kmeans_gui.data.limits import check_bytes, check_memory, check_shape
from kmeans_gui.data.source import Source
from kmeans_gui.data.storage import PIECE
from kmeans_gui.progress import Progress

BYTES_PER_CELL = 64  # The parser keeps every cell of the rectangle around those in use.
FEW_BYTES, FEW_CELLS = 8_000_000, 200_000
SMALL_SHEET = 5_000_000
OPEN_DOCUMENT = "content.xml"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", OPEN_DOCUMENT}
SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"')
TEXTS, TEXT_COUNT = "xl/sharedStrings.xml", re.compile(rb'uniqueCount="([0-9]{1,99})"')
CELL_WITH_VALUE = r'\br="[A-Za-z]{1,30}[0-9]+"[^<>/]*><[^/]'
PASSWORD = "EncryptedPackage".encode("utf-16-le")


def check_workbook(source: Source, progress: Progress) -> bool:
    """Whether it is sure to be light work.

    Old Excel and OpenDocument sheets never are: they are parsed at whatever size they claim.
    """
    name = source.name
    if source.content[:2] != b"PK":
        if PASSWORD in source.content[:]:
            raise DataError(f"{name} is protected by a password. Save a copy without one.")
        return False
    with damaged(name, KIND):
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    if not WORKBOOK_PARTS & set(archive.namelist()):
        raise DataError(f"{name} is a zip archive, not a workbook. Unpack it, and open a table.")
    unpacked = sum(part.file_size for part in archive.infolist())
    check_bytes(name, unpacked)
    check_memory(name, 2 * unpacked)
    if OPEN_DOCUMENT in archive.namelist():
        _check_open_document(name, archive, progress)
    if TEXTS in archive.namelist():
        _check_texts(name, archive)
    cells = 0
    for part in filter(SHEET.fullmatch, archive.namelist()):
        rows, columns = _extent(name, archive, part, progress)
        try:
            check_shape(f"A sheet of {name}", rows, columns, BYTES_PER_CELL)
        except DataError as error:
            raise DataError(f"{error} Look for stray cells far from the table, too.") from None
        cells = max(cells, rows * columns)
    return "xl/workbook.xml" in archive.namelist() and unpacked <= FEW_BYTES and cells <= FEW_CELLS


def _check_open_document(name: str, archive: zipfile.ZipFile, progress: Progress) -> None:
    """The parser never returns from a sheet whose XML is not closed."""
    parser, piece = expat.ParserCreate(), b"..."
    with damaged(name, KIND):
        file = archive.open(OPEN_DOCUMENT)
    while piece:
        progress("Measuring the workbook", None)
        with damaged(name, KIND):
            piece = file.read(PIECE)
            parser.Parse(piece, not piece)


def _check_texts(name: str, archive: zipfile.ZipFile) -> None:
    """The parser sets memory aside for as many texts as the workbook claims."""
    with damaged(name, KIND), archive.open(TEXTS) as file:
        claim = TEXT_COUNT.search(file.read(PIECE))
        if claim and int(claim[1]) > archive.getinfo(TEXTS).file_size:
            raise ValueError("it claims more texts than it holds")


def _extent(name: str, archive: zipfile.ZipFile, part: str, progress: Progress) -> tuple[int, int]:
    """A sheet's last row and column. Formatting alone can inflate the size that it claims."""
    rows = columns = 0
    with damaged(name, KIND):
        file = archive.open(part)
        piece = file.read(PIECE)
    if claim := DIMENSION.search(piece):
        claimed = int(claim[2]), _column_number(claim[1].decode())
        if claimed[0] * claimed[1] <= SMALL_SHEET and len(piece) == PIECE:
            return claimed
    while piece:
        progress("Measuring the workbook", None)
        found = pl.Series([piece.decode("latin-1")]).str.extract_all(CELL_WITH_VALUE).explode()
        numbers = found.str.extract("0*([0-9]{1,18})").drop_nulls().cast(pl.Int64)
        letters = found.str.extract('"([A-Za-z]+)').drop_nulls().unique().str.to_uppercase()
        rows = max(rows, int(numbers.to_numpy().max(initial=0)))
        columns = max([columns, *map(_column_number, letters)])
        with damaged(name, KIND):
            piece = file.read(PIECE)
    return rows, columns


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**at for at, letter in enumerate(letters[::-1]))
