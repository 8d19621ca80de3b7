"""Each cluster's running sums, which change only for the points that change sides.

They are measured from an anchor among the data, so whole numbers give exact sums. Digits are lost
if the anchor is far from a tight cluster, or if a far point passes through. So the squares of all
that has come and gone are counted, and a cluster that they outweigh is added up afresh.
"""

import math

import numpy as np

from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.moments import squares_about
from engine.backends.fast.tiles import AHEAD, Array, aligned, row_separation
from engine.backends.fast.vectors import (
    LANES,
    load,
    load_some,
    multiply_add,
    prefetch,
    repeat,
    store,
    total,
)
from engine.metrics import square

# Beyond this ratio of traffic to scatter, a cost would have fewer than about twelve digits.
WORN = 2.0**12
ARRIVED, LEFT = range(2)
# An entry holds the sums of the columns, padded to whole vectors, and then these.
SQUARES, SIZE, TRAFFIC = 0, LANES, LANES + 1
EXTRAS = 2 * LANES


class Ledger:
    def __init__(self, origin: Array, k: int, chunks: int) -> None:
        padded = math.ceil(len(origin) / LANES) * LANES
        self.anchors = aligned((k, padded), np.float64, np.zeros)
        self.anchors[:, : len(origin)] = origin
        # What each chunk of rows has entered since the last balance.
        self.entries = aligned((chunks, 2, k, padded + EXTRAS), np.float64, np.zeros)
        self._accounts = np.zeros((k, padded + EXTRAS))
        self._worn = np.zeros(k)

    def balance(
        self, rows: Array, labels: Array, magnets: Array, sums: Array, sizes: Array
    ) -> float:
        """Write the sums and sizes. Returns the points' squared distances from their magnets."""
        books = self.entries, self._accounts, self.anchors, self._worn
        squares, is_worn = _balance(*books, magnets, sums, sizes)
        # The first new anchor is chosen by a spoiled mean, so a second may be needed.
        for _ in range(2):
            if is_worn:
                _reopen(*books, rows, labels, sums / np.maximum(sizes, 1)[:, None])
                squares, is_worn = _balance(*books, magnets, sums, sizes)
        return squares


@inline
def enter(
    rows: Array, row: int, anchors: Array, magnet: int, entries: Array, page: int, ahead: int
) -> None:
    """Add a point to a magnet's entry, and ask for the values that lie `ahead`.

    `page` counts through the chunks' ARRIVED and LEFT.
    """
    width, (k, padded) = rows.shape[1], anchors.shape
    entry = (page * k + magnet) * (padded + EXTRAS)
    squares = load(entries, entry + padded + SQUARES, LANES)
    for column in range(0, padded, LANES):
        prefetch(rows, row * width + column + ahead)
        values = load_some(rows, row * width + column, width - column)
        gaps = values - load(anchors, magnet * padded + column, LANES)
        store(entries, entry + column, load(entries, entry + column, LANES) + gaps)
        squares = multiply_add(gaps, gaps, squares)
    store(entries, entry + padded + SQUARES, squares)
    store(entries, entry + padded + SIZE, load(entries, entry + padded + SIZE, 1) + 1)


@lean_kernel
def _balance(
    entries: Array,
    accounts: Array,
    anchors: Array,
    worn: Array,
    magnets: Array,
    sums: Array,
    sizes: Array,
) -> tuple[float, bool]:
    (k, width), padded = magnets.shape, anchors.shape[1]
    all_squares, is_any_worn = 0.0, False
    for magnet in range(k):
        account = accounts[magnet]
        for page in range(2 * len(entries)):
            entry = entries[page // 2, page % 2, magnet]
            if entry[padded + SIZE]:
                _post(entry, 1.0 if page % 2 == ARRIVED else -1.0, account, padded)
        size = account[padded + SIZE]
        if not size:
            for column in range(len(account)):
                account[column] = 0

        squares = scatter = total(load(account, padded + SQUARES, LANES))
        for column in range(width):
            anchor, residue = anchors[magnet, column], account[column]
            sums[magnet, column] = size * anchor + residue
            squares += squares_about(anchor - magnets[magnet, column], size, residue, 0.0)
            scatter -= residue * (residue * (1 / max(size, 1.0)))
        sizes[magnet] = size
        all_squares += squares
        worn[magnet] = account[padded + TRAFFIC] > WORN * scatter
        is_any_worn |= worn[magnet] > 0
    return all_squares, is_any_worn


@inline
def _post(entry: Array, sign: float, account: Array, padded: int) -> None:
    traffic = total(load(entry, padded + SQUARES, LANES))
    for at in range(0, len(entry), LANES):
        store(account, at, load(account, at, LANES) + sign * load(entry, at, LANES))
        store(entry, at, repeat(0.0, LANES))
    account[padded + TRAFFIC] += traffic


@lean_kernel
def _reopen(
    entries: Array,
    accounts: Array,
    anchors: Array,
    worn: Array,
    rows: Array,
    labels: Array,
    means: Array,
) -> None:
    """Anchor each worn cluster at the point nearest its mean, and enter all its points again."""
    for magnet in range(len(worn)):
        if worn[magnet]:
            worn[magnet] = math.inf  # from here on, above the least separation so far
            for column in range(accounts.shape[1]):
                accounts[magnet, column] = 0
    for row in range(len(rows)):
        magnet = labels[row]
        if worn[magnet]:
            separation = row_separation(square, rows, row, means, magnet) + 5e-324
            if separation < worn[magnet]:
                worn[magnet] = separation
                for column in range(rows.shape[1]):
                    anchors[magnet, column] = rows[row, column]
    for row in range(len(rows)):
        if worn[labels[row]]:
            enter(rows, row, anchors, labels[row], entries, ARRIVED, AHEAD)
