"""Hilbert's curve: an order of grid cells in which each cell touches the one before."""

from functools import cache

import numpy as np

from engine.backends.fast.tiles import Array


@cache
def hilbert_order(width: int, depth: int) -> Array:
    """The row-major numbers of the cells of a grid of side 2**depth, in the curve's order.

    The curve visits the corners of a cube in Gray code order, and inside each corner is a
    smaller curve, turned and mirrored so that it starts beside the end of the one before.
    """
    cells = np.zeros((width, 1), np.int32)  # from the origin to the far end of the last axis
    for level in range(depth):
        side, parts = 1 << level, []
        for step in range(1 << width):
            entry = _gray((step - 1) & ~1) if step else 0
            way = (step - 1) | 1 if step else 0
            axis = ((way ^ (way + 1)).bit_length() - 1) % width
            part = np.roll(cells, axis + 1, axis=0)
            for column in range(width):
                if entry >> column & 1:
                    part[column] = side - 1 - part[column]
                part[column] += side * (_gray(step) >> column & 1)
            parts.append(part)
        cells = np.hstack(parts)
    return np.array(np.ravel_multi_index(tuple(cells), (1 << depth,) * width), np.uint32)


def _gray(number: int) -> int:
    return number ^ (number >> 1)
