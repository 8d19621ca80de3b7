"""The formats, and how each is known by its content.

To add one, write a module with `read(source, options, progress) -> Table` and give it a line here.
The first to match wins. A module is imported only when a file needs it.
"""

import re
from importlib import import_module
from typing import Protocol, cast

from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.source import Source
from kmeans_gui.data.table import Table
from kmeans_gui.progress import Progress

OPENING = 1 << 20

BINARY = {
    "npy": rb"\x93NUMPY",
    "parquet": rb"PAR1[\x00-\x08\x10-\x1f]",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP",
}
TEXT = {
    "arff": rb"(?:[^\n]*+\n){0,5000}?[ \t]*+(?i:@relation)\s",
    "json_records": rb"(?:\s|(?://|```)[^\n]*+)*+"
    rb'(?:\{\s*+["}]|\[\s*+(?:[\[{\]]|(?:[-+0-9.eE,\s]|null)++(?:\]|\Z)))',
    # Names, then a line of types with a numeric one among them, then a line of flags.
    "orange": rb"[^\n]*+\n(?=(?:[^\n]*\t)?(?:c|continuous)[\t\n])[^\n]*+\n"
    rb"(?:[\t ]|(?:class|meta|ignore|weight|[cmiw]|\w+=\S*)(?=\s))*+\n",
    "delimited": rb"",
}


class Format(Protocol):
    def read(self, source: Source, options: ReadOptions, progress: Progress) -> Table: ...


def recognise(source: Source, signatures: dict[str, bytes]) -> Format | None:
    for module, signature in signatures.items():
        if re.compile(signature, re.DOTALL).match(source.content, 0, OPENING):
            return cast(Format, import_module(f"{__name__}.{module}"))
    return None
