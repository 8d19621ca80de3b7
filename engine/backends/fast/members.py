"""Lists each magnet's rows, by a counting sort of the labels."""

import numpy as np

from engine.backends.fast.boxes import BLOCK
from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array
from engine.backends.fast.vectors import bits, item, load, lowest_bit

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


def block_members(labels: Array, owners: Array, k: int) -> tuple[Array, Array]:
    """The blocks with points of magnet 0, then of 1, and so on; and where each list starts."""
    magnets, blocks = np.empty((2, len(owners) * min(k, 4)), np.uint32)
    while (count := _list_pairs(labels, owners, magnets, blocks)) > len(blocks):
        magnets, blocks = np.empty((2, count), np.uint32)
    sizes = np.zeros(k, np.uint32)
    _count(magnets[:count], sizes)
    order = members(magnets[:count].view(np.int32), sizes)
    return blocks.take(order).view(np.int32), np.cumsum([0, *sizes.tolist()])


@lean_kernel
def _list_pairs(labels: Array, owners: Array, magnets: Array, blocks: Array) -> int:
    """Each magnet of each block, as far as there is room. Returns how many there are."""
    count = 0
    for block in range(len(owners)):
        left = 1 if owners[block] >= 0 else bits(load(labels, block * BLOCK, BLOCK) >= 0)
        while left:
            magnet = owners[block]
            if magnet >= 0:
                left = 0
            else:
                magnet = item(labels, block * BLOCK + lowest_bit(left))
                left &= ~bits(load(labels, block * BLOCK, BLOCK) == magnet)
            if count < len(blocks):
                magnets[count], blocks[count] = magnet, block
            count += 1
    return count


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
