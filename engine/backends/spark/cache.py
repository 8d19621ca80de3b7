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
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, TypeVar
from uuid import uuid4

from pyspark import RDD, Broadcast

from engine.backends.spark.blocks import Block, Piece, checked
from engine.backends.spark.faults import SparkError
from engine.backends.spark.jobs import watched
from engine.backends.spark.session import executor_count, may_lose_executors
from engine.backends.spark.shards import (
    Place,
    Reply,
    Request,
    Shard,
    Shards,
    fingerprint,
    homes_of,
    replied,
)
from engine.backends.spark.sources import Source, check_blocks
from engine.backends.spark.worker import as_task, scratch_folder
from engine.metrics import Objective

T = TypeVar("T")

MOST_PARTITIONS_IN_A_TASK = 16
LARGEST_CLOSURE = 1 << 19  # bytes; PySpark would broadcast one of twice this, and never free it
SWEEPS = 3
SWEEP_SECONDS = 20


class Cache(Shards):
    def __init__(self, source: Source, objective: Objective) -> None:
        self._context = source.context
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
            super().__init__(tasks)
            check_blocks(self.blocks, source.names, objective)
        except BaseException:
            self._homes.add("unknown")
            self.release()
            raise
        self._task_of = {number: task for task, shards in enumerate(tasks) for number, _ in shards}
        self._prints = {number: fingerprint(own) for shards in tasks for number, own in shards}
        self._homes.update(homes_of(self.blocks))

    def in_one_task(self, work: Callable[[Shards], T]) -> T | None:
        """The result of work on a copy of all the blocks, or None if some were out of reach."""
        gathered = self._kept.glom().map(_packed).zipWithUniqueId().repartition(1)
        with watched(self._context):
            wanted = partial(_with_copies, work, self._prints)
            result: T | None = gathered.mapPartitions(wanted).collect()[0]
        return result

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
        work = partial(replied, parcel, partitions.copy(), is_copy)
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


def _packed(shards: list[Shard]) -> tuple[list[Shard], dict[Path, bytes]]:
    folders = (block.folder for _, blocks in shards for block in blocks)
    return shards, {path: path.read_bytes() for each in folders for path in each.glob("*.npy")}


def _with_copies(
    work: Callable[[Shards], T],
    prints: dict[int, object],
    parcels: Iterable[Any],
) -> list[T | None]:
    with as_task(), TemporaryDirectory(dir=scratch_folder("")) as home:
        tasks = []
        for (shards, files), _ in sorted(parcels, key=lambda parcel: parcel[1]):
            for path, content in files.items():
                Path(home, path.parent.name).mkdir(exist_ok=True)
                Path(home, path.parent.name, path.name).write_bytes(content)
            tasks.append(
                [
                    (number, [replace(each, folder=Path(home, each.folder.name)) for each in own])
                    for number, own in shards
                ]
            )
        copies = Shards(tasks)
        is_same = all(fingerprint(own) == prints[n] for shards in tasks for n, own in shards)
        is_whole = all(block.folder.is_dir() for block in copies.blocks)
        return [work(copies) if is_same and is_whole else None]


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

    def sweep(_: int) -> str:
        with as_task():
            home = scratch_folder(name)
            shutil.rmtree(home, ignore_errors=True)
        return str(home)

    with suppress(SparkError), watched(context, tick):
        kept.unpersist(blocking=True)
        if may_lose_executors(context) and not executor_count(context):
            return
        for _ in range(SWEEPS):
            homes -= set(
                context.parallelize(range(context.defaultParallelism)).map(sweep).collect()
            )
            if not homes:
                break
