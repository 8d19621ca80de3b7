"""Columns, gaps and scaling for all the rows on Spark, as `data.dataset` does them here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]

from engine.backends.spark.blocks import Piece
from engine.backends.spark.cache import Cache
from engine.backends.spark.faults import Refusal
from engine.backends.spark.jobs import watched
from engine.backends.spark.medians import Counts, Trial, medians, sifted
from engine.backends.spark.points import CachedPoints
from engine.backends.spark.sources import Batches, FrameSource
from engine.metrics import Metric, Objective
from kmeans_gui.data.dataset import (
    choose_columns,
    code_notes,
    filled_note,
    gappiest,
    left_out_notes,
)
from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.scaling import Scaling, Spread, choose_scaling
from kmeans_gui.data.spark.readers import differently
from kmeans_gui.data.spark.sample import SampledDataset, SampledTable
from kmeans_gui.data.spark.scan import Part, Scan, Walk
from kmeans_gui.data.spark.survey import Columns, Examples, Facts, Numbers
from kmeans_gui.data.table import Bools, Floats
from kmeans_gui.data.wording import listed, quoted
from kmeans_gui.progress import Progress


@dataclass(frozen=True)
class Recipe:
    """How an executor makes points of a part."""

    columns: Columns
    fills: Floats | None
    scaling: Scaling

    def points(self, values: Floats) -> tuple[Floats, Bools]:
        """And which rows have one."""
        if self.fills is not None:
            values = np.where(np.isnan(values), self.fills, values)
        kept = ~np.isnan(values).any(axis=1)
        return (values[kept] - self.scaling.origin) / self.scaling.unit, np.asarray(kept)

    def pieces(self, walk: Walk, metric: Metric, batches: Batches) -> Iterator[Piece]:
        for part in walk.parts(batches):
            points, kept = self.points(self.columns.values(part))
            for row in np.flatnonzero(kept)[~points.any(axis=1)][:1] if metric.on_sphere else ():
                scaled = "" if self.scaling.name == "none" else " once scaled"
                raise Refusal(
                    f"In {walk.reader.name}, row {part.first + row + 1:,} is all zeros{scaled}, "
                    "so it has no direction. Leave it out or choose another metric."
                )
            yield part.split, points


@dataclass(frozen=True, eq=False)
class Loader:
    """Caches the points once for each metric that is in use."""

    scan: Scan
    recipe: Recipe
    _caches: WeakValueDictionary[Metric, Cache] = field(default_factory=WeakValueDictionary)

    def __call__(self, objective: Objective, progress: Progress) -> CachedPoints:
        cache = self._caches.get(objective.metric)
        if cache is None:
            self.scan.files.check_unchanged()
            read = partial(self.recipe.pieces, self.scan.walk, objective.metric)
            source = FrameSource(self.scan.frame, read)
            with watched(source.context, partial(progress, "Caching the points", None)):
                cache = self._caches[objective.metric] = Cache(source, objective)
        return CachedPoints(cache, objective)


@dataclass(frozen=True, eq=False)
class Whole:
    """All the rows, and the facts about each of their columns of numbers."""

    scan: Scan
    columns: Columns
    facts: dict[str, Facts]

    def prepared(
        self, table: SampledTable, preparation: Preparation, progress: Progress
    ) -> SampledDataset:
        chosen = choose_columns(table, preparation.columns)
        names = tuple(column.name for column in chosen)
        for name in names:
            for row, cell in self.facts[name].dressed.first[:1]:
                cause = f"it takes plain numbers only, and row {row + 1:,} has {quoted(cell)}"
                remedy = "Leave out that column (--columns), or leave out --backend spark."
                raise differently(table.name, f"{cause} in {quoted(name)}", remedy)
        notes = [*table.notes, *(left_out_notes(table) if preparation.columns is None else ())]

        columns, numbers = self._only(names), [self.facts[name].numbers for name in names]
        gaps = {
            name: self.scan.rows - each.count for name, each in zip(names, numbers, strict=True)
        }
        gaps, fills = {name: count for name, count in gaps.items() if count}, None
        if preparation.fill:
            fills = self._medians(columns, numbers, progress)
            numbers = [
                each + Numbers(self.scan.rows - each.count, Spread(fill, fill, fill, 0.0))
                for each, fill in zip(numbers, fills.tolist(), strict=True)
            ]
            if gaps:
                notes.append(filled_note(gaps))
        elif gaps:
            numbers, note = self._complete_rows(columns, gaps, progress)
            notes.append(note)

        values, spreads = [np.asarray(each.values) for each in chosen], [n.spread for n in numbers]
        recipe = Recipe(columns, fills, choose_scaling(preparation.scale, names, spreads))
        points, kept = recipe.points(np.column_stack(values))
        if not len(points):
            raise DataError(
                f"Nearly every row of {table.name} has a gap in a chosen column. "
                "Leave out such columns (--columns), or fill gaps with the median (--fill-gaps)."
            )
        points.flags.writeable = False
        notes += [*code_notes(names, values, spreads), recipe.scaling.reason]
        return SampledDataset(
            table,
            preparation,
            names,
            points,
            np.flatnonzero(kept),
            recipe.scaling,
            tuple(notes),
            all_points=numbers[0].count,
            fills=None if fills is None else tuple(fills.tolist()),
            load=Loader(self.scan, recipe),
        )

    def all_differ(self, name: str, progress: Progress) -> bool:
        columns, walk = self._only([name]), self.scan.walk

        def values(batches: Batches) -> Iterator[Any]:
            for part in walk.parts(batches):
                yield pa.record_batch([columns.values(part).ravel()], ["value"])

        frame = self.scan.frame.mapInArrow(values, "value double")
        tick = partial(progress, "Looking for identifiers", None)
        with watched(frame.sparkSession.sparkContext, tick):
            return frame.distinct().count() == self.scan.rows

    def _only(self, names: Iterable[str]) -> Columns:
        position = dict(zip(self.facts, self.columns.positions, strict=True))
        return replace(self.columns, positions=tuple(position[name] for name in names))

    def _medians(self, columns: Columns, numbers: list[Numbers], progress: Progress) -> Floats:
        def count(trial: Trial) -> Counts:
            found = self.scan.each(
                partial(_sifted, columns, trial), "Finding the medians", progress
            )
            return reduce(Counts.plus, filter(None, found))

        return medians([each.count for each in numbers], count)

    def _complete_rows(
        self, columns: Columns, gaps: dict[str, int], progress: Progress
    ) -> tuple[list[Numbers], str]:
        found = self.scan.each(partial(_complete, columns), "Leaving out gaps", progress)
        numbers = [sum(own, Numbers()) for own in zip(*(each[0] for each in found), strict=True)]
        lost = sum((each[1] for each in found), Examples())
        where = gappiest(gaps)
        rows = listed([f"row {row + 1:,}" for row, _ in lost.first], lost.count)
        return (
            numbers,
            f"Left out {lost.count:,} of {self.scan.rows:,} rows for gaps in {where}: {rows}.",
        )


def _sifted(columns: Columns, trial: Trial, parts: Iterable[Part]) -> Counts | None:
    total = None
    for part in parts:
        found = sifted(
            columns.values(part), np.zeros(len(part.records), np.int32), trial, part.first
        )
        total = total.plus(found) if total else found
    return total


def _complete(columns: Columns, parts: Iterable[Part]) -> tuple[list[Numbers], Examples]:
    numbers, lost = [Numbers()] * len(columns.positions), Examples()
    for part in parts:
        values = columns.values(part)
        has_gap = np.isnan(values).any(axis=1)
        numbers = [a + Numbers.of(b) for a, b in zip(numbers, values[~has_gap].T, strict=True)]
        lost += Examples.of(np.flatnonzero(has_gap), part.first)
    return numbers, lost
