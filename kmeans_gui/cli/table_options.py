"""The flags that say how a file is read and which of its columns are clustered."""

import csv
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from dataclasses import fields

from kmeans_gui.data.options import DECIMALS, SCALES, SEPARATORS, Preparation, ReadOptions


def add_table_options(parser: ArgumentParser) -> None:
    using = parser.add_argument_group("columns, gaps and scaling")
    using.add_argument(
        "--columns",
        metavar="all|NAME,NAME",
        help="the columns to cluster on; put a name that holds a comma in double quotes "
        "(default: the measurements, without identifiers, constant and mostly empty columns)",
    )
    using.add_argument(
        "--scale",
        choices=SCALES,
        default="auto",
        help="auto standardises when one column would outweigh the others (default: auto)",
    )
    using.add_argument(
        "--fill-gaps",
        action="store_true",
        help="fill each gap with its column's median, instead of leaving its row out",
    )
    reading = parser.add_argument_group("reading the file (worked out unless given)")
    reading.add_argument(
        "--separator",
        type=_mark_from(SEPARATORS),
        metavar="|".join(SEPARATORS.values()),
        help="what stands between the cells of a line",
    )
    reading.add_argument(
        "--decimal",
        type=_mark_from(DECIMALS),
        metavar="|".join(DECIMALS.values()),
        help="the decimal mark",
    )
    reading.add_argument(
        "--header",
        type=_line_number,
        metavar="N",
        help="the line or sheet row that names the columns, counted from 1; 0 for none",
    )
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1252 or cp1250")
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    reading.add_argument(
        "--keep-totals", action="store_const", const=True, help="read rows of totals as data"
    )


def read_options(args: Namespace) -> ReadOptions:
    return ReadOptions(**{field.name: getattr(args, field.name) for field in fields(ReadOptions)})


def preparation(args: Namespace) -> Preparation:
    columns = args.columns
    if columns not in (None, "all"):
        names = next(csv.reader([" ".join(columns.splitlines())], skipinitialspace=True), [])
        columns = tuple(name.strip() for name in names)
    return Preparation(columns, args.scale, args.fill_gaps)


def flags_for(options: ReadOptions) -> str:
    """The flags that ask for these options."""
    words = {
        "separator": SEPARATORS.get(options.separator or ""),
        "decimal": DECIMALS.get(options.decimal or ""),
        "header": options.header,
        "encoding": options.encoding,
        "sheet": options.sheet and f'"{options.sheet}"',
    }
    flags = [f"--{flag} {word}" for flag, word in words.items() if word is not None]
    return " ".join(flags + ["--keep-totals"] * bool(options.keep_totals))


def _mark_from(names: Mapping[str, str]) -> Callable[[str], str]:
    """Accept a mark by its name or as itself."""

    def mark(text: str) -> str:
        for value, name in names.items():
            if text.lower().replace("\\t", "\t") in (value, name):
                return value
        raise ArgumentTypeError(f"choose from {', '.join(names.values())}, not {text!r}")

    return mark


def _line_number(text: str) -> int:
    if text.lower() == "none":
        return 0
    if not text.isdecimal():
        raise ArgumentTypeError(f"give a line number, or 0 for no header, not {text!r}")
    return int(text)
