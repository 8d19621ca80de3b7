"""Writes and reads a `.kmeans` file. Nothing in one is executed or unpacked to disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from kmeans_gui.data.errors import DataError
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.saved import MANIFEST, schema
from kmeans_gui.document.saved.archive import Packer, Unpacker, decoded, encoded
from kmeans_gui.document.saved.plan_part import describe_plan, read_plan, read_preparation
from kmeans_gui.document.saved.runs_part import describe_record, pack_record, unpack_record
from kmeans_gui.document.saved.schema import VERSION, Damage, require
from kmeans_gui.document.saved.table_part import describe_table, pack_table, unpack_table
from kmeans_gui.document.sources import SavedSource
from kmeans_gui.progress import Progress, silent
from kmeans_gui.writing import atomic

MOST_RECORDED = 64


def write_saved(plan: Plan, path: str | Path, progress: Progress = silent) -> None:
    """The plan must stand alone, as `gathered` makes it."""
    source = plan.source
    assert isinstance(source, SavedSource)
    manifest = encoded(
        {
            "version": VERSION,
            "title": source.title,
            "sheet": source.sheet and [float(edge) for edge in source.sheet],
            "table": describe_table(source.table),
            "plan": describe_plan(plan, source.moment, source.zoom),
            "records": [describe_record(*each) for each in source.records.items()],
        }
    )
    _check_it_will_open(manifest)
    with atomic(path) as file:
        packer = Packer(file)
        with packer.archive:
            packer.add(MANIFEST, [manifest], packs=False)
            pack_table(source.table, packer, progress)
            for number, record in enumerate(source.records.values()):
                pack_record(record, number, packer, progress)


def read_saved(path: str | Path, progress: Progress = silent) -> Plan:
    """The plan as it was saved. Its source has the table, the recorded runs, the step and zoom."""
    path = Path(path)
    with explained(path), path.open("rb") as file:
        return _read(file, path, progress)


def check_version(given: Any, name: str) -> None:
    version = given.get("version") if isinstance(given, dict) else None
    require(schema.count(version) and version, "it does not say which version it is")
    if given["version"] > VERSION:
        raise DataError(
            f"{name} was saved by a newer K-Means Magnets (format {version}; this one reads up "
            f"to {VERSION}). Update the program to open it."
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except Damage as damage:
        raise DataError(
            f"{path.name} is damaged, or is not saved work: {damage}. Open another copy of it."
        ) from damage
    except MemoryError as error:
        raise DataError(
            f"{path.name} does not fit in the memory that is free. Close other programs."
        ) from error
    except OSError as error:
        raise DataError(
            f"{path} cannot be opened: {error.strerror}. Check its name, and that you may read it."
        ) from error


def _read(file: BinaryIO, path: Path, progress: Progress) -> Plan:
    unpacker = Unpacker(file, path.name, progress)
    given = unpacker.json(MANIFEST)
    check_version(given, path.name)
    schema.check(given, schema.MANIFEST, "work")
    recorded = sum(1 + len(record["runs"]) for record in given["records"])
    require(recorded <= MOST_RECORDED, "it has too many runs")
    table = unpack_table(given["table"], unpacker)
    records = {
        read_preparation(record["preparation"]): unpack_record(record, number, table, unpacker)
        for number, record in enumerate(given["records"])
    }
    sheet = given["sheet"] and tuple(given["sheet"])
    source = SavedSource(table, given["title"], records, sheet, path=path.absolute())
    return read_plan(given["plan"], source)


def _check_it_will_open(manifest: bytes) -> None:
    """Better to fail now, with the work still open, than on the day that the file is needed."""
    try:
        schema.check(decoded(manifest, MANIFEST), schema.MANIFEST, "work")
    except Damage as damage:
        raise ValueError(f"The work cannot be saved, as {damage}. Change that first.") from damage
