"""Weka's ARFF files, dense or sparse."""

import io
import re
from dataclasses import replace

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_shape
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.data.text.declared import Attribute, read_declared
from kmeans_gui.data.text.dialect import Dialect
from kmeans_gui.progress import Progress

QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
ATTRIBUTE = re.compile(rf"(?im)^[ \t]*@attribute[ \t]+({QUOTED}|[^\s{{]+)[ \t]*(.*)")
DATA = re.compile(rb"(?im)^[ \t]*@data\b.*\n")
FIRST_ROW = re.compile(rb"(?m)^[ \t]*([^%\s].*)")
FIRST_VALUE = re.compile(rf"\{{\s*({QUOTED}|[^,}}]*)")
ENTRY = re.compile(rf"[{{,]\s*([0-9]{{1,9}})\s+({QUOTED}|[^,}}]*)".encode())
TYPES = {"numeric": None, "real": None, "integer": None, "string": "text", "date": "dates"}
LINES_BETWEEN_REPORTS = 2000


def read(source: Source, options: ReadOptions, progress: Progress) -> Table:
    data = DATA.search(source.content)
    header = source.content[: data.end()].decode() if data else ""
    declared = ATTRIBUTE.findall(header)
    if not data or not declared:
        raise DataError(
            f"{source.name} looks like an ARFF file, but lacks its @attribute or @data lines. "
            "Save it again from Weka, or as CSV."
        )
    attributes = [_attribute(source.name, name, kind) for name, kind in declared]
    first = FIRST_ROW.search(source.content, data.end())
    row = first[1] if first else b""
    if row.startswith(b"{"):
        zeros = [match[1] if (match := FIRST_VALUE.match(kind)) else "0" for _, kind in declared]
        source = _dense(source, data.end(), [zero.encode() for zero in zeros], progress)
    spaces = b"," not in row and not row.startswith(b"{") and len(attributes) > 1
    dialect = Dialect(" " if spaces else ",", weka=True)
    return read_declared(source, attributes, header.count("\n") + 1, dialect, progress)


def _attribute(file: str, name: str, kind: str) -> Attribute:
    if name[0] in "'\"":
        name = re.sub(r"\\(.)", r"\1", name[1:-1])
    word = re.split(r"\W", kind.lower(), maxsplit=1)[0]
    if word == "relational":
        raise DataError(f"{file} has tables nested in its rows. Flatten them in Weka first.")
    return Attribute(name, TYPES.get(word, "categories"))


def _dense(source: Source, start: int, zeros: list[bytes], progress: Progress) -> Source:
    """Write out the cells that sparse rows such as {0 1.5, 7 2} leave unsaid."""
    lines = source.content[start:].splitlines(keepends=True)
    check_shape(source.name, len(lines), len(zeros))
    dense = io.BytesIO()
    dense.write(source.content[:start])
    for done, line in enumerate(lines):
        if done % LINES_BETWEEN_REPORTS == 0:
            progress("Filling in sparse rows", done / len(lines))
        if line.lstrip().startswith(b"{"):
            cells = zeros.copy()
            for position, value in ENTRY.findall(line):
                if int(position) >= len(cells):
                    raise DataError(
                        f"{source.name} declares {len(cells):,} attributes, but a row gives a "
                        f"value for number {int(position):,}. Correct the row or the header."
                    )
                cells[int(position)] = value.strip()
            line = b",".join(cells) + b"\n"
        dense.write(line)
    return replace(source, content=dense.getvalue())
