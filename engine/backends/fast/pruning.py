"""Assigns by walking down the boxes, dropping the magnets that cannot win inside each."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.assignment import Assignment
from engine.backends.fast.boxes import (
    BLOCK,
    FACTS,
    FIRST_LEAF,
    HIGH,
    LEAVES,
    LOW,
    MEAN,
    NODES,
    RESIDUE,
    SCATTER,
    SIZE,
    SUM,
    Boxes,
)
from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.keys import Keys
from engine.backends.fast.medians import Groups
from engine.backends.fast.members import block_members
from engine.backends.fast.moments import is_quadratic, squares_about
from engine.backends.fast.table import Table
from engine.backends.fast.threads import Once, Pace, in_chunks
from engine.backends.fast.tiles import Array
from engine.backends.fast.vectors import (
    LANES,
    bits,
    count_bits,
    lane_numbers,
    load,
    prefetch,
    repeat,
    store,
    total,
    where,
)
from engine.metrics import Objective, unchanged

LEVELS = 3
MIXED = -1
CACHED_BLOCKS = 2048  # a slab of no more stays in a core's cache
# Far more than the rounding of a few terms, and than what underflow can hide.
MARGIN = 2.0**-46
UNDERFLOW = 1e-300


class Books(NamedTuple):
    """One slab's part of an assignment."""

    labels: Array  # in sorted order
    owners: Array  # each block's one magnet, or MIXED
    totals: Array  # [magnet, each column's sum and then the size]
    rivals: Array  # [level, place]: the magnets still in question, in rising order
    reaches: Array  # [level, place]: a bit for each box of the family that the rival may win in


class PruningAssignment(Assignment):
    def __init__(
        self, table: Table, objective: Objective, keys: Once[Keys], boxes: Once[Boxes]
    ) -> None:
        super().__init__(table, objective, keys)
        self._index = boxes
        self._is_quadratic = quadratic = is_quadratic(objective)
        cost = unchanged if quadratic else objective.cost
        self._walk = _walk_kernel(objective.metric.term, cost, quadratic, table.width)
        blocks = math.ceil(table.count / BLOCK)
        self._labels = np.empty(blocks * BLOCK, np.int32)
        self._owners = np.full(blocks, MIXED, np.int32)
        self._pace = Pace()

    def _prepare(self, k: int) -> None:
        self._boxes = self._index.get()  # not before now, when the start has let go of its memory
        slabs, rows = len(self._boxes.slabs), self._boxes.slab_rows
        # Spare room keeps each thread's notes out of reach of another core's prefetching.
        self._totals = np.empty((slabs, k + 256, self._boxes.width + 1))
        lists = np.empty((slabs, 2, LEVELS + 1, k + 256), np.uint32)
        self._books = [
            Books(
                self._labels[slab * rows : (slab + 1) * rows],
                self._owners[slab * rows // BLOCK : (slab + 1) * rows // BLOCK],
                self._totals[slab],
                *lists[slab],
            )
            for slab in range(slabs)
        ]

    def _assign(self, positions: Array) -> tuple[float, int]:
        slabs, books, walk = self._boxes.slabs, self._books, self._walk
        results = self._pace.each(lambda n: walk(positions, *slabs[n], *books[n]), len(slabs))
        _merge(self._totals, self.sums, self.sizes)
        costs, changes = zip(*results, strict=True)
        cost = math.fsum(costs)
        return self._objective.cost(cost) if self._is_quadratic else cost, sum(changes)

    def write_labels(self, out: Array) -> None:
        size, is_direct = self._boxes.slab_rows, out.dtype == self._labels.dtype

        def unsort(start: int, stop: int) -> None:
            order = self._boxes.slabs[start // size].order
            labels = out[start:stop] if is_direct else np.empty(stop - start, np.int32)
            _unsort(self._labels[start:stop], order, labels)
            if not is_direct:
                out[start:stop] = labels

        in_chunks(unsort, self._boxes.count, size)

    def _groups(self) -> Groups:
        if self._boxes.count % BLOCK:  # spare lanes are nobody's
            self._labels[self._boxes.count :] = self._owners[-1] = MIXED
        blocks, ends = block_members(self._labels, self._owners, len(self.sizes))
        return Groups(blocks, ends, self._owners, self._labels)


@cache
def _walk_kernel(term: Any, cost: Any, quadratic: bool, width: int) -> Callable[..., Any]:
    @lean_kernel
    def walk(
        magnets: Array,
        blocks: Array,
        nodes: Array,
        order: Array,
        labels: Array,
        owners: Array,
        totals: Array,
        rivals: Array,
        reaches: Array,
    ) -> tuple[float, int]:
        """Label and total one slab. Returns its cost, and how many labels changed.

        A box left with one rival belongs to it whole, and its stored sums stand for its points.
        Elsewhere the points meet the rivals in rising order, with the textbook's arithmetic.
        """
        for magnet in range(len(magnets)):
            rivals[0, magnet] = magnet
            for column in range(width + 1):
                totals[magnet, column] = 0
        rivals[0, -1] = len(magnets)
        slab_cost, changed = 0.0, 0
        for tree in range(len(nodes)):
            facts = nodes[tree]
            node, level, first_block, span = 0, 0, tree * LEAVES, LEAVES // LANES
            while first_block < min((tree + 1) * LEAVES, len(blocks)):
                if node % LANES == 0:
                    _prune(term, width, magnets, facts, node, rivals[level], reaches[level])
                    if node >= FIRST_LEAF and len(blocks) > CACHED_BLOCKS:
                        _prefetch_mixed(width, blocks, labels, owners, first_block + LANES)
                        for line in range(width * FACTS):
                            prefetch(facts, line * NODES + node + LANES)
                left = rivals[level + 1]
                count = _keep(rivals[level], reaches[level], node % LANES, left)
                if count > 1 and node < FIRST_LEAF:
                    node, level, span = (node + 1) * LANES, level + 1, span // LANES
                    continue

                owner = left[0] if count == 1 else MIXED
                if count == 1:
                    scatter = _add_whole(width, magnets, facts, node, owner, totals)
                    slab_cost += scatter if quadratic else 0.0
                for block in range(first_block, min(first_block + span, len(blocks))):
                    size = len(order) - block * BLOCK
                    if count > 1 or owners[block] != owner or not quadratic:
                        nearest, separations = _nearest(term, width, magnets, blocks, block, left)
                        is_real = lane_numbers(BLOCK) < size
                        if count > 1 or not quadratic:
                            slab_cost += total(where(is_real, cost(separations), 0))
                        if count > 1:
                            _add_points(width, blocks, block, nearest, is_real, left, totals)
                        if count > 1 or owners[block] != owner:
                            before = load(labels, block * BLOCK, BLOCK)
                            changed += count_bits(bits(is_real & (before != nearest)))
                            store(labels, block * BLOCK, nearest)
                            owners[block] = owner

                first_block += span
                while node % LANES == LANES - 1 and level:
                    node, level, span = node // LANES - 1, level - 1, span * LANES
                node += 1
        return slab_cost, changed

    return walk


@inline
def _prune(
    term: Any, width: int, magnets: Array, facts: Array, first: int, rivals: Array, reaches: Array
) -> None:
    """Mark the boxes of a family in which each rival may be nearest to some point.

    Each box has a leader, the rival nearest its mean. As a term is convex, the difference of two
    magnets' terms only rises or only falls along a column, so it is least at one end. A rival
    that trails the leader even at its best corner, by more than rounding, wins no point there.
    """
    best = repeat(math.inf, LANES)
    x = y = z = repeat(0.0, LANES)  # the leaders
    for place in range(rivals[-1]):
        magnet = rivals[place]
        separation = repeat(0.0, LANES)
        for column in range(width):
            separation += term(_fact(facts, column, MEAN, first) - magnets[magnet, column])
        leads = separation < best
        best = min(separation, best)
        x = where(leads, magnets[magnet, 0], x)
        y = where(leads, magnets[magnet, min(1, width - 1)], y)
        z = where(leads, magnets[magnet, width - 1], z)

    for place in range(rivals[-1]):
        magnet = rivals[place]
        lag = repeat(0.0, LANES)
        for column in range(width):
            leader = x if column == 0 else y if column == 1 else z
            low, high = _fact(facts, column, LOW, first), _fact(facts, column, HIGH, first)
            at_low, at_high = (
                term(low - magnets[magnet, column]),
                term(high - magnets[magnet, column]),
            )
            to_low, to_high = term(low - leader), term(high - leader)
            rounding = MARGIN * (at_low + at_high + (to_low + to_high))
            lag += min(at_low - to_low, at_high - to_high) - rounding
        reaches[place] = bits(lag <= UNDERFLOW)


@inline
def _prefetch_mixed(width: int, blocks: Array, labels: Array, owners: Array, first: int) -> None:
    """Ask for the points of a family's leaves that were mixed last time, as most will be again."""
    for block in range(first, min(first + LANES, len(blocks))):
        if owners[block] == MIXED:
            for at in range(0, width * BLOCK, LANES):
                prefetch(blocks, block * width * BLOCK + at)
            for at in range(0, BLOCK, 2 * LANES):
                prefetch(labels, block * BLOCK + at)


@inline
def _fact(facts: Array, column: int, fact: int, first: int) -> Any:
    return load(facts, (column * FACTS + fact) * NODES + first, LANES)


@inline
def _keep(rivals: Array, reaches: Array, lane: int, left: Array) -> int:
    """List the rivals of one box. A list's length is kept in its last place."""
    count = 0
    for place in range(rivals[-1]):
        left[np.uint64(count)] = rivals[place]
        count += reaches[place] >> lane & 1
    left[-1] = count
    return count


@inline
def _add_whole(
    width: int, magnets: Array, facts: Array, node: int, owner: int, totals: Array
) -> float:
    """Give a node's points to one magnet. Returns their squared distances from it, added."""
    size, squares = facts[0, SIZE, node], 0.0
    totals[owner, width] += size
    for column in range(width):
        totals[owner, column] += facts[column, SUM, node]
        shift = facts[column, MEAN, node] - magnets[owner, column]
        residue, scatter = facts[column, RESIDUE, node], facts[column, SCATTER, node]
        squares += squares_about(shift, size, residue, scatter)
    return squares


@inline
def _nearest(
    term: Any, width: int, magnets: Array, blocks: Array, block: int, rivals: Array
) -> tuple[Any, Any]:
    best = repeat(math.inf, BLOCK)
    nearest = repeat(np.int32(0), BLOCK)
    for place in range(rivals[-1]):
        magnet = rivals[place]
        separation = term(load(blocks, block * width * BLOCK, BLOCK) - magnets[magnet, 0])
        for column in range(1, width):
            values = load(blocks, (block * width + column) * BLOCK, BLOCK)
            separation += term(values - magnets[magnet, column])
        nearest = where(separation < best, magnet, nearest)
        best = min(separation, best)
    return nearest, best


@inline
def _add_points(
    width: int, blocks: Array, block: int, nearest: Any, is_real: Any, rivals: Array, totals: Array
) -> None:
    for place in range(rivals[-1]):
        magnet = rivals[place]
        is_its = is_real & (nearest == magnet)
        totals[magnet, width] += count_bits(bits(is_its))
        for column in range(width):
            values = load(blocks, (block * width + column) * BLOCK, BLOCK)
            totals[magnet, column] += total(where(is_its, values, 0))


@lean_kernel
def _merge(totals: Array, sums: Array, sizes: Array) -> None:
    k, width = sums.shape
    for magnet in range(k):
        for column in range(width + 1):
            so_far = 0.0
            for slab in range(len(totals)):
                so_far += totals[slab, magnet, column]
            if column < width:
                sums[magnet, column] = so_far
            else:
                sizes[magnet] = so_far


@lean_kernel
def _unsort(sorted_labels: Array, order: Array, labels: Array) -> None:
    for place in range(len(order)):
        labels[order[place]] = sorted_labels[place]
