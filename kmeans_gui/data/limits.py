"""How much is read, and the checks that refuse more before the work begins."""

from contextlib import suppress
from pathlib import Path

from kmeans_gui.data.errors import DataError

MAX_CELLS = 500_000_000
MAX_COLUMNS = 50_000
MAX_BYTES = 8_000_000_000
MAX_LINE_BYTES = 16_000_000
MAX_PIXELS = 80_000_000

BYTES_PER_CELL = 16  # A number in its column, and again among the points.
BYTES_PER_ROW = 64
NOT_WORTH_ASKING = 32_000_000
# Address space to leave, since polars aborts instead of raising when it runs out.
RESERVED_BY_THREADS = 1_450_000_000
BLOCKS_IN_HAND = 100_000_000
CONTAINER = Path("/sys/fs/cgroup")


def check_shape(name: str, rows: int, columns: int, bytes_per_cell: int = BYTES_PER_CELL) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            f"{name} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save fewer columns, with one row for each point."
        )
    if rows * columns > MAX_CELLS:
        raise DataError(
            f"{name} has {rows:,} rows of {columns:,} cells, and the limit is {MAX_CELLS:,} "
            "cells. Save a sample of its rows, or fewer columns."
        )
    check_memory(name, rows * (columns * bytes_per_cell + BYTES_PER_ROW))


def check_bytes(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{name} holds more than {_amount(MAX_BYTES)} of data, which is the limit. "
            "Save a sample of its rows, or fewer columns."
        )


def check_memory(name: str, needed: int) -> None:
    if needed > NOT_WORTH_ASKING and needed > (free := free_memory()):
        raise DataError(
            f"{name} needs at least {_amount(needed)} more memory, and only {_amount(free)} is "
            "free. Close other programs, or save a sample of its rows."
        )


def free_memory() -> int:
    """The least of what the machine, a container and this process's own limit leave."""
    import psutil

    room = [psutil.virtual_memory().available]
    with suppress(OSError, ValueError, KeyError):  # Most programs run in no limited container.
        used = dict(line.split() for line in (CONTAINER / "memory.stat").read_text().splitlines())
        room.append(int((CONTAINER / "memory.max").read_text()) - int(used["anon"]))
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap != psutil.RLIM_INFINITY:
            held = process.memory_info()
            room.append(cap - max(held.vms + BLOCKS_IN_HAND, held.rss + RESERVED_BY_THREADS))
    return max(0, int(min(room)))


def _amount(size: int) -> str:
    return f"{size / 1e9:.3g} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
