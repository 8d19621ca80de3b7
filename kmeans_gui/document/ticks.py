"""Round numbers for axes."""

import math

from kmeans_gui.data.projection import Axis
from kmeans_gui.document.numbers import tick

Ticks = list[tuple[float, str]]


def round_ticks(low: float, high: float, most: float, least: float = 0) -> Ticks:
    """About `most` multiples of 1, 2 or 5 times a power of ten, and no closer than `least`."""
    rough = max((high - low) / max(most, 2), least)
    if not 1e-300 < rough < math.inf:
        return []
    power = 10.0 ** math.floor(math.log10(rough))
    spacing = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    counts = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
    largest = max(map(abs, counts), default=0) * spacing
    return [(count * spacing, tick(count * spacing, spacing, largest)) for count in counts]


def log_ticks(low: float, high: float) -> Ticks:
    span = math.log10(high / low)
    if span <= 0.8:
        return round_ticks(low, high, 5)
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    powers = range(first, last + 1, math.ceil(span / 5))
    rounds = [each * 10.0**power for power in powers for each in ((1, 2, 5) if span < 2 else (1,))]
    return [(each, tick(each, each, each)) for each in rounds if low / 1.1 <= each <= high * 1.1]


def axis_ticks(axis: Axis, low: float, high: float, length: float, is_across: bool) -> Ticks:
    """Places on an axis of this many pixels, labelled in the file's units."""
    first, last = sorted((axis.origin + low * axis.unit, axis.origin + high * axis.unit))
    ticks = round_ticks(first, last, length / 40)
    if ticks and is_across:
        longest = max(len(text) for _, text in ticks)
        ticks = round_ticks(first, last, length / max(60, 9 * longest + 12))
    return [((value - axis.origin) / axis.unit, text) for value, text in ticks]
