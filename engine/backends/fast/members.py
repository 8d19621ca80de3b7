"""Lists each magnet's rows, by a counting sort of the labels."""

import numpy as np

from engine.backends.fast.boxes import BLOCK
from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array
from engine.backends.fast.vectors import bits, item, load, lowest_bit

FEW_ROWS = 1 << 15


def members(labels: Array, sizes: Array) -> Array:
    """All the row numbers: those of magnet 0 in rising order, then those of magnet 1, and so on.

    One thread fills each list from its start and another from its end, so neither need count.
    """
    rows, k = np.empty(len(labels), np.int32), len(sizes)
    places = np.empty((2, k + 512), np.int64)  # spare room keeps the two cores' notes apart
    places[1, :k] = sizes.cumsum() - 1
    places[0, :k] = places[1, :k] + 1 - sizes

    def place(start: int, stop: int) -> None:
        if start == 0:
            _place(labels, 0, stop, 1, places[0], rows)
        else:
            _place(labels, stop - 1, stop - start, -1, places[1], rows)

    in_chunks(place, len(labels), max(FEW_ROWS, (len(labels) + 1) // 2))
    return rows


def block_members(labels: Array, owners: Array, k: int) -> tuple[Array, Array]:
    """The blocks with points of magnet 0, then of 1, and so on; and where each list ends."""
    magnets, blocks = np.empty((2, len(owners) * min(k, 4)), np.int32)
    sizes = np.empty(k, np.int64)
    while (count := _list_pairs(labels, owners, magnets, blocks, sizes)) > len(blocks):
        magnets, blocks = np.empty((2, count), np.int32)
    return blocks.take(members(magnets[:count], sizes)), sizes.cumsum()


@lean_kernel
def _list_pairs(labels: Array, owners: Array, magnets: Array, blocks: Array, sizes: Array) -> int:
    """Each magnet of each block, as far as there is room. Returns how many there are."""
    for magnet in range(len(sizes)):
        sizes[magnet] = 0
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
            sizes[magnet] += 1
            count += 1
    return count


@lean_kernel
def _place(labels: Array, first: int, count: int, way: int, places: Array, rows: Array) -> None:
    for step in range(count):
        row = first + step * way
        magnet = np.uint64(item(labels, row))
        place = places[magnet]
        places[magnet] = place + way
        rows[np.uint64(place)] = row
