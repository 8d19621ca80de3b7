"""A private copy of unsaved work, in a folder of its own, to offer back after a crash.

The data is written once for each source, as a saved file. The choices, which change with every
edit, are a small file beside it. Runs are not recorded, so keeping up computes nothing.
"""

import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.saved import SUFFIX, schema
from kmeans_gui.document.saved.archive import decoded, encoded
from kmeans_gui.document.saved.file import check_version, explained, read_saved, write_saved
from kmeans_gui.document.saved.gathering import as_saved, with_own_starts
from kmeans_gui.document.saved.plan_part import describe_plan, read_plan
from kmeans_gui.document.sources import SavedSource, Source
from kmeans_gui.document.workshop import Workshop
from kmeans_gui.progress import Progress
from kmeans_gui.writing import atomic

CHOICES = "choices.json"
SHAPE = {"version": schema.count, "title": schema.text, "data": schema.count, "plan": schema.PLAN}
OWNER_ONLY_FOLDER, OWNER_ONLY_FILE = 0o700, 0o600


@dataclass(frozen=True)
class Summary:
    title: str
    changed: datetime


class RecoveryCopy:
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._source: Source | None = None
        self._data = 0  # counts the data files, so that choices never meet the wrong one

    @property
    def exists(self) -> bool:
        return (self.folder / CHOICES).is_file()

    def keep(
        self,
        plan: Plan,
        moment: Moment,
        zoom: Bounds | None,
        workshop: Workshop,
        progress: Progress,
    ) -> None:
        whole = with_own_starts(plan, workshop, progress)
        self.folder.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
        if plan.source != self._source or not self._data_file().exists():
            self._source, self._data = None, self._data + 1
            self._data_file().touch(OWNER_ONLY_FILE)
            source = as_saved(plan, workshop, progress)
            write_saved(replace(whole, source=source), self._data_file(), progress)
            self._source = plan.source
        choices = {"version": schema.VERSION, "title": plan.source.title, "data": self._data}
        with atomic(self.folder / CHOICES) as file:
            Path(file.name).chmod(OWNER_ONLY_FILE)
            file.write(encoded(choices | {"plan": describe_plan(whole, moment, zoom)}))
        for stale in set(self.folder.iterdir()) - {self.folder / CHOICES, self._data_file()}:
            stale.unlink()

    def summary(self) -> Summary:
        changed = datetime.fromtimestamp((self.folder / CHOICES).stat().st_mtime)
        try:
            return Summary(self._choices()["title"], changed)
        except ValueError:  # restoring it will say what is wrong
            return Summary("unknown data", changed)

    def restored(self, progress: Progress) -> Plan:
        choices = self._choices()
        self._data = choices["data"]
        source = read_saved(self._data_file(), progress).source
        assert isinstance(source, SavedSource)
        with explained(self.folder / CHOICES):
            plan = read_plan(choices["plan"], replace(source, path=None))
        self._source = plan.source
        return plan

    def remove(self) -> None:
        self._source = None
        shutil.rmtree(self.folder, ignore_errors=True)

    def _data_file(self) -> Path:
        return self.folder / f"data-{self._data}{SUFFIX}"

    def _choices(self) -> Any:
        path = self.folder / CHOICES
        with explained(path):
            choices = decoded(path.read_bytes(), CHOICES)
            check_version(choices, "The recovered work")
            schema.check(choices, SHAPE, "work")
        return choices
