"""Where the data comes from. A source is a small value that can be read again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import AUTOMATIC, Preparation, ReadOptions
from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.samples import SAMPLES
from kmeans_gui.data.table import Floats, Table
from kmeans_gui.document.moment import BEGINNING, Moment
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from kmeans_gui.document.saved.recorded import Record

NO_SAVING = (
    "Saved work holds all its rows, so a run on Spark cannot be saved. Its exported centroids "
    "can start another run (--init)."
)


@dataclass(frozen=True)
class FileSource:
    path: Path
    options: ReadOptions = AUTOMATIC
    reading: object = field(default_factory=object, repr=False)
    """Tells one opening of a path from the next, since the file may have changed."""
    _stamps: set[object] = field(default_factory=set, init=False, repr=False, compare=False)

    @property
    def title(self) -> str:
        return self.path.name

    def read(self, progress: Progress) -> Table:
        """A second time, as for Undo, it must give the rows that the work was done on."""
        from kmeans_gui.data.read import read_table

        stamp = None
        with suppress(OSError):  # reading will say what is wrong
            facts = self.path.stat()
            stamp = facts.st_size, facts.st_mtime_ns
        if stamp and self._stamps - {stamp}:
            raise DataError(
                f"{self.title} has changed since then, so that work no longer fits its rows. "
                "Open the file again."
            )
        table = read_table(self.path, self.options, progress).shelved(progress)
        self._stamps.add(stamp)
        return table


@dataclass(frozen=True)
class SparkSource(FileSource):
    """A file or folder that Spark reads and clusters. Its table is a sample."""

    def read(self, progress: Progress) -> Table:
        from kmeans_gui.data.spark.reading import read_on_spark

        return read_on_spark(self.path, self.options, progress)


@dataclass(frozen=True)
class PastedSource:
    text: str = field(repr=False)
    options: ReadOptions = AUTOMATIC
    title = "Pasted cells"

    def read(self, progress: Progress) -> Table:
        from kmeans_gui.data.read import read_pasted

        return read_pasted(self.text, self.options)


@dataclass(frozen=True, eq=False)
class TableSource:
    """Data that can be read only once, such as standard input or a caller's array."""

    table: Table

    @classmethod
    def of(cls, data: Any) -> "TableSource":
        from kmeans_gui.data.read import read_data

        return cls(read_data(data))

    @property
    def title(self) -> str:
        return self.table.name

    def read(self, progress: Progress) -> Table:
        return self.table


@dataclass(frozen=True)
class SampleSource:
    name: str = "blobs"
    size: int = 600
    noise: float = 1.0
    seed: int = 0

    @property
    def title(self) -> str:
        return SAMPLES[self.name].title

    def read(self, progress: Progress) -> Table:
        return SAMPLES[self.name].table(self.size, self.noise, self.seed)


@dataclass(frozen=True, eq=False)
class DrawnSource:
    """Points painted by hand, on a sheet whose edges stay put as they come and go."""

    points: Floats = field(repr=False)
    columns: tuple[str, ...]
    sheet: Bounds
    title = "Your drawing"

    def read(self, progress: Progress) -> Table:
        return Table.of_numbers(self.title, self.points, self.columns)


@dataclass(frozen=True, eq=False)
class SavedSource:
    """The data of saved work, with the results that it had, and how it was being looked at."""

    table: Table
    title: str
    records: Mapping[Preparation, "Record"] = field(default_factory=dict, repr=False)
    sheet: Bounds | None = None  # of a drawing
    moment: Moment = BEGINNING
    zoom: Bounds | None = None
    path: Path | None = None  # of the saved file, if it came from one

    def read(self, progress: Progress) -> Table:
        return self.table


Source = FileSource | PastedSource | TableSource | SampleSource | DrawnSource | SavedSource
