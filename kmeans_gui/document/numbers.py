"""Numbers as people read them."""

import math
from collections.abc import Sequence


def readable(value: float, digits: int = 3) -> str:
    """At least this many significant digits, with thousands marks and a real minus sign."""
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(value)))
    if not -5 <= magnitude < 12:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{mantissa}e{int(exponent)}".replace("-", "−")
    return fixed(value, max(0, digits - 1 - magnitude))


def fixed(value: float, decimals: int) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "−")


def aligned(values: Sequence[float]) -> list[str]:
    """A column of numbers, with enough decimals to tell them apart and the same for all."""
    largest = max(abs(value) for value in values)
    spread = max(values) - min(values)
    scale = min(spread, largest) if spread > 1e-12 * largest else largest
    if scale == 0 or largest >= 1e12 or scale < 1e-5:
        return [readable(value) for value in values]
    # One large value must not round the usual ones away.
    usual = max(sorted(map(abs, values))[len(values) // 2], scale / 100)
    decimals = max(2 - math.floor(math.log10(min(scale, usual))), 1 if largest < 1000 else 0)
    return [fixed(value, decimals) for value in values]


def tick(value: float, spacing: float, largest: float) -> str:
    """An axis label, exact to the spacing of the ticks, and in the units of the largest of them."""
    if abs(value) < spacing / 1e3:
        return "0"
    finest = math.floor(math.log10(spacing) + 1e-9)
    digits = math.floor(math.log10(abs(value)) + 1e-9) - finest + 1
    if finest < -5 or (finest >= 9 and largest >= 1e15):
        return readable(value, max(1, digits))
    for power, suffix in ((12, "T"), (9, "B"), (6, "M")):
        if finest >= power - 1 and largest >= 10**power:
            return fixed(value / 10**power, max(0, power - finest)) + suffix
    return fixed(value, max(0, -finest))


def percent(share: float) -> str:
    if 0 < abs(share) < 1e-4:
        return "less than 0.01%"
    if 0.99 < share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{readable(100 * share, 2)}%"
