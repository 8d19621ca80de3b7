"""Each magnet's region as an exact polygon, which stays crisp at any zoom and needs no compiler.

A region starts as a large box and is cut by the border with each rival, nearest first.
"""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np

from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.table import Floats
from kmeans_gui.document.geometry import GEOMETRIES, XY, Border

Polygon = list[XY]
# The box reaches this many times the data's extent: past wherever the view may go.
REACH = 200
# A rival cuts nothing past twice the region's radius. Manhattan adds a factor of root 2.
SAFE_RADII = 2 * math.sqrt(2)
AT_ONCE = 9  # rivals tried one by one, before NumPy sifts the rest


def regions(metric: str, magnets: Floats, bounds: Bounds) -> list[Polygon]:
    return _regions(metric, magnets.astype(float).tobytes(), bounds) if metric in GEOMETRIES else []


@lru_cache(maxsize=12)  # a move and the assignment after it have the same magnets
def _regions(metric: str, packed: bytes, bounds: Bounds) -> list[Polygon]:
    magnets = np.frombuffer(packed).reshape(-1, 2)
    left, bottom, right, top = bounds
    margin = REACH * max(right - left, top - bottom)
    left, bottom, right, top = left - margin, bottom - margin, right + margin, top + margin
    box = [(left, bottom), (right, bottom), (right, top), (left, top)]
    places = [(x, y) for x, y in magnets.tolist()]
    geometry = GEOMETRIES[metric]

    def region(index: int) -> Polygon:
        own, polygon, reach = places[index], box, math.inf
        gaps = np.hypot(*(magnets - own).T)
        rivals = np.argsort(gaps)
        while len(rivals):
            for rival in rivals[:AT_ONCE].tolist():
                if gaps[rival] > reach:
                    return polygon
                if places[rival] != own:
                    polygon = _cut(polygon, geometry.border(own, places[rival], index < rival))
                    reach = SAFE_RADII * max((math.dist(own, each) for each in polygon), default=0)
                elif rival < index:
                    return []
            rivals = rivals[AT_ONCE:]
            rivals = rivals[gaps[rivals] <= reach]
            if len(rivals) > AT_ONCE and polygon:
                rivals = rivals[geometry.could_cut(np.array(polygon) - own, magnets[rivals] - own)]
        return polygon

    return [region(index) for index in range(len(places))]


def _cut(polygon: Polygon, border: Border) -> Polygon:
    """Sutherland and Hodgman's clipping, following the border round its corners."""
    ring = _split_at_corners(polygon, border)
    depths = [border.beyond(vertex) for vertex in ring]
    if all(depth <= 0 for depth in depths):
        return polygon
    # Begin inside, so that each way out comes before its way back in.
    first = depths.index(min(depths))
    walk = list(zip(ring, depths, strict=True))
    kept: Polygon = []
    for (here, depth), (there, next_depth) in pairwise(walk[first:] + walk[: first + 1]):
        if depth <= 0:
            kept.append(here)
        if (depth <= 0) != (next_depth <= 0):
            crossing = _between(here, there, depth / (depth - next_depth))
            if depth > 0:
                kept += [corner for _, corner in _corners_passed(kept[-1], crossing, border)]
            kept.append(crossing)
    return kept


def _split_at_corners(polygon: Polygon, border: Border) -> Polygon:
    if not border.corners:
        return polygon
    ring = []
    for here, there in pairwise(polygon + polygon[:1]):
        ring.append(here)
        ring += [_between(here, there, share) for share, _ in _corners_passed(here, there, border)]
    return ring


def _corners_passed(here: XY, there: XY, border: Border) -> list[tuple[float, XY]]:
    """The corners drawn level with on the way, in order, each with its share of the way."""
    start, end = border.along(here), border.along(there)
    if start == end:
        return []
    shares = [((border.along(each) - start) / (end - start), each) for each in border.corners]
    return sorted((share, corner) for share, corner in shares if 0 < share < 1)


def _between(here: XY, there: XY, share: float) -> XY:
    return here[0] + share * (there[0] - here[0]), here[1] + share * (there[1] - here[1])
