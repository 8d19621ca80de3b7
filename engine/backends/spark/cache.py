"""The blocks of one data set, spread over the executors, and the jobs that ask about them.

Spark caches only the list of each partition's blocks. That sends a task to the executor that has
the files, and has them written again if the executor is lost.
"""

import math
import pickle
import shutil
import sys
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial, reduce
from itertools import accumulate
from threading import Thread
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

from pyspark import RDD, Broadcast

from engine.backends.spark.blocks import Block, Piece, checked
from engine.backends.spark.faults import SparkError
from engine.backends.spark.jobs import watched
from engine.backends.spark.sources import Source, check_blocks
from engine.backends.spark.worker import as_task, scratch_folder
from engine.metrics import Objective

T = TypeVar("T")
Shard = tuple[int, list[Block]]  # a partition's number and blocks
Place = tuple[int, int]  # a block's partition, and its number there

MOST_PARTITIONS_IN_A_TASK = 16
LARGEST_CLOSURE = 1 << 19  # bytes; PySpark would broadcast one of twice this, and never free it
SWEEPS = 3
SWEEP_SECONDS = 20


class Request(NamedTuple):
    ask: Callable[..., Any]
    arguments: Mapping[Place, tuple[Any, ...]] | None  # for the blocks to ask, if not all
    merge: Callable[[Any, Any], Any] | None


class Reply(NamedTuple):
    prints: dict[int, Any]  # of the partitions that answered
    answers: dict[Place, Any]
    homes: set[str]


class Cache:
    def __init__(self, source: Source, objective: Objective) -> None:
        self.objective, self._context = objective, source.context
        name = f"kmeans-{uuid4().hex}"
        self._homes: set[str] = set()
        with watched(self._context):
            stored = source.stored(partial(_store, objective, name))
            self._fresh = stored.mapPartitionsWithIndex(_numbered)
            # A task costs as much as assigning a million points, so few are best.
            needed = math.ceil(stored.getNumPartitions() / MOST_PARTITIONS_IN_A_TASK)
            self._kept = self._fresh.coalesce(max(self._context.defaultParallelism, needed)).cache()
        self._finalizer = weakref.finalize(self, _start_release, self._kept, name, self._homes)
        self._finalizer.atexit = False  # Spark deletes its folders as it ends
        try:
            with watched(self._context):
                tasks: list[list[Shard]] = self._kept.glom().collect()
            self._index(tasks)
            check_blocks(self.blocks, source.names, objective)
        except BaseException:
            self._homes.add("unknown")
            self.release()
            raise

    def _index(self, tasks: list[list[Shard]]) -> None:
        self._task_of = {number: task for task, shards in enumerate(tasks) for number, _ in shards}
        shards = {number: blocks for shards in tasks for number, blocks in shards}
        self._prints = {number: _print(blocks) for number, blocks in shards.items() if blocks}
        found = {(n, at): block for n, blocks in shards.items() for at, block in enumerate(blocks)}
        self._places = sorted(found, key=lambda place: (found[place].key, place))
        self.blocks = [found[place] for place in self._places]
        self.firsts = list(accumulate((block.count for block in self.blocks), initial=0))
        self._homes.update(_homes(self.blocks))

    def each(self, ask: Callable[[Block], T]) -> list[T]:
        """Every block's answer, in row order."""
        answers = self._answers(Request(ask, None, None))
        return [answers[place] for place in self._places]

    def some(self, ask: Callable[[Block, Any], list[T]], asks: list[tuple[int, Any]]) -> list[T]:
        """An answer for each pair of a block's number and an item. `ask` takes lists of items."""
        items = defaultdict(list)
        for block, item in asks:
            items[self._places[block]].append(item)
        answers = self._answers(Request(ask, {at: (own,) for at, own in items.items()}, None))
        return [answers[self._places[block]].pop(0) for block, _ in asks]

    def total(self, ask: Callable[[Block], T], merge: Callable[[T, T], T]) -> T:
        """The blocks' answers merged, in each task and then here, in a fixed order."""
        answers = self._answers(Request(ask, None, merge))
        in_order: list[T] = [answers[place] for place in sorted(answers)]
        return reduce(merge, in_order)

    def release(self) -> None:
        if thread := self._finalizer():
            thread.join()

    def _answers(self, request: Request) -> dict[Place, Any]:
        missing = {place[0] for place in request.arguments or self._places}
        answers: dict[Place, Any] = {}
        with watched(self._context):
            parcel: Any = pickle.dumps(request)
            if len(parcel) > LARGEST_CLOSURE:
                parcel = self._context.broadcast(parcel)
            try:
                # A busy cluster may run a task away from its files. If that happens twice, the
                # task makes a copy of its own from the source.
                for is_copy in (False, False, True):
                    for reply in self._run(parcel, missing, is_copy) if missing else ():
                        self._check(reply)
                        answers |= reply.answers
                        missing -= reply.prints.keys()
                        self._homes |= reply.homes
            finally:
                if isinstance(parcel, Broadcast):
                    parcel.destroy(blocking=True)
        return answers

    def _run(self, parcel: Any, partitions: set[int], is_copy: bool) -> list[Reply]:
        work = partial(_reply, parcel, partitions.copy(), is_copy)
        if is_copy:
            return self._context.runJob(self._fresh, work, sorted(partitions))
        tasks = sorted({self._task_of[number] for number in partitions})
        return self._context.runJob(self._kept, work, tasks)

    def _check(self, reply: Reply) -> None:
        if any(mark != self._prints[number] for number, mark in reply.prints.items()):
            raise ValueError(
                "The data gave other rows when Spark read it again. Start again from data that "
                "stays the same, such as a file or a checkpoint."
            )


def _store(objective: Objective, name: str, pieces: Iterable[Piece]) -> list[Block]:
    home = scratch_folder(name)
    home.mkdir(exist_ok=True)
    return checked(pieces, objective, home)


def _numbered(number: int, stored: Iterable[list[Block]]) -> list[Shard]:
    return [(number, [block for blocks in stored for block in blocks])]


def _print(blocks: list[Block]) -> object:
    """The same for the same rows, even in another order, as after a shuffle."""
    return blocks, sum(block.checksum for block in blocks) % 2**64


def _homes(blocks: Iterable[Block]) -> set[str]:
    return {str(block.folder.parent) for block in blocks if not block.fault}


def _reply(parcel: Any, wanted: set[int], is_copy: bool, shards: Iterable[Shard]) -> list[Reply]:
    request: Request = pickle.loads(parcel.value if isinstance(parcel, Broadcast) else parcel)
    reply = Reply({}, {}, set())
    with as_task():
        for number, blocks in shards:
            is_here = all(block.fault or block.folder.is_dir() for block in blocks)
            if number in wanted and (is_here or is_copy):
                reply.prints[number] = _print(blocks)
                reply.homes.update(_homes(blocks))
                _answer(request, number, blocks, reply.answers)
            for block in blocks if is_copy else ():
                if not block.fault:
                    shutil.rmtree(block.folder)
    return [reply]


def _answer(request: Request, number: int, blocks: list[Block], answers: dict[Place, Any]) -> None:
    for at, block in enumerate(blocks):
        place = number, at
        if block.fault or not (request.arguments is None or place in request.arguments):
            continue
        answer = request.ask(block, *(request.arguments[place] if request.arguments else ()))
        if request.merge and answers:
            place = next(iter(answers))
            answer = request.merge(answers[place], answer)
        answers[place] = answer


def _start_release(kept: "RDD[Shard]", name: str, homes: set[str]) -> Thread | None:
    """On a thread of its own, since the garbage collector may call in the middle of a job."""
    if sys.is_finalizing():
        return None
    thread = Thread(target=_release, args=(kept, name, homes), daemon=True)
    thread.start()
    return thread


def _release(kept: "RDD[Shard]", name: str, homes: set[str]) -> None:
    """Spark deals tasks to its executors in turn. Any that it misses tidy up when they end."""
    context, deadline = kept.context, time.monotonic() + SWEEP_SECONDS

    def tick() -> None:
        if time.monotonic() > deadline:
            raise SparkError("The executors are busy.")

    def sweep(_: Iterable[int]) -> Iterator[str]:
        with as_task():
            home = scratch_folder(name)
            shutil.rmtree(home, ignore_errors=True)
        yield str(home)

    with suppress(SparkError), watched(context, tick):
        kept.unpersist(blocking=True)
        for _ in range(SWEEPS):
            homes -= set(context.parallelize([]).mapPartitions(sweep).collect())
            if not homes:
                break
