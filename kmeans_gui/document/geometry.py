"""What each metric looks like in the plane: the border between two magnets, and a shortest path.

A metric that is missing from the table simply has no regions.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeans_gui.data.table import Bools, Floats

XY = tuple[float, float]
SLACK = 1 - 1e-9  # so that rounding never rules out a rival


@dataclass(frozen=True)
class Border:
    """The line that parts two magnets: straight, except at its corners."""

    beyond: Callable[[XY], float]  # positive on the rival's side
    corners: tuple[XY, ...] = ()
    heading: XY = (1, 0)

    def along(self, point: XY) -> float:
        """How far along the border a point lies. `beyond` is linear from corner to corner."""
        return point[0] * self.heading[0] + point[1] * self.heading[1]


def _bisector(own: XY, rival: XY, wins_ties: bool) -> Border:
    dx, dy = rival[0] - own[0], rival[1] - own[1]
    x, y = own[0] + dx / 2, own[1] + dy / 2
    return Border(lambda point: (point[0] - x) * dx + (point[1] - y) * dy)


def _taxicab_border(own: XY, rival: XY, wins_ties: bool) -> Border:
    """A diagonal between the magnets, running on straight across their wider gap."""
    gaps = abs(rival[0] - own[0]), abs(rival[1] - own[1])
    if gaps[0] == gaps[1]:
        return _diagonal_border(own, rival, wins_ties)
    across = int(gaps[1] > gaps[0])
    along = 1 - across
    towards = math.copysign(1, rival[across] - own[across])
    middle = (own[across] + rival[across]) / 2

    def level(point: XY) -> float:
        lead = abs(point[along] - rival[along]) - abs(point[along] - own[along])
        return middle + towards * lead / 2

    ends = own, rival
    corners = tuple((end[0], level(end)) if across else (level(end), end[1]) for end in ends)
    return Border(lambda point: towards * (point[across] - level(point)), corners, (across, along))


def _diagonal_border(own: XY, rival: XY, wins_ties: bool) -> Border:
    """On an exact diagonal two whole quadrants tie, so the loser keeps only a cut corner."""
    winner, loser = (own, rival) if wins_ties else (rival, own)
    sx, sy = (math.copysign(1, loser[axis] - winner[axis]) for axis in (0, 1))
    gap = abs(loser[0] - winner[0])

    def inside_loser(point: XY) -> float:
        u, v = sx * (point[0] - winner[0]), sy * (point[1] - winner[1])
        return min(u, v, (u + v - gap) / 2)

    sign = 1 if wins_ties else -1
    corners = (winner[0], loser[1]), (loser[0], winner[1])
    return Border(lambda point: sign * inside_loser(point), corners, (sx, -sy))


def _nearer_a_corner(polygon: Floats, rivals: Floats) -> Bools:
    return np.asarray(2 * (rivals @ polygon.T).max(axis=1) >= SLACK * np.square(rivals).sum(axis=1))


def _nearer_by_taxicab(polygon: Floats, rivals: Floats) -> Bools:
    """Along an edge, a rival's lead is greatest at an end or level with the rival."""
    (x, y), (dx, dy) = polygon.T, (np.roll(polygon, -1, axis=0) - polygon).T
    across, up = rivals.T[:, :, None]
    level = (across - x) / np.where(dx, dx, np.inf), (up - y) / np.where(dy, dy, np.inf)
    shares = np.stack([*level, np.zeros_like(level[0])]).clip(0, 1)
    x, y = x + shares * dx, y + shares * dy
    is_nearer = SLACK * (np.abs(x - across) + np.abs(y - up)) <= np.abs(x) + np.abs(y)
    return np.asarray(is_nearer.any(axis=(0, 2)))


def _straight(point: XY, magnet: XY) -> list[XY]:
    return [point, magnet]


def _city_blocks(point: XY, magnet: XY) -> list[XY]:
    return [point, (magnet[0], point[1]), magnet]


def _arc(point: XY, magnet: XY) -> list[XY]:
    """Round the origin to the magnet's direction, then along it, which costs nothing."""
    start = complex(*point)
    turn = np.angle(complex(*magnet) * start.conjugate())
    arc = start * np.exp(1j * np.linspace(0, turn, 32))
    return [*zip(arc.real, arc.imag, strict=True), magnet]


@dataclass(frozen=True)
class Geometry:
    border: Callable[[XY, XY, bool], Border]
    could_cut: Callable[[Floats, Floats], Bools]
    """Which rivals may be nearer to some of a polygon than a magnet at the origin is."""
    path: Callable[[XY, XY], list[XY]]


GEOMETRIES = {
    "euclidean": Geometry(_bisector, _nearer_a_corner, _straight),
    "manhattan": Geometry(_taxicab_border, _nearer_by_taxicab, _city_blocks),
    # The magnets are equally far from the origin, so their bisectors halve the angles.
    "cosine": Geometry(_bisector, _nearer_a_corner, _arc),
}
