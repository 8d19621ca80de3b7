"""Follows each magnet through edits by hand, so that it keeps its colour and name.

Magnets are always numbered from 1 to k, so removing one renumbers those after it.
"""

from dataclasses import replace
from itertools import count

from kmeans_gui.document.colours import cluster_colour
from kmeans_gui.document.legend import Key, Legend, legend_for
from kmeans_gui.document.moment import END, Moment
from kmeans_gui.document.plan import Edit, Recipe


def legend_at(recipe: Recipe, first_k: int, moment: Moment, shown: int) -> Legend:
    """The keys of the `shown` magnets of one step. The recipe's own are numbered as at the end."""
    edits = _in_force(recipe.edits)
    finally_ = _identities(first_k, [edit for _, edit in edits])
    now = _identities(first_k, [edit for after, edit in edits if after < moment])
    if len(now) != shown:  # the start is being placed, or a lesson edits the run "at its end"
        now = finally_ if len(finally_) == shown else list(range(shown))
    keys = legend_for(len(finally_), recipe.keys)
    chosen = {each: key for each, key in zip(finally_, keys, strict=True) if key in recipe.keys}
    return tuple(
        replace(chosen[each], number=number)
        if each in chosen
        else Key(number, cluster_colour(each))
        for number, each in enumerate(now, 1)
    )


def last_k(recipe: Recipe, first_k: int) -> int:
    return len(_identities(first_k, [edit for _, edit in _in_force(recipe.edits)]))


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
