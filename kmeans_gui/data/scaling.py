"""Putting columns on a common scale, and deciding whether they need it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.options import SCALES
from kmeans_gui.data.table import Floats
from kmeans_gui.data.wording import quoted

TOLERATED_RATIO = 5
LARGEST_UNSCALED = 1e140  # Beyond this, sums of squared distances overflow.
ROUNDING = 1e-15
SLICE = 1 << 15  # Values worked on at once: few enough to stay in the processor's cache.

DONE = {
    "none": "Columns are not scaled",
    "standard": "Columns are standardised to mean 0 and deviation 1",
    "range": "Columns are scaled to run from 0 to 1",
}


def is_constant(low: float, high: float) -> bool:
    """Even but for rounding, as a sum of shares is. Scaling would give that noise full weight."""
    return not high - low > ROUNDING * max(-low, high)


@dataclass(frozen=True)
class Spread:
    low: float
    high: float
    mean: float
    deviation: float

    @staticmethod
    def of(values: Floats) -> "Spread":
        """Exact for a constant column, and safe from overflow and underflow."""
        low, high = float(values.min()), float(values.max())
        if is_constant(low, high):
            return Spread(low, low, low, 0.0)
        unit = 2.0 ** (int(np.frexp(max(-low, high))[1]) - 1)
        slices = [values[start : start + SLICE] for start in range(0, len(values), SLICE)]
        mean = sum(float((part / unit).sum()) for part in slices) / len(values)
        squares = sum(float(np.square(part / unit - mean).sum()) for part in slices)
        return Spread(low, high, mean * unit, (squares / len(values)) ** 0.5 * unit)


@dataclass(frozen=True, eq=False)
class Scaling:
    """A scaled value is (value - origin) / unit, column by column."""

    name: str
    reason: str
    origin: Floats
    unit: Floats


def choose_scaling(asked: str, names: Sequence[str], spreads: Sequence[Spread]) -> Scaling:
    if asked not in SCALES:
        raise DataError(f"There is no scaling {quoted(asked)}. Choose from {', '.join(SCALES)}.")
    name, why = _automatic(names, spreads) if asked == "auto" else (asked, ", as chosen")
    for column, spread in zip(names, spreads, strict=True):
        size = max(-spread.low, spread.high)
        if (name == "none" and size > LARGEST_UNSCALED) or spread.high - spread.low == np.inf:
            raise DataError(
                f"Column {quoted(column)} holds {size:.3g}, too large to measure distances with. "
                "Choose standard scaling, or leave the column out."
            )
    if name == "standard":
        pairs = [(spread.mean, spread.deviation or 1.0) for spread in spreads]
    elif name == "range":
        pairs = [(spread.low, spread.high - spread.low or 1.0) for spread in spreads]
    else:
        pairs = [(0.0, 1.0)] * len(spreads)
    origin, unit = np.array(pairs).T.copy()
    return Scaling(name, f"{DONE[name]}{why}.", origin, unit)


def _automatic(names: Sequence[str], spreads: Sequence[Spread]) -> tuple[str, str]:
    # A constant column adds nothing to any distance, so it has no say.
    varying = sorted(
        (spread.deviation, name)
        for name, spread in zip(names, spreads, strict=True)
        if spread.deviation
    )
    if len(varying) < 2:
        return "none", ", since no column can outweigh another"
    widest, widest_name = varying[-1]
    middle, middle_name = varying[(len(varying) - 1) // 2]
    if widest <= TOLERATED_RATIO * middle:
        return "none", ", since their spreads are alike"
    ratio = widest / middle
    times = f"{ratio:,.0f}" if 100 <= ratio < 1e9 else f"{ratio:.3g}"
    return "standard", (
        f", since {quoted(widest_name)} spreads {times} times as widely as "
        f"{quoted(middle_name)} and would outweigh it"
    )
