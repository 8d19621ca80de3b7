"""Reads a lesson: a TOML file of pages, each a few words and what to show beside them.

A page changes what the page before it showed, so the whole lesson folds into a list of plans.
"""

import math
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from engine.kmeans import read_start
from engine.magnets import Magnets
from engine.settings import Settings
from engine.starts import STARTS
from kmeans_gui.data import samples
from kmeans_gui.data.options import SCALES
from kmeans_gui.data.table import Table
from kmeans_gui.data.wording import quoted
from kmeans_gui.document.identities import last_k
from kmeans_gui.document.moment import BEGINNING, END, ORDER, PLACED, Cursor, Moment
from kmeans_gui.document.plan import LARGEST_SEED, LAYERS, MOST_MAGNETS, Edit, Plan, Recipe
from kmeans_gui.document.sources import FileSource, SampleSource, Source, TableSource

T = TypeVar("T")
LARGEST_FILE = 1_000_000
MOST_PAGES = 200
LANDMARKS = {"ready": BEGINNING, "placed": PLACED, "end": END}
TABS = ("clusters", "algorithm", "compare")
METHOD_KEYS = ("k", "metric", "update", "start", "seed", "max_iterations")
PAGE_KEYS = (
    *("say", "data", "scale", *METHOD_KEYS, "compare", "pin", "show", "tab"),
    *("drag", "add", "remove", "refine", "go", "play"),
)
KIND_NAMES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [ ]",
    dict: "a table in { }",
}


@dataclass(frozen=True)
class Page:
    say: str
    plan: Plan
    cursor: Cursor
    play_from: Cursor | None = None
    tab: str = TABS[0]


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def title_of(path: Path) -> str:
    """Without reading its pages, whose faults are explained when it is opened."""
    try:
        heading = path.read_text("utf-8-sig").partition("\n[[page]]")[0]
        return str(tomllib.loads(heading)["title"])
    except (OSError, ValueError, KeyError):
        return path.name


def read_lesson(path: Path) -> Lesson:
    place = path.name
    try:
        if not path.is_file():
            raise ValueError("there is no such file.")
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"a lesson may have at most {LARGEST_FILE:,} bytes.")
        content = _keys(tomllib.loads(path.read_text("utf-8-sig")), ("title", "page"))
        title, given = _value(content, "title", str), _value(content, "page", list)
        if not 1 <= len(given) <= MOST_PAGES:
            raise ValueError(f"a lesson needs from 1 to {MOST_PAGES} [[page]] sections.")
        pages = [Page("", Plan(SampleSource(), recipes=(Recipe(Settings(k=5)),)), Cursor())]
        for number, entries in enumerate(given, 1):
            place = f"{path.name}, page {number}"
            pages.append(_page(_keys(entries, PAGE_KEYS), pages[-1], path.parent))
    except UnicodeError:
        raise ValueError(f"{place}: it is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError, OverflowError, RecursionError) as fault:
        raise ValueError(f"{place}: {fault}") from None
    return Lesson(title, tuple(pages[1:]))


def _page(entries: dict[str, Any], before: Page, folder: Path) -> Page:
    plan = before.plan
    if "pin" in entries:
        plan = plan.pinned() if _value(entries, "pin", bool) else replace(plan, pins=())
    plan = _with_runs(_with_data(plan, entries, folder), entries)
    if "show" in entries:
        shown = [_choice("show", name, LAYERS) for name in _value(entries, "show", list)]
        plan = replace(plan, layers=frozenset(shown))

    is_new_run = replace(plan, pins=(), layers=frozenset()) != replace(
        before.plan, pins=(), layers=frozenset()
    )
    start = Cursor(PLACED) if is_new_run else before.cursor
    for edit in _edits(entries):
        _check_magnet(edit, plan.recipe)
        after = END if edit.action == "refine" else start.moment
        plan, start = plan.with_recipe(plan.recipe.edited(replace(edit, after=after))), Cursor(None)
    cursor = Cursor(_moment(_value(entries, "go", str))) if "go" in entries else start
    plays = "play" in entries and _value(entries, "play", bool)
    if plays and "go" not in entries:
        raise ValueError('play needs a place to play to, such as go = "end".')
    tab = _choice("tab", entries.get("tab", before.tab), TABS)
    return Page(_value(entries, "say", str).strip(), plan, cursor, start if plays else None, tab)


def _with_data(plan: Plan, entries: dict[str, Any], folder: Path) -> Plan:
    if "data" in entries:
        plan = plan.with_source(_source(entries["data"], folder))
    if "scale" in entries:
        scale = _choice("scale", entries["scale"], SCALES)
        plan = plan.with_preparation(replace(plan.preparation, scale=scale))
    return plan


def _source(entries: Any, folder: Path) -> Source:
    _keys(entries, ("sample", "size", "noise", "seed", "file", "points"))
    if "file" in entries:
        return FileSource(folder / _value(_keys(entries, ["file"]), "file", str))
    if "points" in entries:
        rows = _positions(_keys(entries, ["points"]), "points")
        names = ("x", "y") if rows.width == 2 else None
        return TableSource(Table.of_numbers("The lesson's points", rows.tolist(), names))
    usual = SampleSource(_choice("sample", entries.get("sample"), samples.SAMPLES))
    entries = {"size": usual.size, "noise": usual.noise, "seed": usual.seed} | entries
    return replace(
        usual,
        size=int(_number(entries, "size", samples.SMALLEST_SIZE, samples.LARGEST_SIZE)),
        noise=_number(entries, "noise", 0, samples.LARGEST_NOISE),
        seed=int(_number(entries, "seed", 0, LARGEST_SEED)),
    )


def _with_runs(plan: Plan, entries: dict[str, Any]) -> Plan:
    recipes = tuple(_recipe(recipe, entries) for recipe in plan.recipes)
    if "compare" in entries:
        variants = _value(entries, "compare", list) or [{}]
        if len(variants) > 4:
            raise ValueError(f"compare lists {len(variants)} runs. Give at most 4.")
        recipes = tuple(_recipe(recipes[0], _keys(each, METHOD_KEYS)) for each in variants)
    return replace(plan, recipes=recipes)


def _recipe(recipe: Recipe, entries: dict[str, Any]) -> Recipe:
    if "k" in entries and type(entries["k"]) is int:
        _number(entries, "k", 1, MOST_MAGNETS)
    changes = {key: entries[key] for key in METHOD_KEYS if key in entries and key != "start"}
    if isinstance(entries.get("start"), list):
        return Recipe(recipe.changed(**changes).settings, _positions(entries, "start"))
    if "start" in entries:
        changes["init"] = _choice("start", entries["start"], STARTS)
    return recipe.changed(**changes) if changes else recipe


def _edits(entries: dict[str, Any]) -> list[Edit]:
    edits = []
    if "drag" in entries:
        drag = _keys(entries["drag"], ("magnet", "to"))
        edits.append(Edit("drag", magnet=_magnet(drag, "magnet"), position=_position(drag, "to")))
    if "add" in entries:
        edits.append(Edit("add", position=_position(entries, "add")))
    if "remove" in entries:
        edits.append(Edit("remove", magnet=_magnet(entries, "remove")))
    if "refine" in entries and _value(entries, "refine", bool):
        edits.append(Edit("refine"))
    return edits


def _check_magnet(edit: Edit, recipe: Recipe) -> None:
    first_k = len(recipe.start) if isinstance(recipe.start, Magnets) else recipe.settings.k
    count = last_k(recipe, first_k)
    if edit.action in ("drag", "remove") and edit.magnet >= count:
        raise ValueError(f"there is no magnet {edit.magnet + 1}: the run has {count}.")


def _moment(words: str) -> Moment:
    if words in LANDMARKS:
        return LANDMARKS[words]
    kind, _, number = words.partition(" ")
    for known in ORDER:
        if kind == known and number.isdecimal():
            count = int(number)
            return Moment.of(known, ordinal=count) if kind == "place" else Moment.of(known, count)
    raise ValueError(
        f"go is {quoted(words)}. Choose ready, placed, end, or a step such as "
        '"place 2", "assign 0", "move 1" or "jump 1".'
    )


def _keys(entries: Any, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(entries, dict):
        raise ValueError(f"{quoted(str(entries))} should be a table with: {', '.join(known)}.")
    for key in entries.keys() - set(known):
        raise ValueError(f"{quoted(key)} is not known here. Choose from: {', '.join(known)}.")
    return entries


def _value(entries: dict[str, Any], key: str, kind: type[T]) -> T:
    if key not in entries:
        raise ValueError(f"{key} is missing.")
    value = entries[key]
    if type(value) is not kind:
        raise ValueError(f"{key} is {quoted(str(value))}, but should be {KIND_NAMES[kind]}.")
    return value


def _choice(key: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{key} is {quoted(str(value))}. Choose one of: {', '.join(choices)}.")
    return value


def _number(entries: dict[str, Any], key: str, least: float, most: float = math.inf) -> float:
    value = entries[key]
    if type(value) not in (int, float) or not least <= value <= most:
        span = f"of {least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{key} is {quoted(str(value))}. Choose a number {span}.")
    return float(value)


def _magnet(entries: dict[str, Any], key: str) -> int:
    _value(entries, key, int)
    return int(_number(entries, key, 1)) - 1


def _positions(entries: dict[str, Any], key: str) -> Magnets:
    try:
        return read_start(_value(entries, key, list))
    except ValueError:
        raise ValueError(f"{key} should be rows of numbers, such as [[0, 1], [2.5, 3]].") from None


def _position(entries: dict[str, Any], key: str) -> tuple[float, ...]:
    try:
        return tuple(read_start([_value(entries, key, list)])[0])
    except ValueError:
        raise ValueError(f"{key} should be a position, such as [2.5, 3].") from None
