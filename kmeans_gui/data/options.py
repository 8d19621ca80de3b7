"""What the user may decide about reading and preparing a table. Quick to import."""

from dataclasses import dataclass
from typing import Literal

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
DECIMALS = {".": "point", ",": "comma"}
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows Western",
    "cp1250": "Windows Central European",
    "cp1251": "Windows Cyrillic",
    "shift_jis": "Japanese (Shift JIS)",
    "cp949": "Korean",
    "gb18030": "Chinese (GB 18030)",
}
SCALES = {"auto": "Automatic", "none": "None", "standard": "Standard", "range": "Range"}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out"."""

    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    """The line or sheet row that names the columns, counted from 1; 0 when there is none."""
    encoding: str | None = None
    sheet: str | None = None
    keep_totals: bool | None = None
    """True keeps a row of totals as data."""


@dataclass(frozen=True)
class Preparation:
    """How to turn a table into points."""

    columns: tuple[str, ...] | Literal["all"] | None = None
    """The columns to cluster on: these, every numeric one, or by default the measurements."""
    scale: str = "auto"
    fill: bool = False
    """Fill gaps with the column's median, instead of leaving their rows out."""


AUTOMATIC = ReadOptions()
USUAL = Preparation()
