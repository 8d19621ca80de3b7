"""Follows each magnet through edits by hand, so that it keeps its colour and name.

Magnets are always numbered from 1 to k, so removing one renumbers those after it. A recipe's own
keys are numbered as at the end of its run.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from kmeans_gui.document.colours import cluster_colour
from kmeans_gui.document.legend import Key, Legend
from kmeans_gui.document.moment import END, Moment

if TYPE_CHECKING:
    from kmeans_gui.document.plan import Edit, Recipe


class _Identity(NamedTuple):
    colour: int  # a removed magnet's is used again
    added_by: int | None = None  # which edit, unless it is of the start


def legend_at(recipe: Recipe, first_k: int, moment: Moment, shown: int) -> Legend:
    """The keys of the `shown` magnets of one step."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, shown)
    chosen = {key.number: key for key in _renumbered(recipe.keys, finally_, now)}
    return tuple(chosen.get(key.number, key) for key in _usual(now))


def chosen_at(recipe: Recipe, first_k: int, moment: Moment, shown: int) -> Legend:
    """Just the user's own among them."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, shown)
    return _renumbered(recipe.keys, finally_, now)


def keys_from(legend: Legend, recipe: Recipe, first_k: int, moment: Moment) -> Legend:
    """The recipe's keys, once the user has changed those of one step to these."""
    now, finally_ = _now_and_finally(recipe, first_k, moment, len(legend))
    chosen = tuple(key for key, usual in zip(legend, _usual(now), strict=True) if key != usual)
    present = set(now)
    shown = {number for number, each in enumerate(finally_, 1) if each in present}
    others = (key for key in recipe.keys if key.number not in shown)
    return tuple(sorted([*_renumbered(chosen, now, finally_), *others], key=lambda key: key.number))


def last_k(recipe: Recipe, first_k: int) -> int:
    return len(_identities(first_k, [edit for _, edit in _in_force(recipe.edits)]))


def _usual(magnets: list[_Identity]) -> Legend:
    return tuple(Key(number, cluster_colour(each.colour)) for number, each in enumerate(magnets, 1))


def _now_and_finally(
    recipe: Recipe, first_k: int, moment: Moment, shown: int
) -> tuple[list[_Identity], list[_Identity]]:
    edits = _in_force(recipe.edits)
    finally_ = _identities(first_k, [edit for _, edit in edits])
    now = _identities(first_k, [edit for after, edit in edits if after < moment])
    if len(now) != shown:  # the start is being placed, or a lesson edits the run "at its end"
        is_final = len(finally_) == shown and moment.kind != "place"
        now = finally_ if is_final else _identities(shown, [])
    return now, finally_


def _renumbered(keys: Legend, old: list[_Identity], new: list[_Identity]) -> Legend:
    """For magnets in another order. The keys of any that are not among them are dropped."""
    places = {each: number for number, each in enumerate(new, 1)}
    numbers = {number: places[each] for number, each in enumerate(old, 1) if each in places}
    return tuple(replace(key, number=numbers[key.number]) for key in keys if key.number in numbers)


def _in_force(edits: tuple[Edit, ...]) -> list[tuple[Moment, Edit]]:
    """Each with the step that it follows. An edit made further back replaces those since."""
    kept: list[tuple[Moment, Edit]] = []
    for edit in edits:
        after = edit.after or (kept[-1][0] if kept else END)
        if edit.after:
            kept = [each for each in kept if each[0] < after or after == END]
            if kept and kept[-1][1].action != "refine" and after == _outcome_of(kept[-1][0]):
                after = kept[-1][0]  # edits in a row are one step
        kept.append((after, edit))
    return kept


def _outcome_of(edited: Moment) -> Moment:
    return Moment.of("assign", edited.iteration + (edited.kind == "assign"))


def _identities(first_k: int, edits: list[Edit]) -> list[_Identity]:
    magnets = [_Identity(colour) for colour in range(first_k)]
    for index, edit in enumerate(edits):
        if edit.action == "add":
            taken = {each.colour for each in magnets}
            magnets.append(_Identity(next(each for each in count() if each not in taken), index))
        elif edit.action == "remove":
            del magnets[edit.magnet : edit.magnet + 1]
    return magnets
