"""Draws every one of many points into a picture, in one pass over them and one over the pixels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.backends.fast.jit import lean_kernel
from engine.backends.fast.table import read_only
from engine.backends.fast.threads import in_chunks
from kmeans_gui.data.projection import Bounds
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.document.colours import Palette
from kmeans_gui.document.membership import Inks
from kmeans_gui.document.recycling import differing

Sums = NDArray[np.float32]
Picture = NDArray[np.uint8]
# A dot's radius in pixels for up to this many points in view: they shrink as they crowd.
RADII = ((1_500, 3.2), (6_000, 2.4), (20_000, 1.8), (60_000, 1.3), (150_000, 0.9))
SAMPLED = 20_000
SHARED_FROM = 1_500_000  # points
COLOUR_ONLY = np.array([1, 1, 1, 0], np.float32)
MOST_AT_ONCE = 0.12  # of the points. With more to repaint, it is quicker to start afresh
MOST_REPAINTED = 0.5  # or with more in all, so that no rounding builds up


class _Drawn(NamedTuple):
    xy: Floats
    framing: object
    inks: Inks
    colours: Sums


class Easel:
    """Keeps its last picture's sums, since a step changes the colour of few points.

    For one thread at a time.
    """

    def __init__(self) -> None:
        self._sums, self._spare = _Buffer(), _Buffer()
        self._allowance = 0
        self._last: _Drawn | None = None

    def draw(
        self,
        xy: Floats,
        inks: Inks | None,
        palette: Palette,
        view: Bounds,
        size: tuple[int, int],
        dpr: float,
    ) -> Picture:
        """Rows of premultiplied RGBA, top first. `dpr` of its pixels make one of a screen's."""
        width, height = size
        left, bottom, right, top = view
        stride = 1 + len(xy) // SAMPLED
        x, y = xy[::stride].T
        in_view = stride * np.count_nonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
        radius = next((radius for most, radius in RADII if in_view <= most), 0.5)
        stamp = _stamp(radius * dpr if in_view < 2_000_000 else 0.5)
        scales = np.array([left, top, width / (right - left), height / (bottom - top)])

        def add(xy: Floats, inks: Inks, colours: Sums) -> None:
            """Very many are shared between two threads, each with sums of its own."""

            def part(start: int, stop: int) -> Sums:
                sums = self._spare.cleared(self._sums.array.shape) if start else self._sums.array
                places, own = (np.ascontiguousarray(each[start:stop]) for each in (xy, inks))
                _add_points(read_only(places), read_only(own), colours, stamp, scales, sums)
                return sums

            for other in in_chunks(part, len(xy), max(SHARED_FROM, -(-len(xy) // 2)))[1:]:
                self._sums.array += other

        weights = palette[:, 3:] / np.float32(255)
        colours = np.ascontiguousarray(np.hstack([palette[:, :3] * weights, weights]), np.float32)
        last, self._last = self._last, None
        framing = view, size, dpr
        same_places = last is not None and last.xy is xy and last.framing == framing
        most = min(self._allowance, int(MOST_AT_ONCE * len(xy)))
        rows = _recoloured(last, inks, colours, most) if last and same_places else None
        if last and inks is not None and rows is not None:
            self._allowance -= len(rows)
            some = xy.take(rows, axis=0)
            add(some, inks[rows], colours * COLOUR_ONLY)
            add(some, last.inks[rows], last.colours * -COLOUR_ONLY)
        else:
            self._allowance = int(MOST_REPAINTED * len(xy))
            self._sums.cleared((height + len(stamp) - 1, width + len(stamp) - 1, 4))
            add(xy, np.zeros(0, np.uint16) if inks is None else inks, colours)
        if inks is not None:
            self._last = _Drawn(xy, framing, inks, colours)

        picture = np.empty((height, width, 4), np.uint8)
        lone = 0.95 if radius > 1 else 0.7 if in_view < 1_000_000 else 0.4
        crowd = max(1.5, 12 * in_view / (width * height))
        _shade(self._sums.array, len(stamp) // 2, lone, crowd, picture)
        return picture


class _Buffer:
    """Used again, since fresh pages take longer than the drawing."""

    def __init__(self) -> None:
        self.array: Sums = np.empty(0, np.float32)

    def cleared(self, shape: tuple[int, ...]) -> Sums:
        if self.array.shape == shape:
            self.array.view(np.uint8).fill(0)
        else:
            self.array = np.zeros(shape, np.float32)
        return self.array


def warm_up() -> None:
    in_chunks(max, 2, 1)  # the threads have a kernel of their own
    Easel().draw(np.zeros((1, 2)), None, np.zeros((1, 4), np.uint8), (-1, -1, 1, 1), (2, 2), 1)


def _recoloured(old: _Drawn, new: Inks | None, colours: Sums, most: int) -> Rows | None:
    """The points that look different, if they are few and each pixel keeps its weight."""
    shared = min(len(old.colours), len(colours))
    is_even = not np.ptp(np.append(old.colours[:, 3], colours[:, 3]))
    if new is None or not is_even or not np.array_equal(old.colours[:shared], colours[:shared]):
        return None
    differs = differing(old.inks, new)
    return np.flatnonzero(differs) if np.count_nonzero(differs) <= most else None


def _stamp(radius: float) -> Sums:
    """How much of each pixel a dot covers."""
    reach = np.arange(1 - np.ceil(radius + 0.5), np.ceil(radius + 0.5))
    return np.asarray((radius + 0.5 - np.hypot(reach, reach[:, None])).clip(0, 1), np.float32)


@lean_kernel
def _add_points(
    xy: Floats, inks: Inks, colours: Sums, stamp: Sums, view: Floats, sums: Sums
) -> None:
    """`sums` has a margin of half a stamp, so that no stamp needs cutting at the edge."""
    side = len(stamp)
    height, width = sums.shape[0] - side + 1, sums.shape[1] - side + 1
    for point in range(len(xy)):
        x = (xy[point, 0] - view[0]) * view[2]
        y = (xy[point, 1] - view[1]) * view[3]
        if 0 <= x < width and 0 <= y < height:
            ink = inks[point] if len(inks) else np.uint16(0)
            red, green, blue = colours[ink, 0], colours[ink, 1], colours[ink, 2]
            opacity = colours[ink, 3]
            for down in range(side):
                for across in range(side):
                    row, column = np.uint32(int(y) + down), np.uint32(int(x) + across)
                    cover = stamp[down, across]
                    sums[row, column, 0] += cover * red
                    sums[row, column, 1] += cover * green
                    sums[row, column, 2] += cover * blue
                    sums[row, column, 3] += cover * opacity


@lean_kernel
def _shade(sums: Sums, margin: int, lone: float, crowd: float, picture: Picture) -> None:
    """Each pixel takes its points' mean colour. One point has opacity `lone`; more approach 1."""
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            row, column = np.uint32(y + margin), np.uint32(x + margin)
            weight = sums[row, column, 3]
            if not weight > 0:  # most pixels are empty
                for channel in range(4):
                    picture[y, x, channel] = 0
                continue
            extra = max(weight - 1.0, 0.0)
            opacity = lone * min(weight, 1.0) + (1 - lone) * extra / (extra + crowd)
            share = opacity / weight
            for channel in range(3):
                level = sums[row, column, channel] * share
                picture[y, x, channel] = min(max(level, 0.0), 255 * opacity)
            picture[y, x, 3] = 255 * opacity
