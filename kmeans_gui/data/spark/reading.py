"""Reads a file or folder on Spark. A sample gives the columns' kinds; all rows, their use."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from kmeans_gui.data.draft import Draft, padded
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.interpret import interpret
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.data.roles import DENSE, LONG_ENOUGH, assign_roles, class_notes, ends_in_id
from kmeans_gui.data.spark.files import files_at
from kmeans_gui.data.spark.preparing import Whole
from kmeans_gui.data.spark.readers import TextReader, differently, parsed
from kmeans_gui.data.spark.sample import SampledTable
from kmeans_gui.data.spark.scan import Part, Scan
from kmeans_gui.data.spark.survey import KEEP_TOTALS, Columns, Examples, Facts
from kmeans_gui.data.table import Column, Floats, Rows, Table, count_gaps, unique_names
from kmeans_gui.data.totals import ROUNDING
from kmeans_gui.data.wording import counted, listed, quoted
from kmeans_gui.progress import Progress

SAMPLE_ROWS = 20_000
SAMPLE_CELLS = 4_000_000
FEWEST_SAMPLED = 1_000
OF_CELLS = "numbers mixed with text", "categories"  # reasons that no pass can change


def read_on_spark(path: Path, options: ReadOptions, progress: Progress) -> SampledTable:
    progress("Finding the table", None)
    files = files_at(path, options)
    scan = Scan.of(files, progress)
    if not scan.rows:
        raise DataError(f"{path.name} has no rows of data. Choose a file with rows of numbers.")
    drawn, draft = _sample(scan, progress)
    sample = interpret(draft, options, progress)

    given = padded(draft.names, len(draft.columns))
    position = {name: at for at, name in enumerate(unique_names(given))}
    numeric = [column for column in sample.columns if column.values is not None]
    positions = tuple(position[column.name] for column in numeric)
    columns = Columns(scan.walk.reader, positions, sample.reading.decimal or ".", len(given))
    survey = partial(columns.facts, files.whole is not None)
    found = zip(*scan.each(survey, "Measuring the columns", progress), strict=True)
    facts = {each.name: sum(own, Facts()) for each, own in zip(numeric, found, strict=True)}
    for column, at in zip(numeric, positions, strict=True):
        plain = parsed(draft.columns[at], columns.mark).values
        errors = np.abs(plain - np.asarray(column.values))  # where 1.234 is above a thousand
        for row in np.flatnonzero(errors > 0)[:1]:
            facts[column.name] += Facts(
                dressed=Examples(1, ((drawn[row], column.cells([row])[0]),))
            )
    whole = Whole(scan, columns, facts)

    if len(drawn) < scan.rows:
        names = [given[position[each.name]] for each in sample.columns] if sample.named else None
        sample = _with_roles(sample, names, whole, progress)
    if files.whole:
        notes = files.whole.notes
    else:
        if isinstance(files.reader, TextReader) and not options.keep_totals:
            _check_ends(sample.name, numeric, facts)
        notes = (*_word_notes(facts), *class_notes(sample.columns))
    own = {field.name: getattr(sample, field.name) for field in fields(Table)}
    own |= {"notes": notes, "alternatives": files.whole.alternatives if files.whole else ()}
    own |= {"origins": drawn, "lines": None}  # the sample's own lines are not the file's
    return SampledTable(**own, all_rows=scan.rows, prepare=whole.prepared)


def _sample(scan: Scan, progress: Progress) -> tuple[Rows, Draft]:
    """The same rows however the files are cut: the first few, the last, and some at random."""
    reader = scan.walk.reader
    size = min(scan.rows, SAMPLE_ROWS, max(FEWEST_SAMPLED, SAMPLE_CELLS // reader.width))
    ends = [*range(min(LONG_ENOUGH, size - 1)), scan.rows - 1]
    between = np.random.default_rng(0).choice(scan.rows - len(ends), size - len(ends), False)
    drawn = np.sort(np.append(ends, between + len(ends) - 1))

    def take(parts: Iterable[Part]) -> list[tuple[int, pl.DataFrame]]:
        taken = []
        for _, first, records in parts:
            start, stop = np.searchsorted(drawn, [first, first + len(records)])
            taken += [(first, records[drawn[start:stop] - first])] * int(start < stop)
        return taken

    taken = dict(each for own in scan.each(take, "Drawing a sample", progress) for each in own)
    return drawn, reader.draft(pl.concat([taken[first] for first in sorted(taken)], rechunk=True))


def _with_roles(
    sample: Table, given: Sequence[str] | None, whole: Whole, progress: Progress
) -> Table:
    """The local rules, given values that have the traits of all the rows."""
    stand_ins = []
    for at, column in enumerate(sample.columns):
        if column.values is not None:
            reason = column.left_out if column.left_out in OF_CELLS else None
            values = _stand_in(column, at == 0, whole, progress)
            column = replace(column, values=values, gaps=count_gaps(values), left_out=reason)
        stand_ins.append(column)
    pairs = zip(sample.columns, assign_roles(stand_ins, given), strict=True)
    return replace(sample, columns=tuple(replace(a, left_out=b.left_out) for a, b in pairs))


def _stand_in(column: Column, is_first: bool, whole: Whole, progress: Progress) -> Floats:
    """The sample's values, changed so that the rules find in them what holds for all the rows."""
    values: Floats = np.array(column.values)
    facts, rows = whole.facts[column.name], whole.scan.rows
    count, spread = facts.numbers.count, facts.numbers.spread
    if facts.dressed.count:
        return values
    is_dense = spread.high - spread.low < DENSE * rows
    may_differ = facts.is_whole and count == rows and len(np.unique(values)) == len(values)
    does_matter = is_dense or is_first or ends_in_id(column.name)
    if may_differ and does_matter and whole.all_differ(column.name, progress):
        step = 1 if spread.high - spread.low < rows else 2
        ranks: Floats = values.argsort().argsort().astype(np.float64)
        return spread.low + step * ranks if is_dense else values

    if 2 * count < rows:
        values[len(values) // 3 :] = np.nan
    elif 2 * column.gaps > len(values) - 4:
        values[np.flatnonzero(np.isnan(values))[len(values) // 2 - 4 :]] = spread.low
    values[:4] = spread.low, spread.low, spread.high, spread.high
    if not facts.is_whole and spread.low < spread.high:
        values[0] = np.floor(spread.low) + 0.5
    return values


def _check_ends(name: str, numeric: Sequence[Column], facts: dict[str, Facts]) -> None:
    """A row at either end that is the sum of the others, which the local reader would skip."""
    numbers = [facts[column.name].numbers for column in numeric]
    sums = np.array([each.count * each.spread.mean for each in numbers])
    for row, end in ((0, "first"), (-1, "last")):
        values = np.array([np.asarray(column.values)[row] for column in numeric])
        matches = np.count_nonzero(np.isclose(sums, 2 * values, ROUNDING, 0) & (values != 0))
        if matches > 1 and 3 * matches > 2 * np.count_nonzero(~np.isnan(values)):
            raise differently(name, f"its {end} row is the sum of the others", KEEP_TOTALS)


def _word_notes(facts: dict[str, Facts]) -> list[str]:
    notes = []
    for name, words in ((name, each.words) for name, each in facts.items() if each.words.count):
        examples = [f"{quoted(cell)} in row {row + 1:,}" for row, cell in words.first]
        notes.append(
            f"Column {quoted(name)} has {counted(words.count, 'cell')} unlike its numbers, read as "
            f"{'a gap' if words.count == 1 else 'gaps'}: {listed(examples, words.count)}."
        )
    return notes
