"""Work on other threads, while this one reports progress and so can still be cancelled.

A cancel does not wait for the work in hand, which ends by itself.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from kmeans_gui.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = 3  # polars and memory set the pace, so a few are enough to overlap them.
SECONDS_BETWEEN_REPORTS = 0.05


def in_order(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    doing: str,
    progress: Progress,
    workers: int = WORKERS,
) -> Iterator[Result]:
    """The result of each of these short tasks."""
    progress(doing, 0)
    pool = ThreadPoolExecutor(workers)
    try:
        for done, result in enumerate((pool.map if len(items) > 1 else map)(work, items), 1):
            progress(doing, done / len(items))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def awaited(call: Callable[[], Result], doing: str, progress: Progress) -> Result:
    """The result of one long library call that cannot be interrupted."""
    progress(doing, None)
    pool = ThreadPoolExecutor(1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    while not wait([future], SECONDS_BETWEEN_REPORTS).done:
        progress(doing, None)
    return future.result()
