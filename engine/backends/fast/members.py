"""Lists each magnet's rows, by a counting sort of the labels."""

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array

CHUNK_ROWS = 1 << 17


def members(labels: Array, sizes: Array) -> Array:
    """All the row numbers: those of magnet 0 in rising order, then those of magnet 1, and so on."""
    rows = np.empty(len(labels), np.int32)
    places = [(sizes.cumsum() - sizes).astype(np.uint32)]
    unsigned = labels.view(np.uint32)

    def count(start: int, stop: int) -> Array:
        counts = np.zeros(len(sizes), np.uint32)
        _count(unsigned[start:stop], counts)
        return counts

    def place(start: int, stop: int) -> None:
        _place(unsigned[start:stop], start, places[start // CHUNK_ROWS].copy(), rows)

    if before_last := (len(labels) - 1) // CHUNK_ROWS * CHUNK_ROWS:
        for counts in in_chunks(count, before_last, CHUNK_ROWS):
            places.append(places[-1] + counts)
    in_chunks(place, len(labels), CHUNK_ROWS)
    return rows


@lean_kernel
def _count(labels: Array, counts: Array) -> None:
    for row in range(len(labels)):
        counts[labels[row]] += 1


@lean_kernel
def _place(labels: Array, first: int, places: Array, rows: Array) -> None:
    for row in range(len(labels)):
        place = places[labels[row]]
        places[labels[row]] = place + 1
        rows[place] = first + row
