"""One way of timing, for us and for the peers."""

import time
from collections.abc import Callable
from functools import partial

SETTLE = 0.15  # seconds for the previous program's threads to stop spinning
ENOUGH = 0.25
LONG = 0.1  # beside this, a first call's own costs are small


def best_ms(work: Callable[[], object], rival_ms: float = float("inf")) -> float:
    """The best of at least three calls, or of one that is far behind its rival."""
    time.sleep(SETTLE)
    times: list[float] = []
    while len(times) < 3 or sum(times) < ENOUGH:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
        if min(times) > LONG and min(times) * 1000 > 1.5 * rival_ms:
            break
    return min(times) * 1000


def fastest(works: dict[str, partial]) -> tuple[str, float]:
    winner, least = "", float("inf")
    for name, work in works.items():
        if (ms := best_ms(work, least)) < least:
            winner, least = name, ms
    return winner, least
