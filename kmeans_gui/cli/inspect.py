"""`kmeans-gui inspect`: show how a file is read."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from kmeans_gui.cli.run_options import saved_work
from kmeans_gui.cli.table_options import add_table_options, flags_for, preparation, read_options
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import DECIMALS, ENCODINGS, SEPARATORS, USUAL
from kmeans_gui.data.wording import counted, listed_names, quoted
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from kmeans_gui.data.table import Column, Table

STATISTICS = ("min", "mean", "max")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table or picture; - is standard input")
    parser.add_argument("--json", action="store_true", help="print the facts as JSON")
    add_table_options(parser)


def execute(args: Namespace, progress: Progress) -> None:
    from kmeans_gui.data.dataset import choose_columns, prepare
    from kmeans_gui.data.read import read_table
    from kmeans_gui.document.saved import is_saved_file

    wanted = preparation(args)
    if is_saved_file(args.file):
        plan = saved_work(args, progress)
        table, wanted = plan.source.read(progress), plan.preparation if wanted == USUAL else wanted
    else:
        table = read_table(args.file, read_options(args), progress)
    used: set[str] = set()
    try:
        used = {each.name for each in choose_columns(table, wanted.columns)}
        dataset = prepare(table, wanted, progress)
        rows_used, scale, notes = len(dataset.kept), dataset.scale, dataset.notes
    except DataError as error:
        if wanted.columns and not used:  # the fault is in the flag
            raise
        # Seeing the columns is how the user finds out which ones to leave out.
        rows_used, scale, notes = 0, "none", (*table.notes, str(error))
    columns = [_facts(column, column.name in used) for column in table.columns]
    progress("", None)
    if args.json:
        facts = {
            "rows": table.rows,
            "rows_used": rows_used,
            "columns": columns,
            "scale": scale,
            "reading": asdict(table.reading),
            "sheets": table.sheets,
            "alternatives": [
                {"label": other.label, "flags": flags_for(other.options)}
                for other in table.alternatives
            ],
            "notes": notes,
        }
        print(json.dumps(facts, indent=2))
    else:
        print(*_summary(table, rows_used, len(used)), "", *_listing(columns), sep="\n")
    for note in notes:
        print(note, file=sys.stderr)


def _facts(column: Column, used: bool) -> dict[str, Any]:
    import numpy as np

    from kmeans_gui.data.scaling import Spread

    facts: dict[str, Any] = {"name": column.name, "kind": column.kind, "gaps": column.gaps}
    facts |= {"used": used, "left_out": None if used else column.left_out or "not chosen"}
    if column.values is not None:
        spread = Spread.of(column.values[~np.isnan(column.values)])
        facts |= {"min": spread.low, "mean": spread.mean, "max": spread.high}
    return facts


def _summary(table: Table, rows_used: int, columns_used: int) -> list[str]:
    reading = table.reading
    settings = {
        "sheet": reading.sheet and quoted(reading.sheet),
        "separator": SEPARATORS.get(reading.separator or ""),
        "decimal mark": DECIMALS.get(reading.decimal or ""),
        "header row": "none" if reading.header == 0 else reading.header,
        "encoding": ENCODINGS.get(reading.encoding or "", reading.encoding),
    }
    lines = [
        f"{table.name}: {counted(table.rows, 'row')} ({rows_used:,} used), "
        f"{counted(len(table.columns), 'column')} ({columns_used:,} used)"
    ]
    if given := [f"{name}: {value}" for name, value in settings.items() if value]:
        lines.append("; ".join(given))
    if len(table.sheets) > 1:
        lines.append(f"sheets: {listed_names(table.sheets, most=30)}")
    lines += [f"or: {other.label} ({flags_for(other.options)})" for other in table.alternatives]
    return lines


def _listing(columns: list[dict[str, Any]]) -> list[str]:
    rows = [["column", "kind", "gaps", *STATISTICS, "used"]]
    for facts in columns:
        numbers = [f"{facts[key]:.6g}" if key in facts else "" for key in STATISTICS]
        used = "yes" if facts["used"] else f"no: {facts['left_out']}"
        rows.append(
            [quoted(facts["name"])[1:-1], facts["kind"], f"{facts['gaps']:,}", *numbers, used]
        )
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return [
        "  ".join(
            f"{cell:{side}{width}}"
            for cell, side, width in zip(row, "<<>>>><", widths, strict=True)
        ).rstrip()
        for row in rows
    ]
