"""What the JSON of a saved file may hold. Once released, a version's shape never changes."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from kmeans_gui.data.wording import quoted

VERSION = 1
LARGEST_NUMBER = 2**63 - 1


class Damage(Exception):
    """Says what is wrong with a saved file, as a clause for the user's message."""


@dataclass(frozen=True)
class Optional:
    shape: Any


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Damage(fault)


def check(value: Any, shape: Any, where: str) -> None:
    """A dict stands for an object, a list for a list of like items, and a function for a test."""
    if isinstance(shape, Optional):
        if value is not None:
            check(value, shape.shape, where)
    elif isinstance(shape, dict):
        require(isinstance(value, dict), f"{where} is not an object")
        for key, part in shape.items():
            require(key in value, f"{where} has no {quoted(key)}")
            check(value[key], part, f"{where}.{key}")
        for key in value.keys() - shape.keys():
            raise Damage(f"{where} has an unknown {quoted(key)}")
    elif isinstance(shape, list):
        require(isinstance(value, list), f"{where} is not a list")
        for index, item in enumerate(value):
            check(item, shape[0], f"{where}[{index}]")
    elif not shape(value):
        raise Damage(f"{where} cannot be {quoted(ascii(value) if _is_small(value) else '...')}")


def _is_small(value: Any) -> bool:
    return not isinstance(value, list | dict)


def flag(value: Any) -> bool:
    return type(value) is bool


def text(value: Any) -> bool:
    return type(value) is str and not re.search(r"[\ud800-\udfff]", value)


def count(value: Any) -> bool:
    return type(value) is int and 0 <= value <= LARGEST_NUMBER


def small(value: Any) -> bool:
    return count(value) and value < 2**31 - 1


def digits(value: Any) -> bool:
    """A whole number of any size."""
    return type(value) is int and value >= 0


def number(value: Any) -> bool:
    return (
        math.isfinite(value) if type(value) is float else type(value) is int and count(abs(value))
    )


def one_of(choices: Iterable[str]) -> Callable[[Any], bool]:
    return lambda value: type(value) is str and value in choices


def colour(value: Any) -> bool:
    return type(value) is str and bool(re.fullmatch(r"#[0-9A-Fa-f]{6}", value))


def pair(value: Any) -> bool:
    return type(value) is list and len(value) == 2 and all(map(small, value))


def bounds(value: Any) -> bool:
    if type(value) is not list or len(value) != 4 or not all(map(number, value)):
        return False
    left, bottom, right, top = value
    return bool(1e-200 < right - left < 1e200 and 1e-200 < top - bottom < 1e200)


def chosen_columns(value: Any) -> bool:
    return value == "all" or (type(value) is list and all(map(text, value)))


KIND = one_of(["place", "jump", "move", "assign"])
MOMENT = {"iteration": count, "kind": KIND, "ordinal": count}
EDIT = {
    "action": one_of(["drag", "add", "remove", "refine"]),
    "after": Optional(MOMENT),
    "magnet": small,
    "position": [number],
}
# The engine checks the names of its own metrics, updates and starts.
RECIPE = {
    "settings": {
        "k": count,
        "max_iterations": digits,
        "metric": text,
        "update": text,
        "init": text,
        "seed": digits,
        "squared": Optional(flag),
        "refine": flag,
        "backend": text,
    },
    "start": Optional({"positions": [[number]], "name": Optional(text)}),
    "edits": [EDIT],
    "keys": [{"number": small, "colour": colour, "name": text}],
}
PREPARATION = {
    "columns": Optional(chosen_columns),
    "scale": one_of(["auto", "none", "standard", "range"]),
    "fill": flag,
}
PLAN = {
    "preparation": PREPARATION,
    "recipes": [RECIPE],
    "active": small,
    "pins": [{"recipe": RECIPE, "preparation": PREPARATION}],
    "layers": [text],
    "view": {"kind": text, "components": pair, "columns": [text], "page": small},
    "colour_by": Optional(text),
    "selection": Optional(text),
    "log_cost": flag,
    "cost_shares": flag,
    "moment": MOMENT,
    "zoom": Optional(bounds),
}
TABLE = {
    "name": text,
    "rows": count,
    "columns": [
        {
            "name": text,
            "kind": one_of(["number", "text", "date"]),
            "gaps": count,
            "left_out": Optional(text),
            "has_cells": flag,
        }
    ],
    "notes": [text],
    "reading": {
        "separator": Optional(one_of([",", ";", "\t", "|", " "])),
        "decimal": Optional(one_of([".", ","])),
        "header": Optional(small),
        "encoding": Optional(text),
        "sheet": Optional(text),
        "keep_totals": Optional(flag),
    },
    "sheets": [text],
    "image_shape": Optional(pair),
    "named": flag,
    "has_lines": flag,
}
STEP = {
    "moment": MOMENT,
    "magnets": pair,
    "cost": Optional(number),
    "sizes": [count],
    "changed": count,
    "magnet": Optional(small),
    "stop": Optional(one_of(["converged", "limit", "cycle"])),
    "edit": Optional(EDIT),
}
RECORD = {
    "preparation": PREPARATION,
    "columns": [text],
    "scaling": {
        "name": one_of(["none", "standard", "range"]),
        "reason": text,
        "origin": [number],
        "unit": [number],
    },
    "fills": Optional([number]),
    "notes": [text],
    "runs": [{"recipe": RECIPE, "edited_at": Optional(MOMENT), "steps": [STEP]}],
}
MANIFEST = {
    "version": count,
    "title": text,
    "sheet": Optional(bounds),
    "table": TABLE,
    "plan": PLAN,
    "records": [RECORD],
}
