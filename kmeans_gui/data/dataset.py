"""From a table to the points that are clustered: columns, gaps and scaling."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import check_memory
from kmeans_gui.data.options import SCALES, USUAL, Preparation
from kmeans_gui.data.scaling import Scaling, Spread, choose_scaling
from kmeans_gui.data.storage import rest, shelved
from kmeans_gui.data.table import Column, Floats, Rows, Table, reasons_left_out
from kmeans_gui.data.threads import Item, in_order
from kmeans_gui.data.wording import counted, listed, listed_names, quoted
from kmeans_gui.progress import Progress, silent

__all__ = ["SCALES", "Dataset", "Preparation", "prepare"]

BLOCK_CELLS = 1 << 16
TASK_CELLS = 1 << 20  # Threads share the wait for fresh memory, which is most of the time.
FEWEST_BLOCK_ROWS = 256
MANY_LOST = 0.2
GAP_CODES = {-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999}


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    preparation: Preparation
    columns: tuple[str, ...]
    points: Floats = field(repr=False)
    """Read-only and scaled: a row for each row kept."""
    kept: Rows = field(repr=False)
    """The table row of each point."""
    scaling: Scaling
    notes: tuple[str, ...]

    @property
    def scale(self) -> str:
        return self.scaling.name

    @property
    def scale_reason(self) -> str:
        return self.scaling.reason

    def to_file_units(self, array: ArrayLike) -> Floats:
        return np.asarray(array, np.float64) * self.scaling.unit + self.scaling.origin

    def from_file_units(self, array: ArrayLike) -> Floats:
        return (np.asarray(array, np.float64) - self.scaling.origin) / self.scaling.unit

    def start_from(self, table: Table) -> Floats:
        """The start positions that `table` gives in the file's own units, scaled."""
        columns = self._matching(table)
        positions = np.column_stack([_numbers(column) for column in columns])
        for row, column in np.argwhere(np.isnan(positions))[:1]:
            raise DataError(
                f"{table.name} has no number for {quoted(self.columns[column])} in "
                f"{table.place(row)}. A start position needs a number in every column."
            )
        names = tuple(column.name for column in columns)
        if names != self.columns and all(name.isdecimal() for name in names):
            # A first position such as 0, 1 can pass for a header, but it names no column here.
            positions = np.vstack([np.array(names, np.float64), positions])
        return self.from_file_units(positions)

    def _matching(self, table: Table) -> list[Column]:
        numeric = _numeric(table)
        by_name = {column.name: column for column in numeric} if table.named else {}
        missing = [name for name in self.columns if name not in by_name]
        if not missing:
            return [by_name[name] for name in self.columns]
        # Some names in common mean that the rest are missing, not that order should decide.
        if self.table.named and any(column.name in by_name for column in self.table.columns):
            raise DataError(
                f"{table.name} has no numbers for {listed_names(missing)}. "
                "Start positions need every column that is clustered."
            )
        if len(numeric) == len(self.columns):
            return numeric
        # Whole rows copied from the data also hold the columns that are not clustered.
        own = [column.name for column in _numeric(self.table)]
        if len(numeric) == len(own) and not table.named:
            by_name = dict(zip(own, numeric, strict=True))
            return [by_name[name] for name in self.columns]
        raise DataError(
            f"{table.name} has {counted(len(numeric), 'numeric column')}, but the data is "
            f"clustered on {len(self.columns):,}: {listed_names(self.columns)}. "
            "Give each start position one number for each of them."
        )


def prepare(table: Table, preparation: Preparation = USUAL, progress: Progress = silent) -> Dataset:
    """Choose the columns, deal with their gaps, and scale them."""
    if not table.rows:
        raise DataError(f"{table.name} has no rows. Give it at least one row of numbers.")
    columns = choose_columns(table, preparation.columns)
    names = tuple(column.name for column in columns)
    check_memory(table.name, 8 * table.rows * (len(columns) + 1))
    notes = list(table.notes)
    if preparation.columns is None:
        notes += left_out_notes(table)

    gappy = [column for column in columns if column.gaps]
    if gappy and preparation.fill:
        notes.append(filled_note({column.name: column.gaps for column in gappy}))
    if gappy and not preparation.fill:
        kept, note = _complete_rows(table, gappy)
        notes.append(note)
    else:
        kept = np.arange(table.rows)

    kept = shelved(kept) if table.is_large else kept

    def measured(column: Column) -> tuple[Floats, Spread]:
        numbers = _numbers(column)
        if column.gaps and preparation.fill:
            numbers = np.where(np.isnan(numbers), np.nanmedian(numbers), numbers)
        return numbers, Spread.of(numbers if len(kept) == table.rows else numbers[kept])

    tasks = _shares(columns, TASK_CELLS // table.rows)
    done = in_order(lambda some: [*map(measured, some)], tasks, "Measuring the columns", progress)
    values, spreads = zip(*chain.from_iterable(done), strict=True)
    notes += code_notes(names, values, spreads)
    scaling = choose_scaling(preparation.scale, names, spreads)
    points = _points(values, kept, scaling, progress)
    points.flags.writeable = kept.flags.writeable = False
    return Dataset(table, preparation, names, points, kept, scaling, (*notes, scaling.reason))


def _numeric(table: Table) -> list[Column]:
    return [column for column in table.columns if column.values is not None]


def _numbers(column: Column) -> Floats:
    if column.values is None:
        raise DataError(
            f"Column {quoted(column.name)} is not numeric ({column.left_out}), so it cannot be "
            "clustered on. Choose columns of numbers."
        )
    return column.values


def choose_columns(table: Table, wanted: Sequence[str] | None) -> list[Column]:
    if wanted is None:
        columns = [column for column in _numeric(table) if column.left_out is None]
        if not columns:
            raise DataError(
                f"{table.name} has no measurements to cluster on, only "
                f"{reasons_left_out(table.columns)}. Choose another table. To use such a column "
                "all the same, name it (--columns)."
            )
    elif wanted == "all":
        columns = _numeric(table)
    else:
        by_name = {column.name: column for column in table.columns}
        wanted = [wanted] if isinstance(wanted, str) else wanted
        if missing := [name for name in wanted if name not in by_name]:
            raise DataError(
                f"{table.name} has no column {listed_names(missing)}. "
                f"Its columns are {listed_names(list(by_name), most=30)}."
            )
        columns = [by_name[name] for name in dict.fromkeys(wanted)]
    if not columns:
        raise DataError("No column is chosen. Choose at least one column of numbers.")
    for column in columns:
        _numbers(column)
    return columns


def left_out_notes(table: Table) -> list[str]:
    names = defaultdict(list)
    for column in table.columns:
        if column.left_out:
            names[column.left_out].append(column.name)
    return [f"Not clustered on ({why}): {listed_names(names[why])}." for why in names]


def code_notes(
    names: Sequence[str], values: Sequence[Floats], spreads: Sequence[Spread]
) -> list[str]:
    """Instruments write -999 for a gap, but the file does not say so, and it may be a number."""
    coded = defaultdict(list)
    for name, numbers, spread in zip(names, values, spreads, strict=True):
        if (
            spread.low in GAP_CODES
            and not ((numbers > spread.low) & (numbers < spread.low / 2)).any()
        ):
            coded[spread.low].append(name)
    return [
        f"Read {code:g} in {listed_names(coded[code])} as a number, though it lies far below the "
        "rest. If it marks a gap, empty those cells or leave the column out."
        for code in coded
    ]


def filled_note(gaps: dict[str, int]) -> str:
    filled = f"{counted(sum(gaps.values()), 'gap')} in {listed_names(list(gaps))}"
    return f"Filled {filled} with the column's median."


def gappiest(gaps: dict[str, int]) -> str:
    worst = sorted(gaps, key=lambda name: -gaps[name])
    return listed([f"{quoted(name)} ({gaps[name]:,})" for name in worst[:4]], len(worst))


def _complete_rows(table: Table, gappy: Sequence[Column]) -> tuple[Rows, str]:
    incomplete = np.zeros(table.rows, bool)
    for column in gappy:
        incomplete |= np.isnan(_numbers(column))
    where = gappiest({column.name: column.gaps for column in gappy})
    if incomplete.all():
        raise DataError(
            f"Every row of {table.name} has a gap in a chosen column: {where}. "
            "Leave out such columns (--columns), or fill gaps with the median (--fill-gaps)."
        )
    lost = np.flatnonzero(incomplete)
    note = f"Left out {len(lost):,} of {table.rows:,} rows for gaps in {where}: "
    note += f"{table.places(lost)}."
    if len(lost) > MANY_LOST * table.rows:
        note += " To keep them, fill the gaps or leave out those columns."
    return np.flatnonzero(~incomplete), note


def _shares(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[first : first + max(1, size)] for first in range(0, len(items), max(1, size))]


def _points(values: Sequence[Floats], kept: Rows, scaling: Scaling, progress: Progress) -> Floats:
    """Turn columns into scaled rows a block at a time, so that each block stays in the cache."""
    points = np.empty((len(kept), len(values)))
    height = max(FEWEST_BLOCK_ROWS, BLOCK_CELLS // len(values))
    every_row = len(kept) == len(values[0])

    def fill(starts: Sequence[int]) -> None:
        for start in starts:
            span = slice(start, start + height)
            rows = span if every_row else kept[span]
            block = np.array([column[rows] for column in values])
            if scaling.name != "none":
                block -= scaling.origin[:, None]
                block /= scaling.unit[:, None]
            points[span] = block.T

    tasks = _shares(range(0, len(kept), height), TASK_CELLS // (height * len(values)))
    for _ in in_order(fill, tasks, "Preparing the points", progress):
        rest()
    return points
