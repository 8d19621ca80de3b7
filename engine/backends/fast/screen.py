"""Assigns by screening the magnets with integer codes, and measuring only where in doubt."""

import math
from collections.abc import Callable
from functools import cache
from threading import get_ident
from typing import Any, NamedTuple

import numpy as np

from engine.backends.fast.assignment import Assignment
from engine.backends.fast.codes import (
    BLOCK,
    GROUP,
    SHEET,
    Codes,
    Frame,
    overlaps,
    score,
    shortfall,
    stride_for,
)
from engine.backends.fast.jit import inline, lean_kernel
from engine.backends.fast.keys import Keys
from engine.backends.fast.ledger import ARRIVED, LEFT, Ledger, enter
from engine.backends.fast.medians import Groups
from engine.backends.fast.members import members
from engine.backends.fast.moments import is_quadratic
from engine.backends.fast.table import Table
from engine.backends.fast.threads import Once, Pace, in_chunks
from engine.backends.fast.tiles import (
    Array,
    aligned,
    exact_separation,
    or_rounding,
    prefetch_row,
    row_separation,
)
from engine.backends.fast.vectors import (
    LANES,
    bits,
    item,
    load,
    lowest_bit,
    prefetch,
    repeat,
    store,
    where,
)
from engine.metrics import Objective

BATCH = 256  # points screened while the rows wanted by the first of them arrive from memory
CHUNK_WORK = 1 << 24
VALUES_AHEAD = 768
NOBODY = -1


class Desk(NamedTuple):
    """One thread's notes on a batch."""

    scores: Array  # [block, magnet, lane]
    limits: Array  # a magnet that scores more than this cannot be the nearest
    choices: Array  # the magnet with the least score, or NOBODY if that does not settle it
    wanted: Array  # the points in doubt or changing sides

    @classmethod
    def for_magnets(cls, k: int) -> "Desk":
        scores = aligned((BATCH // BLOCK, k + GROUP, BLOCK), np.float32)
        return cls(scores, np.empty(BATCH, np.float32), *np.empty((2, BATCH), np.int32))


class ScreenAssignment(Assignment):
    def __init__(self, table: Table, objective: Objective, keys: Once[Keys], index: Codes) -> None:
        super().__init__(table, objective, keys)
        self._rows, self._frame, self._coded, self._moved = index
        self._is_quadratic = is_quadratic(objective)
        self._screen = _screen_kernel(objective.metric.term, index.frame.overlap)
        self._add_costs = _cost_kernel(objective.metric.term, objective.cost)
        self._labels = np.full(len(index.coded.scales), NOBODY, np.int32)
        self._sheet = index.frame.new_sheet()
        self._pace = Pace()

    def _prepare(self, k: int) -> None:
        count, width = self._rows.shape
        # Each chunk has entries of its own, which must stay small beside the data.
        chunks = min(count * (width + 16) * (k + 16) // CHUNK_WORK, count // max(64 * k, 2048), 128)
        self._chunks = max(2, chunks + chunks % 2)
        self._chunk_rows = math.ceil(count / self._chunks / BATCH) * BATCH
        self._coded_magnets = self._frame.empty(k, SHEET)
        self._ledger = Ledger(self._frame.origin, k, self._chunks)
        self._desks: dict[int, Desk] = {}
        self._is_new_ledger = True

    def _assign(self, positions: Array) -> tuple[float, int]:
        frame, ledger, desks, size = self._frame, self._ledger, self._desks, self._chunk_rows
        magnets_moved = frame.encode_magnets(positions, self._coded_magnets, self._sheet)
        error = frame.error(self._moved, magnets_moved)
        shared = (
            *(self._rows, self._coded.codes, self._coded.scales, positions, *self._coded_magnets),
            *(frame.weights, error, frame.slack),
            *(self._labels, ledger.anchors, ledger.entries, self._is_new_ledger),
        )

        def screen(chunk: int) -> tuple[float, int]:
            if (thread := get_ident()) not in desks:
                desks[thread] = Desk.for_magnets(len(positions))
            changed = self._screen(*shared, *desks[thread], chunk, size)
            if self._is_quadratic:
                return 0.0, changed
            return self._add_costs(self._rows, positions, self._labels, chunk, size), changed

        costs, changes = zip(*self._pace.each(screen, self._chunks), strict=True)
        self._is_new_ledger = False
        squares = ledger.balance(self._rows, self._labels, positions, self.sums, self.sizes)
        cost = self._objective.cost(squares) if self._is_quadratic else math.fsum(costs)
        return cost, sum(changes)

    def write_labels(self, out: Array) -> None:
        out[:] = self._labels[: len(out)]

    def _groups(self) -> Groups:
        rows = members(self._labels[: len(self._rows)], self.sizes)
        return Groups(rows, self.sizes.cumsum(), self._labels, self._labels)


def screen_labels(table: Table, objective: Objective, magnets: Array) -> Array:
    """Check and label the rows in one pass. Each chunk's codes are used while still in cache."""
    frame = Frame(table, objective.metric.term)
    screen = _screen_kernel(objective.metric.term, frame.overlap)
    coded_magnets = frame.empty(len(magnets), SHEET)
    magnets_moved = frame.encode_magnets(magnets, coded_magnets, frame.new_sheet())
    labels = np.empty(table.count + BLOCK, np.int32)
    no_ledger = np.empty((0, 0)), np.empty((0, 0, 0, 0)), False

    def label(start: int, stop: int) -> None:
        rows, coded = table.part(slice(start, stop)), frame.empty(stop - start, BLOCK)
        error = frame.error(frame.encode_points(rows, coded), magnets_moved)
        screen(
            *(rows, coded.codes, coded.scales, magnets, *coded_magnets),
            *(frame.weights, error, frame.slack, labels[start:], *no_ledger),
            *(*Desk.for_magnets(len(magnets)), 0, len(rows)),
        )

    in_chunks(label, table.count, table.chunk_rows)
    return labels[: table.count]


@cache
def _screen_kernel(term: Any, overlap: Any) -> Callable[..., int]:
    @lean_kernel
    def screen(
        rows: Array,
        codes: Array,
        scales: Array,
        magnets: Array,
        magnet_codes: Array,
        magnet_scales: Array,
        offsets: Array,
        weights: Array,
        error: int,
        slack: Array,
        labels: Array,
        anchors: Array,
        entries: Array,
        is_new_ledger: bool,
        scores: Array,
        limits: Array,
        choices: Array,
        wanted: Array,
        chunk: int,
        size: int,
    ) -> int:
        """Label a chunk and enter its changes in the ledger, if there is one.

        Returns how many labels changed. A score is never too high, and too low by a known amount
        at most. So a magnet that scores above the least score plus that amount is not the
        nearest, and the rest are measured in float64.
        """
        k, width = magnets.shape
        has_ledger = len(entries) > 0
        stop = min((chunk + 1) * size, len(rows))
        ahead, stride = 1 + VALUES_AHEAD // (width + LANES), stride_for(k)
        changed = 0
        for start in range(chunk * size, stop, BATCH):
            count = 0
            for first in range(start, min(start + BATCH, stop), BLOCK):
                scale, own_scores = load(scales, first, BLOCK), scores[(first - start) // BLOCK]
                far = repeat(np.float32(math.inf), BLOCK)
                race = far, far, far, repeat(np.int32(0), BLOCK)
                for magnet in range(0, k, GROUP):
                    a, b, c, d = overlaps(
                        overlap, codes, first, magnet_codes, magnet, weights, error, stride
                    )
                    race = _run(race, a, magnet, scale, magnet_scales, offsets, own_scores)
                    if magnet + 1 < k:
                        race = _run(race, b, magnet + 1, scale, magnet_scales, offsets, own_scores)
                    if magnet + 2 < k:
                        race = _run(race, c, magnet + 2, scale, magnet_scales, offsets, own_scores)
                    if magnet + 3 < k:
                        race = _run(race, d, magnet + 3, scale, magnet_scales, offsets, own_scores)

                best, second, best_scale, choice = race
                limit = best + shortfall(abs(best), scale, best_scale, error, slack)
                choice = where(second > limit, choice, NOBODY)
                store(limits, first - start, limit)
                store(choices, first - start, choice)
                if not has_ledger:
                    store(labels, first, choice)
                lanes = bits((choice == NOBODY) | (choice != load(labels, first, BLOCK)))
                lanes = (lanes | -np.int64(is_new_ledger)) & (1 << min(BLOCK, stop - first)) - 1
                while lanes:
                    row = first + lowest_bit(lanes)
                    if count < ahead:
                        prefetch_row(rows, row)
                    wanted[np.uint64(count)] = row - start
                    count, lanes = count + 1, lanes & lanes - 1

            for place in range(count):
                point, later = item(wanted, place), item(wanted, min(place + ahead, count - 1))
                gap = (later - point) * width  # working on one row asks for a later one
                prefetch(rows, (start + later + 1) * width - 1)
                row, new = start + point, item(choices, point)
                if new == NOBODY:
                    rivals = scores[point // BLOCK, :, point % BLOCK]
                    new = _settle(term, rows, row, magnets, rivals, limits[point], gap)
                old = item(labels, row)
                labels[np.uint64(row)] = new
                changed += new != old
                if has_ledger and (new != old or is_new_ledger):
                    enter(rows, row, anchors, new, entries, 2 * chunk + ARRIVED, gap)
                    if not is_new_ledger:
                        enter(rows, row, anchors, old, entries, 2 * chunk + LEFT, gap)
        return changed

    return screen


@cache
def _cost_kernel(term: Any, cost: Any) -> Callable[..., float]:
    @lean_kernel
    def add_costs(rows: Array, magnets: Array, labels: Array, chunk: int, size: int) -> float:
        """A cost that is no sum of squares has no shortcut: every point is read."""
        stop, chunk_cost = min((chunk + 1) * size, len(rows)), 0.0
        for start in range(chunk * size, stop, BATCH):
            batch_cost = 0.0
            for row in range(start, min(start + BATCH, stop)):
                batch_cost += cost(row_separation(term, rows, row, magnets, item(labels, row)))
            chunk_cost += batch_cost
        return chunk_cost

    return add_costs


@inline
def _run(
    race: Any, overlap: Any, magnet: int, scale: Any, scales: Array, offsets: Array, scores: Array
) -> Any:
    """Score one magnet, and keep the least two scores, with the winner's scale and number."""
    best, second, best_scale, choice = race
    own_scale = item(scales, magnet)
    new = score(overlap, scale, own_scale, item(offsets, magnet))
    store(scores, magnet * BLOCK, new)
    wins = new < best
    second = min(second, max(new, best))
    return min(new, best), second, where(wins, own_scale, best_scale), where(wins, magnet, choice)


@inline
def _settle(
    term: Any, rows: Array, row: int, magnets: Array, scores: Array, limit: float, ahead: int
) -> int:
    """The nearest of the magnets within the limit. Only a near tie needs the textbook's order."""
    k = len(magnets)
    nearest, best, second = 0, math.inf, math.inf
    for magnet in range(k):
        if not scores[magnet] > limit:  # NaN rules nothing out
            separation = row_separation(term, rows, row, magnets, magnet, ahead)
            nearest = magnet if separation < best else nearest
            best, second = min(best, separation), min(second, max(best, separation))
    if second > or_rounding(best, rows):
        return nearest
    best = math.inf
    for magnet in range(k):
        if not scores[magnet] > limit:
            separation = exact_separation(term, rows, row, magnets, magnet)
            if separation < best:
                nearest, best = magnet, separation
    return nearest
