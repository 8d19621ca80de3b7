"""The stopwatch that the benchmarks share."""

import time
from collections.abc import Callable


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def best_ms(work: Callable[[], object], repeats: int = 3) -> float:
    return 1000 * min(seconds(work) for _ in range(repeats))
