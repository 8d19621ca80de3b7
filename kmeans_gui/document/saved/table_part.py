"""The table in a saved file: its description, its numbers, and its cells as they were written."""

import io
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from kmeans_gui.data.limits import check_memory, check_shape
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.table import Column, Floats, Rows, Spelt, Stored, Table, count_gaps, pages_of
from kmeans_gui.document.saved.archive import PIECE, Packer, Unpacker
from kmeans_gui.document.saved.schema import Damage, require
from kmeans_gui.progress import Progress

NUMBERS, CELLS, LINES, ORIGINS = "numbers.npy", "cells.csv", "lines.npy", "origins.npy"
BYTES_PER_TEXT = 16
GLANCE = 1000


def describe_table(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "rows": table.rows,
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "gaps": column.gaps,
                "left_out": column.left_out,
                "has_cells": column.has_own_text,
            }
            for column in table.columns
        ],
        "notes": table.notes,
        "reading": asdict(table.reading),
        "sheets": table.sheets,
        "image_shape": table.image_shape,
        "named": table.named,
        "has_lines": table.lines is not None,
    }


def pack_table(table: Table, packer: Packer, progress: Progress) -> None:
    numbers = [column.values for column in table.columns if column.values is not None]
    are_bytes = all(_are_bytes(each[:GLANCE]) and _are_bytes(each) for each in numbers)
    packer.add_array(NUMBERS, numbers, np.uint8 if are_bytes else np.float64, progress)
    for name, places in (LINES, table.lines), (ORIGINS, table.origins):
        if places is not None:
            packer.add_array(name, [places], np.min_scalar_type(places.max()), progress)
    if columns := [column for column in table.columns if column.has_own_text]:
        packer.add(CELLS, _csv(columns, table.rows, progress))


def unpack_table(described: dict[str, Any], unpacker: Unpacker) -> Table:
    rows, facts = described["rows"], described["columns"]
    check_shape(unpacker.title, rows, len(facts))
    require(len({each["name"] for each in facts}) == len(facts), "two columns have one name")
    shape = described["image_shape"]
    is_picture = shape and shape[0] * shape[1] == rows and len(facts) == 3
    require(shape is None or is_picture, "the picture is the wrong size")

    numeric = sum(each["kind"] == "number" for each in facts)
    stored = unpacker.array(NUMBERS, "uf", numeric, rows).astype(np.float64, copy=False)
    stored.flags.writeable = False
    numbers = iter(stored)
    texts = iter(_cells(unpacker, rows, sum(each["has_cells"] for each in facts)))
    columns = []
    for each in facts:
        name, kind, gaps = each["name"], each["kind"], each["gaps"]
        values = next(numbers) if kind == "number" else None
        if values is not None:
            is_sound = gaps == count_gaps(values) < rows and not np.isinf(values).any()
            require(is_sound, "the numbers are not those described")
        if each["has_cells"]:
            columns.append(Column(name, kind, gaps, values, each["left_out"], Stored(next(texts))))
        elif values is not None:
            columns.append(Column(name, kind, gaps, values, each["left_out"], Spelt(values)))
        else:
            raise Damage("a column of text has no cells")

    def places(name: str) -> Rows:
        return np.asarray(unpacker.array(name, "u", 1, rows)[0], np.intp)

    return Table(
        described["name"],
        rows,
        tuple(columns),
        tuple(described["notes"]),
        ReadOptions(**described["reading"]),
        tuple(described["sheets"]),
        image_shape=shape and tuple(shape),
        named=described["named"],
        lines=places(LINES) if described["has_lines"] else None,
        origins=places(ORIGINS) if unpacker.has(ORIGINS) else None,
    )


def _are_bytes(values: Floats) -> bool:
    """As a picture's are, which then takes an eighth of the room before it is packed."""
    return bool(((values == np.rint(values)) & ~np.signbit(values) & (values < 256)).all())


def _csv(columns: list[Column], rows: int, progress: Progress) -> Iterator[bytes]:
    import polars as pl

    for _, page in pages_of(columns, rows, "Saving the cells", progress):
        text = io.BytesIO()
        pl.DataFrame(page).write_csv(text, include_header=False, quote_style="always")
        yield text.getvalue()


def _cells(unpacker: Unpacker, rows: int, width: int) -> list[Any]:
    if not width:
        return []
    content = unpacker.content(CELLS)
    # Every cell has two quotes, so counting bounds the parser's memory before it starts.
    starts = range(0, len(content), PIECE)
    lines, quotes = (sum(content.count(mark, at, at + PIECE) for at in starts) for mark in b'\n"')
    is_sound = content.startswith(b'"') and lines >= rows and quotes >= 2 * rows * width
    require(is_sound, f"{CELLS} is the wrong size")
    check_memory(unpacker.title, len(content) + BYTES_PER_TEXT * lines * width)
    import polars as pl

    schema = {str(place): pl.String for place in range(width)}
    try:
        frame = pl.read_csv(content, has_header=False, schema=schema)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise Damage(f"{CELLS} is not a table") from error
    require(frame.shape == (rows, width), f"{CELLS} is the wrong size")
    return frame.fill_null("").get_columns()
