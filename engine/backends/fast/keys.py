"""A 16-bit key for each value, in the values' order, so that medians are found many lanes at once.

Each column has a ladder of rungs. A value exactly on rung n has the key 2n, which tells the value,
and those between two rungs share the odd key between. Zeros and small whole numbers, which are
the usual ties, lie on rungs.
"""

import math

import numpy as np

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.table import CHUNK_VALUES, Table, read_only
from engine.backends.fast.threads import in_chunks
from engine.backends.fast.tiles import AHEAD, Array, aligned
from engine.backends.fast.vectors import (
    LANES,
    convert,
    first_half,
    load,
    load_some,
    prefetch,
    repeat,
    store,
    where,
)

TOP_RUNG = 16_382
LEAST_KEY = -2 * TOP_RUNG - 1
NO_KEY = 32_767  # above every key
STRIP = 32


class Keys:
    """The keys of `values`, whose first axis counts *units*: rows, or the blocks of the boxes.

    A unit's keys are cut into strips of `lanes`. A strip holds `period` columns: one value of each
    for a row, and all the values of one column for a block.
    """

    def __init__(self, table: Table, values: Array) -> None:
        width, units = table.width, len(values)
        self.values = read_only(values.reshape(units, -1))
        if values.ndim == 3:
            self.lanes, self.period = values.shape[2], 1
        else:
            self.lanes = self.period = min(STRIP, 1 << (width - 1).bit_length())
        self.strips = math.ceil(width / self.period)

        self.origin, spreads = table.middles_and_spreads()
        spreads = np.where(spreads > 0, spreads, spreads.mean())
        self.steps = np.ldexp(1.0, np.frexp(np.maximum(spreads, 1e-280) * 1.5 / TOP_RUNG)[1])

        length = self.strips * self.lanes
        ladders = np.ones((3, length + LANES))
        each = self.lanes // self.period
        ladders[:, : width * each] = np.repeat([self.origin, self.steps, 1 / self.steps], each, 1)
        self.keys = aligned((self.strips, units, self.lanes), np.int16)

        def write(start: int, stop: int) -> None:
            _write_keys(self.values, ladders, start, stop, self.keys)

        in_chunks(write, units, math.ceil(CHUNK_VALUES / length))


@lean_kernel
def _write_keys(values: Array, ladders: Array, start: int, stop: int, keys: Array) -> None:
    size, (strips, units, lanes) = values.shape[1], keys.shape
    for unit in range(start, stop):
        for strip in range(strips):
            for lane in range(0, lanes, LANES):
                at = strip * lanes + lane
                prefetch(values, unit * size + at + AHEAD)
                value = load_some(values, unit * size + at, size - at)
                base, step = load(ladders[0], at, LANES), load(ladders[1], at, LANES)
                rung = (value - base) * load(ladders[2], at, LANES)
                rung = round(min(max(rung, -TOP_RUNG), TOP_RUNG))
                height = base + rung * step
                side = where(value > height, 1, where(value < height, -1, repeat(0.0, LANES)))
                key = convert(2 * rung + side, np.int32)
                if lanes >= LANES:
                    store(keys, (strip * units + unit) * lanes + lane, key)
                else:
                    store(keys, unit * lanes, first_half(key))
