"""Arrays with a value for each point, whose memory is used again from step to step.

With millions of points, fresh ones take longer to touch than to fill, and the allocator hoards
the old ones.
"""

import weakref
from collections import deque
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Small = TypeVar("Small", np.uint16, np.bool_)
FEWEST = 500_000  # points

_free: deque[NDArray[np.uint16]] = deque(maxlen=4)


def per_point(count: int, kind: type[Small]) -> NDArray[Small]:
    """Not yet filled."""
    if count < FEWEST:
        return np.empty(count, kind)
    block = np.empty(0, np.uint16)
    with suppress(IndexError):
        block = _free.pop()
    if len(block) != count:
        block = np.empty(count, np.uint16)
    # Through a memoryview, so that every view of the array keeps the array itself alive.
    array = np.frombuffer(block.data, kind, count)
    weakref.finalize(array, _free.append, block)
    return array


def differing(first: NDArray[np.uint16], second: NDArray[np.uint16]) -> NDArray[np.bool_]:
    differs = per_point(len(first), np.bool_)
    np.not_equal(first, second, out=differs)
    return differs
