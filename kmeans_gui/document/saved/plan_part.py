"""The user's choices as JSON, and back. What is read has passed the schema already."""

import base64
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.options import Preparation
from kmeans_gui.data.projection import Bounds
from kmeans_gui.document.legend import Key
from kmeans_gui.document.moment import Moment
from kmeans_gui.document.plan import (
    LAYERS,
    MOST_PINS,
    NO_MAGNETS,
    Edit,
    NamedStart,
    Pin,
    Plan,
    Recipe,
)
from kmeans_gui.document.saved.schema import Damage, require
from kmeans_gui.document.selection import Selection
from kmeans_gui.document.sources import SavedSource
from kmeans_gui.document.viewing import Viewpoint

Json = dict[str, Any]
MOST_RUNS = 4
MOST_EDITS = 10_000
# A file may not choose a back end that would make the program connect to anything.
LOCAL_BACKENDS = ("auto", "python", "fast")


def describe_plan(plan: Plan, moment: Moment, zoom: Bounds | None) -> Json:
    marks = plan.selection and np.packbits(plan.selection.rows).tobytes()
    return {
        "preparation": asdict(plan.preparation),
        "recipes": [describe_recipe(recipe) for recipe in plan.recipes],
        "active": plan.active,
        "pins": [
            {"recipe": describe_recipe(pin.recipe), "preparation": asdict(pin.preparation)}
            for pin in plan.pins
        ],
        "layers": sorted(plan.layers),
        "view": asdict(plan.view),
        "colour_by": plan.colour_by,
        "selection": marks and base64.b64encode(marks).decode(),
        "log_cost": plan.log_cost,
        "cost_shares": plan.cost_shares,
        "moment": describe_moment(moment),
        "zoom": zoom and [float(edge) for edge in zoom],
    }


def read_plan(given: Json, source: SavedSource) -> Plan:
    require(given["active"] < len(given["recipes"]) <= MOST_RUNS, "its runs are miscounted")
    require(len(given["pins"]) <= MOST_PINS, "it has too many pinned runs")
    view = given["view"]
    moment, zoom = read_moment(given["moment"]), given["zoom"]
    return Plan(
        replace(source, moment=moment, zoom=zoom and tuple(zoom)),
        read_preparation(given["preparation"]),
        tuple(map(read_recipe, given["recipes"])),
        given["active"],
        tuple(
            Pin(read_recipe(pin["recipe"]), read_preparation(pin["preparation"]))
            for pin in given["pins"]
        ),
        frozenset(given["layers"]).intersection(LAYERS),
        Viewpoint(view["kind"], tuple(view["components"]), tuple(view["columns"]), view["page"]),
        given["colour_by"],
        _selection(given["selection"], source.table.rows),
        given["log_cost"],
        given["cost_shares"],
    )


def read_preparation(given: Json) -> Preparation:
    columns = given["columns"]
    columns = tuple(columns) if isinstance(columns, list) else columns
    return Preparation(columns, given["scale"], given["fill"])


def describe_recipe(recipe: Recipe) -> Json:
    start = None
    if isinstance(recipe.start, Magnets):
        name = recipe.start.name if isinstance(recipe.start, NamedStart) else None
        start = {"positions": recipe.start.tolist(), "name": name}
    return {
        "settings": asdict(recipe.settings),
        "start": start,
        "edits": [describe_edit(edit) for edit in recipe.edits],
        "keys": [asdict(key) for key in recipe.keys],
    }


def read_recipe(given: Json) -> Recipe:
    backend = given["settings"]["backend"]
    local = {"backend": backend if backend in LOCAL_BACKENDS else "auto"}
    try:
        settings = Settings(**given["settings"] | local)
    except ValueError as fault:
        raise Damage(f"in its settings, {str(fault).partition('. ')[0][:120]}") from fault
    require(len(given["edits"]) <= MOST_EDITS, f"a run has more than {MOST_EDITS:,} edits")
    edits = tuple(map(read_edit, given["edits"]))
    keys = tuple(Key(**key) for key in given["keys"])
    return Recipe(settings, given["start"] and _start(given["start"]), edits, keys)


def describe_edit(edit: Edit) -> Json:
    return {
        "action": edit.action,
        "after": edit.after and describe_moment(edit.after),
        "magnet": int(edit.magnet),
        "position": edit.position,
    }


def read_edit(given: Json) -> Edit:
    action, position = given["action"], tuple(map(float, given["position"]))
    require(bool(position) == (action in ("drag", "add")), "an edit has the wrong position")
    return Edit(action, given["after"] and read_moment(given["after"]), given["magnet"], position)


def describe_moment(moment: Moment) -> Json:
    return {"iteration": moment.iteration, "kind": moment.kind, "ordinal": moment.ordinal}


def read_moment(given: Json) -> Moment:
    return Moment.of(**given)


def _start(given: Json) -> Magnets:
    positions = given["positions"]
    if not positions:
        return NO_MAGNETS
    is_even = positions[0] and len(set(map(len, positions))) == 1
    require(is_even, "its start positions differ in length")
    start = Magnets.of(positions)
    return start if given["name"] is None else NamedStart(start.packed, start.width, given["name"])


def _selection(text: str | None, rows: int) -> Selection | None:
    if text is None:
        return None
    try:
        marks = np.frombuffer(base64.b64decode(text, validate=True), np.uint8)
    except ValueError as error:
        raise Damage("its selection is not Base64") from error
    require(len(marks) == -(-rows // 8), "its selection is the wrong size")
    return Selection.of_rows(np.unpackbits(marks, count=rows).astype(bool))
