"""Every row with its cluster, written by Spark's tasks as a folder of numbered parts."""

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as parquet  # type: ignore[import-untyped]

from engine.backends import fast
from engine.backends.spark.faults import Refusal
from engine.magnets import Magnets
from engine.metrics import Objective
from kmeans_gui.data.draft import padded
from kmeans_gui.data.spark.preparing import Loader, Recipe
from kmeans_gui.data.spark.readers import ParquetReader, parsed
from kmeans_gui.data.spark.sample import SampledDataset
from kmeans_gui.data.spark.scan import Part, Split
from kmeans_gui.data.table import Spelt, unique_names
from kmeans_gui.document.loading import CLUSTER
from kmeans_gui.document.spreadsheet import inert, inert_series
from kmeans_gui.export.tables.delimited import csv_separator
from kmeans_gui.progress import Progress


def write_labels(
    dataset: SampledDataset, objective: Objective, magnets: Magnets, path: Path, progress: Progress
) -> None:
    """The folder appears whole or not at all. It takes the place of a file, never of a folder."""
    assert isinstance(dataset.load, Loader)
    scan, target, suffix = dataset.load.scan, path.resolve(), path.suffix.lower()
    separator = "\t" if suffix == ".tsv" else csv_separator(dataset.table)
    names = {split: f"part-{at:05}{suffix}" for at, split in enumerate(sorted(scan.walk.firsts))}
    draft = target.with_name(f".kmeans-{os.urandom(6).hex()}.part")
    writer = _Writer(dataset.load.recipe, objective, magnets, draft, names, separator)
    try:
        draft.mkdir()
        scan.each(writer.write, "Writing the rows", progress)
        for stray in {each.name for each in draft.iterdir()} - set(names.values()):
            (draft / stray).unlink()  # from a task that failed, and was tried again
        target.unlink(missing_ok=True)
        draft.rename(target)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@dataclass(frozen=True)
class _Writer:
    recipe: Recipe
    objective: Objective
    magnets: Magnets
    folder: Path
    names: dict[Split, str]
    separator: str

    def write(self, parts: Iterable[Part]) -> None:
        for split, own in groupby(parts, lambda part: part.split):
            draft, target = self.folder / os.urandom(8).hex(), self.folder / self.names[split]
            try:
                (self._parquet if target.suffix == ".parquet" else self._text)(own, draft)
                draft.replace(target)
            except OSError as error:
                raise Refusal(
                    f"An executor cannot write in {self.folder.parent}: {error.strerror or error}. "
                    "Choose a folder that all of them share, with room to spare."
                ) from None

    def _text(self, parts: Iterator[Part], path: Path) -> None:
        with path.open("wb") as file:
            for part in parts:
                draft, rows = (
                    self.recipe.columns.reader.draft(part.records),
                    np.arange(len(part.records)),
                )
                columns = [
                    inert_series(cells)
                    if isinstance(cells, pl.Series)
                    else Spelt(cells).series(rows)
                    if at in draft.never_text
                    else pl.Series(draft.written(at, rows))
                    for at, cells in enumerate(draft.columns)
                ]
                # polars would put quotes around each empty text, but leaves a null bare.
                frame = self._labelled(
                    part, draft.names, [each.replace("", None) for each in columns]
                )
                frame.columns = unique_names([inert(name) for name in frame.columns])
                text = frame.write_csv(include_header=not file.tell(), separator=self.separator)
                file.write(text.encode())

    def _parquet(self, parts: Iterator[Part], path: Path) -> None:
        tables = (self._typed(part).to_arrow() for part in parts)
        first = next(tables)
        with parquet.ParquetWriter(path, first.schema) as file:
            for table in chain([first], tables):
                file.write_table(table)

    def _typed(self, part: Part) -> pl.DataFrame:
        """Parquet keeps its types. Of text, the columns that were clustered become numbers."""
        chosen = self.recipe.columns
        if isinstance(chosen.reader, ParquetReader):
            return self._labelled(part, chosen.reader.titles, part.records.get_columns())
        draft = chosen.reader.draft(part.records)
        columns = [
            pl.Series(parsed(cells, chosen.mark).values, nan_to_null=True)
            if at in chosen.positions
            else pl.Series(cells).replace("", None)
            for at, cells in enumerate(draft.columns)
        ]
        return self._labelled(part, draft.names, columns)

    def _labelled(
        self, part: Part, given: Iterable[str] | None, columns: list[pl.Series]
    ) -> pl.DataFrame:
        points, kept = self.recipe.points(self.recipe.columns.values(part))
        clusters = np.zeros(len(kept), np.int64)
        if len(points):
            clusters[kept] = fast.label(points, self.objective, self.magnets) + 1
        names = unique_names([*padded(given, len(columns)), CLUSTER])
        every = [*columns, pl.Series(clusters).replace(0, None)]
        return pl.DataFrame([each.alias(name) for name, each in zip(names, every, strict=True)])
