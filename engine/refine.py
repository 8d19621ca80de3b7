"""Escapes a local minimum, in steps that can be watched.

The search makes hundreds of moves and undoes most. What is played is a short way to its result:
a few jumps, and then Lloyd's algorithm as usual.
"""

import math
from collections.abc import Iterator
from random import Random

from engine import lloyd
from engine.backends.protocol import Assignment, Points
from engine.magnets import Magnets, Point
from engine.search import CLOSELY, Search, Slow, cost_of, ranked
from engine.settings import Settings
from engine.step import Step

Jump = tuple[int, Point]


def refine(
    points: Points, assignment: Assignment, last: Step[Magnets], settings: Settings
) -> Iterator[Step[Magnets] | None]:
    """The steps from a stopped run's last one to a lower cost, if one is found.

    None comes between trial iterations, so that the caller can cancel. At the end `assignment`
    describes the final magnets.
    """
    steps: list[Step[Magnets]] = []
    if len(last.centroids) > 1 and cost_of(last) > 0:
        # Apart from the start's random numbers, and the same whenever refining is asked for.
        goal = yield from Search(points, last, Random(f"refine {settings.seed}")).run()
        if goal is not last:
            steps = yield from _short_way(points, last, goal, max(1, settings.max_iterations))
    assignment.assign((steps[-1] if steps else last).centroids)
    yield from steps


def _short_way(
    points: Points, last: Step[Magnets], goal: Step[Magnets], moves: int
) -> Slow[list[Step[Magnets]]]:
    """Rehearse with ever more of the jumps, until the others can be left to glide."""
    jumps, count = yield from _jumps(last.centroids, goal.centroids)
    best = [last]
    while True:
        steps = yield from _rehearse(points, last, jumps[:count], moves)
        if cost_of(steps[-1]) < cost_of(best[-1]) * (1 - CLOSELY / 2):
            best = steps
        if cost_of(best[-1]) <= cost_of(goal) * (1 + CLOSELY / 4) or count >= len(jumps):
            return [] if best[-1] is last else best
        count *= 2


def _jumps(old: Magnets, new: Magnets) -> Slow[tuple[list[Jump], int]]:
    """Pair each magnet with a new place, longest jump first; and how many leave their area.

    Round after round, each free place goes to the nearest of the magnets that want it most.
    """
    magnets, places = dict(enumerate(old)), list(new)
    gaps = {}
    for index, magnet in magnets.items():
        gaps[index] = [math.dist(magnet, place) for place in places]
        yield None
    free = list(range(len(places)))
    rounds: list[list[Jump]] = []
    while gaps:
        nearest = {index: min(free, key=row.__getitem__) for index, row in gaps.items()}
        takers: dict[int, int] = {}
        for index, place in nearest.items():
            if place not in takers or gaps[index][place] < gaps[takers[place]][place]:
                takers[place] = index
        rounds.append([(index, places[place]) for place, index in takers.items()])
        for place, index in takers.items():
            free.remove(place)
            del gaps[index]
        yield None
    jumps = [(index, place) for pairs in rounds for index, place in pairs if place != old[index]]
    order = ranked([-math.dist(magnets[index], place) for index, place in jumps])
    return [jumps[each] for each in order], max(1, len(old) - len(rounds[0]))


def _rehearse(
    points: Points, last: Step[Magnets], jumps: list[Jump], moves: int
) -> Slow[list[Step[Magnets]]]:
    assignment = points.assignment()
    magnets, iteration = last.centroids, last.iteration + 1
    tally = assignment.assign(magnets)
    steps = []
    for index, place in jumps:
        magnets = magnets.moved(index, place)
        tally = assignment.assign(magnets)
        steps.append(lloyd.tallied("jump", iteration, magnets, tally, magnet=index))
        yield None
    limit = last.iteration + moves
    for step in lloyd.resume(points, assignment, magnets, tally, limit, iteration):
        steps.append(step)
        yield None
    return steps
