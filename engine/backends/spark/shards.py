"""The blocks of one data set in row order, and how a question reaches each and comes back."""

import pickle
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from pyspark import Broadcast

from engine.backends.spark.blocks import Block
from engine.backends.spark.worker import as_task

T = TypeVar("T")
Shard = tuple[int, list[Block]]  # a partition's number and blocks
Place = tuple[int, int]  # a block's partition, and its number there


class Request(NamedTuple):
    ask: Callable[..., Any]
    arguments: Mapping[Place, tuple[Any, ...]] | None  # for the blocks to ask, if not all
    merge: Callable[[Any, Any], Any] | None


class Reply(NamedTuple):
    prints: dict[int, Any]  # of the partitions that answered
    answers: dict[Place, Any]
    homes: set[str]


class Shards:
    """Given the shards of each task. This class asks them in its own process."""

    def __init__(self, tasks: list[list[Shard]]) -> None:
        self.tasks = tasks
        found = {
            (number, at): block
            for shards in tasks
            for number, blocks in shards
            for at, block in enumerate(blocks)
        }
        self._places = sorted(found, key=lambda place: (found[place].key, place))
        self.blocks = [found[place] for place in self._places]
        self.firsts = list(accumulate((block.count for block in self.blocks), initial=0))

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

    def _answers(self, request: Request) -> dict[Place, Any]:
        answers: dict[Place, Any] = {}
        for shards in self.tasks:
            own: dict[Place, Any] = {}
            for number, blocks in shards:
                _answer(request, number, blocks, own)
            answers |= own
        return answers


def fingerprint(blocks: list[Block]) -> object:
    """The same for the same rows, even in another order, as after a shuffle."""
    return blocks, sum(block.checksum for block in blocks) % 2**64


def homes_of(blocks: Iterable[Block]) -> set[str]:
    return {str(block.folder.parent) for block in blocks if not block.fault}


def replied(parcel: Any, wanted: set[int], is_copy: bool, shards: Iterable[Shard]) -> list[Reply]:
    request: Request = pickle.loads(parcel.value if isinstance(parcel, Broadcast) else parcel)
    reply = Reply({}, {}, set())
    with as_task():
        for number, blocks in shards:
            is_here = all(block.fault or block.folder.is_dir() for block in blocks)
            if number in wanted and (is_here or is_copy):
                reply.prints[number] = fingerprint(blocks)
                reply.homes.update(homes_of(blocks))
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
