"""The recorded runs in a saved file: steps as JSON, and magnets and labels as arrays."""

from dataclasses import asdict
from itertools import pairwise

import numpy as np

from engine.magnets import Magnets
from engine.step import Step
from kmeans_gui.data.limits import check_memory
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.scaling import Scaling
from kmeans_gui.data.table import Floats, Table
from kmeans_gui.document.basis import Basis
from kmeans_gui.document.saved.archive import Packer, Unpacker
from kmeans_gui.document.saved.plan_part import (
    Json,
    describe_edit,
    describe_moment,
    describe_recipe,
    read_edit,
    read_moment,
    read_recipe,
)
from kmeans_gui.document.saved.recorded import Record, Recording
from kmeans_gui.document.saved.schema import require
from kmeans_gui.document.timeline import Entry
from kmeans_gui.progress import Progress

LARGEST_POSITION = 1e150  # beyond this, squared distances overflow


def describe_record(preparation: Preparation, record: Record) -> Json:
    basis, scaling = record.basis, record.basis.scaling
    return {
        "preparation": asdict(preparation),
        "columns": basis.columns,
        "scaling": {
            "name": scaling.name,
            "reason": scaling.reason,
            "origin": scaling.origin.tolist(),
            "unit": scaling.unit.tolist(),
        },
        "fills": basis.fills,
        "notes": basis.notes,
        "runs": [
            {
                "recipe": describe_recipe(recipe),
                "edited_at": run.edited_at and describe_moment(run.edited_at),
                "steps": list(map(_describe_step, run.entries, _stacked(run)[1])),
            }
            for recipe, run in record.runs.items()
        ],
    }


def pack_record(record: Record, number: int, packer: Packer, progress: Progress) -> None:
    for index, run in enumerate(record.runs.values()):
        magnets, labels = _members(number, index)
        packer.add_array(magnets, list(_stacked(run)[0]), np.float64, progress)
        packer.add_array(labels, [run.labels], np.min_scalar_type(len(run.magnets)), progress)


def unpack_record(given: Json, number: int, table: Table, unpacker: Unpacker) -> Record:
    basis = _basis(given)
    values = table.numbers
    require(set(basis.columns) <= set(values), "a column that was clustered on has no numbers")
    is_kept = np.ones(table.rows, bool)
    for name in basis.columns if basis.fills is None else ():
        is_kept &= ~np.isnan(values[name])
    count = int(is_kept.sum())
    require(count, "it has no complete row")
    for place, name in enumerate(basis.columns):
        column = values[name] if count == table.rows else values[name][is_kept]
        ends = [np.nanmin(column), np.nanmax(column), *(basis.fills or ())[place : place + 1]]
        with np.errstate(over="ignore"):
            reach = (np.array(ends) - basis.scaling.origin[place]) / basis.scaling.unit[place]
        require(_is_in_range(reach), "its scaling does not fit its numbers")

    runs = {}
    for index, run in enumerate(given["runs"]):
        magnets, labels = _members(number, index)
        stack = unpacker.array(magnets, "f", None, len(basis.columns))
        require(_is_in_range(stack), "a magnet is out of range")
        entries = _entries(run["steps"], stack, unpacker.title)
        _check_run(entries, count)
        edited_at = run["edited_at"] and read_moment(run["edited_at"])
        recording = Recording(entries, edited_at, unpacker.array(labels, "u", 1, count)[0])
        sizes = entries[-1].step.sizes
        require(recording.labels.max() < len(sizes), "a point has a magnet that does not exist")
        counted = np.bincount(recording.labels.astype(np.intp), minlength=len(sizes))
        require(tuple(counted) == sizes, "its labels and its sizes disagree")
        runs[read_recipe(run["recipe"])] = recording
    return Record(basis, runs)


def _members(record: int, run: int) -> tuple[str, str]:
    return f"runs/{record}-{run}-magnets.npy", f"runs/{record}-{run}-labels.npy"


def _stacked(run: Recording) -> tuple[Floats, list[tuple[int, int]]]:
    """The magnets of all the steps in one array, and each step's first row and count.

    A step shares the rows of the next if they are the same, or one more has been placed.
    """
    parts: list[Magnets] = []
    spans, top = [], 0
    for entry in run.entries:
        magnets = entry.step.centroids
        if parts and (entry.step.kind == "place" or magnets == parts[-1]):
            parts.pop()
        elif parts:
            top += len(parts[-1])
        parts.append(magnets)
        spans.append((top, len(magnets)))
    return np.vstack([np.asarray(part) for part in parts]), spans


def _describe_step(entry: Entry, span: tuple[int, int]) -> Json:
    step = entry.step
    return {
        "moment": describe_moment(entry.moment),
        "magnets": span,
        "cost": step.cost,
        "sizes": [int(size) for size in step.sizes],
        "changed": int(step.changed),
        "magnet": step.magnet,
        "stop": step.stop,
        "edit": entry.edit and describe_edit(entry.edit),
    }


def _basis(given: Json) -> Basis:
    columns, scaling, fills = tuple(given["columns"]), given["scaling"], given["fills"]
    origin, unit = (np.array(scaling[part], np.float64) for part in ("origin", "unit"))
    lengths = {len(origin), len(unit), len(set(columns)), len(columns if fills is None else fills)}
    is_sound = lengths == {len(columns)} and columns and (unit > 0).all()
    require(is_sound, "its scaling does not fit its columns")
    scaled = Scaling(scaling["name"], scaling["reason"], origin, unit)
    return Basis(columns, scaled, fills and tuple(fills), tuple(given["notes"]))


def _entries(steps: list[Json], stack: Floats, title: str) -> tuple[Entry, ...]:
    spans = {tuple(step["magnets"]) for step in steps}
    require(all(0 < k <= len(stack) - top for top, k in spans), "a step has no magnets")
    longest = dict(sorted(spans))  # for each first row. The shorter are a start being placed
    check_memory(title, sum(longest.values()) * stack[0].nbytes)
    whole = {
        top: Magnets(stack[top : top + k].tobytes(), stack.shape[1]) for top, k in longest.items()
    }
    magnets = {
        (top, k): whole[top] if k == longest[top] else whole[top].first(k) for top, k in spans
    }
    entries = []
    for given in steps:
        moment, cost = read_moment(given["moment"]), given["cost"]
        step = Step(
            moment.kind,
            moment.iteration,
            magnets[tuple(given["magnets"])],
            None if cost is None else float(cost),
            tuple(given["sizes"]),
            given["changed"],
            given["magnet"],
            given["stop"],
        )
        entries.append(Entry(moment, step, given["edit"] and read_edit(given["edit"])))
    return tuple(entries)


def _check_run(entries: tuple[Entry, ...], points: int) -> None:
    """Whatever shows a run may rely on these rules."""
    fault = "its steps are not those of a run"
    require(entries and entries[0].step.kind == "place" and entries[-1].step.stop, fault)
    for entry in entries:
        step, k = entry.step, len(entry.step.centroids)
        require((step.magnet or 0) < k and 0 < entry.moment.ordinal <= len(entries), fault)
        require(step.kind == "assign" or not (step.stop or entry.edit), fault)
        require(not entry.edit or entry.edit.action != "refine", fault)
        if step.kind == "place":
            require(step.iteration == 0 and not step.sizes, fault)
        else:
            has_tally = len(step.sizes) == k and sum(step.sizes) == points
            require(has_tally and step.cost is not None and step.cost >= 0, fault)
    for before, entry in pairwise(entries):
        last, step = before.step, entry.step
        require(before.moment < entry.moment and step.iteration <= last.iteration + 1, fault)
        if step.kind != "place":
            require(entry.edit or len(step.centroids) == len(last.centroids), fault)
            require(step.kind == "assign" or last.kind in ("assign", "jump"), fault)


def _is_in_range(values: Floats) -> bool:
    return bool((np.abs(values) < LARGEST_POSITION).all())
