"""What in a plan is real work, worth a question before it is lost. Settings and steps are not."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.magnets import Magnets
from kmeans_gui.document.plan import NamedStart, Origin, Plan
from kmeans_gui.document.sources import DrawnSource, PastedSource, SavedSource, SparkSource

Work = frozenset[tuple[str, Hashable]]
"""Each piece, with the words for its kind."""


def work_in(plan: Plan) -> Work:
    if isinstance(plan.source, SparkSource):  # it cannot be saved, so there is nothing to ask
        return frozenset()
    pieces: list[tuple[str, Hashable]] = [("pinned runs", pin) for pin in plan.pins]
    for source in plan.sources:
        if isinstance(source, PastedSource):
            pieces.append(("pasted cells", source.text))
        elif isinstance(source, DrawnSource) and len(source.points):
            pieces.append(("painted points", source))
        elif isinstance(source, SavedSource) and source.path is None:
            pieces.append(("recovered work", source))
    for recipe in plan.recipes:
        start, edits = recipe.start, recipe.edits
        if isinstance(start, Magnets) and len(start) and not isinstance(start, NamedStart):
            pieces.append(("magnets placed by hand", start))
        if any(edit.action != "refine" for edit in edits):  # refining is one click to do again
            pieces.append(("edits by hand", edits))
        pieces += [("cluster names and colours", key) for key in recipe.keys]
    return frozenset(pieces)


class _Held(NamedTuple):
    lineage: object
    origin: Origin | None
    settled: Work  # whoever saves an excerpt and stays with it has done with the whole
    own: Work


class Ledger:
    """Knows which work is safe, and in which file. Undo may bring back any earlier plan."""

    def __init__(self, first: Plan) -> None:
        self._given = work_in(first)  # by the command or the call that opened the window
        self._files: dict[Path, _Held] = {}

    def note(self, plan: Plan, path: Path) -> None:
        """The file now holds this plan, and no longer whatever it held before."""
        self._files.pop(path, None)
        own = work_in(replace(plan, origin=None))
        self._files[path] = _Held(plan.lineage, plan.origin, work_in(plan), own)

    def path_of(self, plan: Plan) -> Path | None:
        """An excerpt has none until it is saved itself."""
        work = plan.lineage, plan.origin
        own = [path for path, held in self._files.items() if held[:2] == work]
        return own[-1] if own else None

    def unsaved(self, plan: Plan) -> list[str]:
        """The kinds of work that are in no file."""
        files = (each for each in self._files.values() if each.lineage is plan.lineage)
        saved = (each.settled if each.origin is plan.origin else each.own for each in files)
        return sorted({kind for kind, _ in work_in(plan).difference(self._given, *saved)})
