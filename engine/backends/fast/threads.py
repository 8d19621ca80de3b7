"""Shares chunks of work between the calling thread and a pool.

Chunks never depend on the number of threads and their results come back in order, so sums over
them have the same bits on any machine. Numba's own `parallel=True` is unsafe from two threads.
"""

import os
from collections import deque
from collections.abc import Callable
from contextvars import copy_context
from queue import SimpleQueue
from threading import Lock, Thread
from time import perf_counter
from typing import Any, Generic, TypeVar

import numba

from engine.backends.fast.signals import OFFERS, RESTS, Watcher, new_signals

Result = TypeVar("Result")
WORTH_SHARING = 50e-6  # seconds


def in_chunks(task: Callable[[int, int], Result], count: int, size: int) -> list[Result]:
    """`task(start, stop)` for each stretch of `size` in `range(count)`; the results in order."""
    if count <= size:
        return [task(0, count)]
    job = _Job(task, count, size)
    _pool.offer(job, helpers=min(thread_count(), len(job.results)) - 1)
    return job.finish()


class Pace:
    """For work that is repeated: it uses helpers only if the last round was worth waking them."""

    def __init__(self) -> None:
        self._is_long = True

    def each(self, task: Callable[[int], Result], count: int) -> list[Result]:
        began = perf_counter()
        if self._is_long:
            results = in_chunks(lambda chunk, _: task(chunk), count, 1)
        else:
            results = [task(chunk) for chunk in range(count)]
        self._is_long = perf_counter() - began > WORTH_SHARING
        return results


class Once(Generic[Result]):
    """A value made on first use, by one thread while the others wait."""

    def __init__(self, make: Callable[[], Result]) -> None:
        self._make = make
        self._made: list[Result] = []
        self._locks: dict[int, Lock] = {}

    def get(self) -> Result:
        # A lock for each process: one inherited through a fork might be held for ever.
        with self._locks.setdefault(os.getpid(), Lock()):
            if not self._made:
                self._made.append(self._make())
        return self._made[0]


def thread_count() -> int:
    """The cores that this process may use, or the environment's NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)


class _Job:
    """The caller works too, and never waits for a helper that has not begun.

    They start from opposite ends, so that a repeated job finds its chunks in the same caches.
    """

    def __init__(self, task: Callable[[int, int], Any], count: int, size: int) -> None:
        self._task, self._count, self._size = task, count, size
        self.results: list[Any] = [None] * -(-count // size)
        self._waiting = deque(range(len(self.results)))
        self._helping: list[Lock] = []
        self._errors: list[BaseException] = []
        self._context = copy_context()  # helpers work as the caller would

    def help(self) -> None:
        with (busy := Lock()):
            self._helping.append(busy)
            try:
                self._context.copy().run(self._work, self._waiting.pop)
            except BaseException as error:
                self._errors.append(error)
                self._waiting.clear()

    def finish(self) -> list[Any]:
        try:
            self._work(self._waiting.popleft)
        finally:  # also on Ctrl+C, so that nothing is still writing when the caller moves on
            self._waiting.clear()
            for busy in self._helping:
                _pool.wait_for(busy)
            del self._task  # a helper that has yet to see this job must not keep its arrays alive
        if self._errors:
            raise self._errors[0]
        return self.results

    def _work(self, take: Callable[[], int]) -> None:
        while True:
            try:
                chunk = take()
            except IndexError:
                return
            start = chunk * self._size
            self.results[chunk] = self._task(start, min(start + self._size, self._count))


class _Pool:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._signals = new_signals()
        self._rests = Watcher(self._signals, RESTS)
        self._offers = self._size = 0

    def offer(self, job: _Job, helpers: int) -> None:
        while self._size < helpers:
            Watcher(self._signals, RESTS).watch(-1)  # compiled here, not in the helper
            self._size += 1
            Thread(target=self._serve, name="kmeans-helper", daemon=True).start()
        for _ in range(helpers):
            self._jobs.put(job)
        self._offers += 1
        self._signals[OFFERS] = self._offers

    def wait_for(self, busy: Lock) -> None:
        if busy.locked():
            self._rests.watch(self._signals.item(RESTS))
        busy.acquire()

    def _serve(self) -> None:
        offers = Watcher(self._signals, OFFERS)
        while True:
            self._jobs.get().help()
            if self._jobs.empty():
                offers.watch(self._offers)


_pool = _Pool()
if hasattr(os, "register_at_fork"):  # a forked child inherits none of the threads
    os.register_at_fork(after_in_child=_pool.reset)
