"""A workbook's cells, from its parser.

The parser holds the GIL while it hands cells over, cannot be cancelled, and aborts the program on
some damaged files. So for all but a small, sound workbook it runs in a child process.
"""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import fastexcel
import polars as pl

from kmeans_gui import children
from kmeans_gui.data.errors import DataError, damaged
from kmeans_gui.data.limits import free_memory
from kmeans_gui.data.source import Source
from kmeans_gui.data.threads import awaited
from kmeans_gui.progress import Progress

KIND = "a workbook"
LEAST_ROOM, MOST_GROWTH = 1_000_000_000, 1000  # bytes of memory, and more for each of the file's


@dataclass(frozen=True)
class Book:
    sheets: tuple[str, ...]
    cells: Callable[[str, fastexcel.DType], tuple[pl.DataFrame, bool]]
    """A sheet's cells from its very first row, and whether it is visible."""


@contextmanager
def opened(source: Source, is_apart: bool, progress: Progress) -> Iterator[Book]:
    with _apart(source) if is_apart else nullcontext(_parsed) as parse:
        opening = partial(parse, source.name, source.content[:])
        book = awaited(opening, "Opening the workbook", progress)

        def cells(sheet: str, kind: fastexcel.DType) -> tuple[pl.DataFrame, bool]:
            return awaited(partial(book.cells, sheet, kind), f"Reading sheet {sheet}", progress)

        yield Book(book.sheets, cells)


@contextmanager
def _apart(source: Source) -> Iterator[Callable[[str, bytes], Book]]:
    """`_parsed`, in a child process."""
    with children.start(__name__, POLARS_MAX_THREADS="1") as child:
        answers = children.answers(child)

        def ask(*question: object) -> list[Any]:
            with suppress(OSError, StopIteration):
                children.ask(child, question)
                if isinstance(count := next(answers), DataError):
                    raise count
                return [next(answers) for _ in range(count)]
            raise DataError(
                f"{source.name} looks like {KIND}, but its reader stopped, perhaps for lack of "
                "memory. It may be damaged, or have stray cells far from its table: save it again."
            )

        def cells(sheet: str, kind: fastexcel.DType) -> tuple[pl.DataFrame, bool]:
            *columns, is_visible = ask(sheet, kind)
            return pl.DataFrame(columns), is_visible

        def parse(name: str, content: bytes) -> Book:
            room = min(free_memory(), LEAST_ROOM + MOST_GROWTH * len(content))
            return Book(tuple(ask(name, content, room)), cells)

        try:
            yield parse
        finally:
            child.kill()
            assert child.stdin
            with suppress(OSError):  # A question may be left half sent.
                child.stdin.close()


def _parsed(name: str, content: bytes) -> Book:
    with damaged(name, KIND):
        reader = fastexcel.read_excel(content)

    def cells(sheet: str, kind: fastexcel.DType) -> tuple[pl.DataFrame, bool]:
        with damaged(name, KIND):
            loaded = reader.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=kind)
            return loaded.to_polars(), loaded.visible == "visible"

    return Book(tuple(reader.sheet_names), cells)


def _serve() -> None:
    """Each answer is a count and that many parts, so that no part takes long to unpack."""
    import psutil

    tell = children.answering()

    def send(*parts: object) -> None:
        for part in len(parts), *parts:
            tell(part)

    name, content, room = pickle.load(sys.stdin.buffer)
    if hasattr(psutil, "RLIMIT_AS"):
        pickle.dumps(pl.DataFrame([[0]]).to_series())  # Its threads start before the cap.
        process = psutil.Process()
        hard = process.rlimit(psutil.RLIMIT_AS)[1]
        cap = process.memory_info().vms + room
        process.rlimit(psutil.RLIMIT_AS, (cap if hard < 0 else min(cap, hard), hard))
    try:
        book = _parsed(name, content)
        send(*book.sheets)
        while True:
            columns, is_visible = book.cells(*pickle.load(sys.stdin.buffer))
            send(*columns, is_visible)
    except DataError as error:
        tell(error)


if __name__ == "__main__":
    _serve()
