"""From a draft to a table: each column's kind, numbers and gaps, with notes on what is odd."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from kmeans_gui.data.decimal_mark import OTHER, choose_marks
from kmeans_gui.data.draft import Draft, padded
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import DECIMALS, ReadOptions
from kmeans_gui.data.roles import assign_roles, class_notes
from kmeans_gui.data.table import (
    Column,
    Floats,
    Spelt,
    Split,
    Stored,
    Table,
    Written,
    reasons_left_out,
    unique_names,
)
from kmeans_gui.data.text.written import TextRows
from kmeans_gui.data.text_column import SpeltNumbers, Words, read_text_column
from kmeans_gui.data.wording import EXAMPLES, counted, listed, listed_names, quoted
from kmeans_gui.progress import Progress

MOST_ODD = 0.1  # With a larger share of words, a column is codes or remarks, not a measurement.
MOST_NOTES = 10


def interpret(draft: Draft, options: ReadOptions, progress: Progress) -> Table:
    if not draft.rows:
        raise DataError(f"{draft.name} has no rows of data. Choose a file with rows of numbers.")
    width = len(draft.columns)
    given = padded(draft.names, width)
    names = unique_names(given)
    read: list[Floats | Words | SpeltNumbers] = []
    for position, cells in enumerate(draft.columns):
        tick = partial(progress, "Reading the columns", position / width)
        tick()
        read.append(read_text_column(cells, tick) if isinstance(cells, pl.Series) else cells)
    from_text = {at: one for at, one in enumerate(read) if isinstance(one, SpeltNumbers)}
    marks = choose_marks(draft, names, from_text, options)

    columns = {}
    for at, one in enumerate(read):
        cells = draft.columns[at]
        written: Written = partial(draft.written, at)
        if isinstance(draft.written, TextRows):
            written = Split(written, partial(draft.written.series, at))
        if isinstance(one, Words):
            as_read: Written = (
                Stored(cells.fill_null("")) if isinstance(cells, pl.Series) else written
            )
            column = Column(names[at], one.kind, one.gaps, None, one.what, as_read)
        elif isinstance(one, SpeltNumbers):
            values = one.read_with(marks.by_column[at])
            mixed = len(one.odd) > max(2, MOST_ODD * draft.rows)
            why = draft.declared.get(at, "numbers mixed with text" if mixed else None)
            column = _numeric(names[at], values, why, written)
        else:
            as_read = Spelt(one) if at in draft.never_text else written
            column = _numeric(names[at], one, draft.declared.get(at), as_read)
        # Stray separators make columns with no name and nothing in them.
        if given[at] or column.gaps < draft.rows or (draft.names is None and 0 < at < width - 1):
            columns[at] = column
    _require_numbers(draft, list(columns.values()))
    progress("Finding the measurements", None)
    file_names = None if draft.names is None else [given[at] for at in columns]
    spells_numbers = from_text or draft.lines is not None
    table = Table(
        draft.name,
        draft.rows,
        tuple(assign_roles(list(columns.values()), file_names)),
        reading=replace(draft.reading, decimal=marks.usual if spells_numbers else None),
        sheets=draft.sheets,
        alternatives=(*draft.alternatives, *marks.alternatives),
        named=draft.names is not None,
        lines=draft.lines,
    )
    cell_notes = [
        note for at, one in from_text.items() for note in _cell_notes(table, columns[at], one)
    ]
    if len(cell_notes) > MOST_NOTES:
        more = counted(len(cell_notes) - MOST_NOTES, "more column")
        cell_notes[MOST_NOTES:] = [f"There are such cells in {more}: see each column's gaps."]
    units = _unit_notes({names[at]: one.unit for at, one in from_text.items() if one.unit})
    notes = (*draft.notes, *marks.notes, *units, *cell_notes, *class_notes(table.columns))
    return replace(table, notes=notes)


def _numeric(name: str, values: Floats, left_out: str | None, written: Written) -> Column:
    finite = np.isfinite(values)
    gaps = len(values) - int(np.count_nonzero(finite))
    if gaps and np.isinf(values).any():
        values = np.where(finite, values, np.nan)
    values.flags.writeable = False
    return Column(name, "number", gaps, values, left_out, written).unless_empty()


def _require_numbers(draft: Draft, columns: list[Column]) -> None:
    if not any(column.kind == "number" for column in columns):
        found = reasons_left_out(columns)
        hint = "" if draft.reading.header is None else ", or check the separator and header row"
        raise DataError(
            f"{draft.name} has no column of numbers{found and ', only '}{found}. "
            f"K-means needs numbers: choose another table{hint}."
        )


def _cell_notes(table: Table, column: Column, read: SpeltNumbers) -> list[str]:
    notes = []
    if len(read.odd):
        rows = read.odd[:EXAMPLES]
        cells = zip(column.cells(rows), rows, strict=True)
        examples = [f"{quoted(cell)} in {table.place(row)}" for cell, row in cells]
        like = f"numbers in {read.unit}" if read.unit else "numbers"
        notes.append(
            f"Column {quoted(column.name)} has {counted(len(read.odd), 'cell')} unlike its "
            f"{like}, read as {'a gap' if len(read.odd) == 1 else 'gaps'}: "
            f"{listed(examples, len(read.odd))}."
        )
    if all(read.proof.values()):
        rare = OTHER[read.own_mark or "."]
        row = read.first_proof[rare]
        notes.append(
            f"Column {quoted(column.name)} mixes decimal marks: "
            f"{quoted(column.cells([row])[0])} in {table.place(row)} was read with a "
            f"decimal {DECIMALS[rare]}."
        )
    return notes


def _unit_notes(units: dict[str, str]) -> list[str]:
    return [
        f"Read the numbers in {listed_names([n for n in units if units[n] == unit])} "
        f"as written, without their {quoted(unit)}."
        for unit in list(dict.fromkeys(units.values()))[:MOST_NOTES]
    ]
