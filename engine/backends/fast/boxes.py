"""The index for few columns: points sorted along a curve, in a tree of bounding boxes.

The rows are cut into a few slabs, and each is sorted alone. BLOCK neighbours
make a leaf, and LANES nodes make a family, whose boxes are tested at once. A tree has three
levels. Its families are numbered as in a heap: node n has the children of family n + 1.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.curve import hilbert_order
from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.moments import squares_about
from engine.backends.fast.table import Table
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import Array, aligned, read_column
from engine.backends.fast.vectors import (
    LANES,
    convert,
    greatest,
    item,
    lane_numbers,
    least,
    load,
    prefetch,
    repeat,
    store,
    total,
    where,
)

BLOCK = 64
FIRST_LEAF = LANES + LANES**2
LEAVES = LANES**3
NODES = FIRST_LEAF + LEAVES
SMALLEST_SLAB = 1 << 14

# What is kept of each node, for each column. MEAN is rounded; the next two are measured from it.
LOW, HIGH, SUM, MEAN, RESIDUE, SCATTER, SIZE = range(7)
FACTS = 7


class Slab(NamedTuple):
    blocks: Array  # [block, column, lane]; the last point fills any spare lanes
    nodes: Array  # [tree, column, fact, node]
    order: Array  # each sorted point's row in the slab


class Boxes:
    def __init__(self, table: Table) -> None:
        count, width = table.count, table.width
        # Larger slabs have fewer borders, and more of them can be shared among more cores.
        slabs = 2 * math.ceil(math.sqrt(count) / 600) if count >= 2 * SMALLEST_SLAB else 1
        self.slab_rows = math.ceil(count / slabs / BLOCK) * BLOCK
        self.count, self.width = count, width

        depth = max(1, min(self.slab_rows.bit_length() - 1, 16) // width)
        curve = hilbert_order(width, depth)
        corner, cell_size = _grid(table, 1 << depth)
        # Whole arrays, since the system hands out large ones in large pages, which is far quicker.
        self.blocks = blocks = aligned((math.ceil(count / BLOCK), width, BLOCK), np.float64)
        order = np.empty(count, np.uint32)
        trees = math.ceil(self.slab_rows / BLOCK / LEAVES)
        nodes = aligned((slabs, trees, width, FACTS, NODES), np.float64)
        sort, summarise = _kernels(width)

        def build(start: int, stop: int) -> Slab:
            own = blocks[start // BLOCK : math.ceil(stop / BLOCK)]
            slab = Slab(own, nodes[start // self.slab_rows], order[start:stop])
            cells = np.empty(stop - start + LANES, np.uint16)
            places = np.zeros(len(curve), np.uint32)
            rows = table.part(slice(start, stop))
            sort(rows, corner, 1 / cell_size, 1 << depth, curve, cells, places, slab.order)
            summarise(rows, slab)
            return slab

        self.slabs = in_chunks(build, count, self.slab_rows)


def _grid(table: Table, side: int) -> tuple[Array, float]:
    """Square cells over all but the outliers. A poor grid costs time, never a wrong answer."""
    sample = table.sorted_sample(512)
    trim = sample.shape[1] // 200
    low, high = sample[:, trim].copy(), sample[:, -1 - trim]
    span = max(float((high - low).max()), 1e-150)
    return low - 0.05 * span, 1.1 * span / side


@cache
def _kernels(width: int) -> tuple[Callable[..., None], ...]:
    @lean_kernel
    def sort(
        rows: Array,
        corner: Array,
        density: float,
        side: int,
        curve: Array,
        cells: Array,
        places: Array,
        order: Array,
    ) -> None:
        """A counting sort of the rows, by their cell's place on the curve."""
        for first in range(0, len(rows), LANES):
            cell = repeat(0.0, LANES)
            for column in range(width):
                along = (read_column(rows, first, column) - corner[column]) * density
                cell = cell * side + round(min(max(along, 0), side - 1))
            store(cells, first, convert(cell, np.int32))
        for row in range(len(rows)):
            places[cells[row]] += 1
        place = 0
        for step in range(len(curve)):
            size = places[curve[step]]
            places[curve[step]] = place
            place += size
        for row in range(len(rows)):
            at = places[cells[row]]
            places[cells[row]] = at + 1
            order[at] = row

    @lean_kernel
    def summarise(rows: Array, slab: Slab) -> None:
        blocks, nodes, order = slab
        for tree in range(len(nodes)):
            for leaf in range(LEAVES):
                block = tree * LEAVES + leaf
                size = max(0, min(BLOCK, len(rows) - block * BLOCK))
                for lane in range(BLOCK if size else 0):
                    later = item(order, min((block + 1) * BLOCK + lane, len(order) - 1))
                    prefetch(rows, later * width)
                    row = item(order, block * BLOCK + min(lane, size - 1))
                    for column in range(width):
                        blocks[block, column, lane] = rows[row, column]
                for column in range(width):
                    at = (block * width + column) * BLOCK
                    values = load(blocks, at, BLOCK) if size else repeat(0.0, BLOCK)
                    _summarise_leaf(values, size, nodes[tree, column], FIRST_LEAF + leaf)
            for node in range(FIRST_LEAF - 1, -1, -1):
                for column in range(width):
                    _summarise_family(nodes[tree, column], node)

    return sort, summarise


@inline
def _summarise_leaf(values: Any, size: int, facts: Array, node: int) -> None:
    is_real = lane_numbers(BLOCK) < size
    facts[SIZE, node] = size
    facts[LOW, node] = least(values) if size else math.inf
    facts[HIGH, node] = greatest(values) if size else -math.inf
    facts[SUM, node] = total(where(is_real, values, 0))
    facts[MEAN, node] = facts[SUM, node] / max(size, 1)
    gaps = where(is_real, values - facts[MEAN, node], 0)
    facts[RESIDUE, node] = total(gaps)
    facts[SCATTER, node] = total(gaps * gaps)


@inline
def _summarise_family(facts: Array, node: int) -> None:
    first = (node + 1) * LANES
    sizes = load(facts, SIZE * NODES + first, LANES)
    facts[SIZE, node] = total(sizes)
    facts[LOW, node] = least(load(facts, LOW * NODES + first, LANES))
    facts[HIGH, node] = greatest(load(facts, HIGH * NODES + first, LANES))
    facts[SUM, node] = total(load(facts, SUM * NODES + first, LANES))
    facts[MEAN, node] = facts[SUM, node] / max(facts[SIZE, node], 1.0)
    shifts = load(facts, MEAN * NODES + first, LANES) - facts[MEAN, node]
    residues = load(facts, RESIDUE * NODES + first, LANES)
    scatters = load(facts, SCATTER * NODES + first, LANES)
    facts[RESIDUE, node] = total(residues + sizes * shifts)
    facts[SCATTER, node] = total(squares_about(shifts, sizes, residues, scatters))
