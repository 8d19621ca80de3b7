"""Follows each magnet through edits by hand, so that it keeps its colour and name.

Magnets are always numbered from 1 to k, so removing one renumbers those after it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from kmeans_gui.document.colours import cluster_colour
from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.document.moment import END, Moment

if TYPE_CHECKING:
    from kmeans_gui.document.plan import Edit, Recipe


def legend_at(recipe: Recipe, first_k: int, moment: Moment, shown: int) -> Legend:
    """The keys of the `shown` magnets of one step. The recipe's own are numbered as at the end."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, shown)
    chosen = {key.number: key for key in _renumbered(recipe.keys, finally_, now)}
    return tuple(
        chosen.get(number) or Key(number, cluster_colour(each))
        for number, each in enumerate(now, 1)
    )


def chosen_at(recipe: Recipe, first_k: int, moment: Moment, shown: int) -> Legend:
    """Just the user's own among them."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, shown)
    return _renumbered(recipe.keys, finally_, now)


def keys_from(legend: Legend, recipe: Recipe, first_k: int, moment: Moment) -> Legend:
    """The recipe's keys, once the user has changed those of one step to these."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, len(legend))
    usual = (Key(number, cluster_colour(each)) for number, each in enumerate(now, 1))
    chosen = tuple(key for key, plain in zip(legend, usual, strict=True) if key != plain)
    later = [each if each not in now else None for each in finally_]
    keys = *_renumbered(chosen, now, finally_), *_renumbered(recipe.keys, later, finally_)
    return tuple(sorted(keys, key=lambda key: key.number))


def last_k(recipe: Recipe, first_k: int) -> int:
    return len(_identities(first_k, [edit for _, edit in _in_force(recipe.edits)]))


def _now_and_finally(
    recipe: Recipe, first_k: int, moment: Moment, shown: int
) -> tuple[list[int], list[int]]:
    edits = _in_force(recipe.edits)
    finally_ = _identities(first_k, [edit for _, edit in edits])
    now = _identities(first_k, [edit for after, edit in edits if after < moment])
    if len(now) != shown:  # the start is being placed, or a lesson edits the run "at its end"
        now = finally_ if len(finally_) == shown else list(range(shown))
    return now, finally_


def _renumbered(keys: Legend, old: Sequence[int | None], new: list[int]) -> Legend:
    """For magnets in another order. The keys of any that are not among them are dropped."""
    owners = dict(enumerate(old, 1))
    numbers: dict[int | None, int] = {each: at for at, each in enumerate(new, 1)}
    kept = (key for key in keys if owners.get(key.number) in numbers)
    return tuple(replace(key, number=numbers[owners[key.number]]) for key in kept)


def _in_force(edits: tuple[Edit, ...]) -> list[tuple[Moment, Edit]]:
    """Each with the step that it follows. An edit made further back replaces those since."""
    kept: list[tuple[Moment, Edit]] = []
    for edit in edits:
        if edit.after:
            kept = [each for each in kept if each[0] < edit.after or edit.after == END]
        kept.append((edit.after or (kept[-1][0] if kept else END), edit))
    return kept


def _identities(first_k: int, edits: list[Edit]) -> list[int]:
    magnets = list(range(first_k))
    for edit in edits:
        if edit.action == "add":
            magnets.append(next(each for each in count() if each not in magnets))
        elif edit.action == "remove":
            del magnets[edit.magnet : edit.magnet + 1]
    return magnets
