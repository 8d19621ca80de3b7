"""Colours the points by a column instead of by cluster, and fades those that are not selected."""

from dataclasses import dataclass, field

import numpy as np

from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Column, Floats
from kmeans_gui.data.texts import text_of
from kmeans_gui.data.wording import quoted
from kmeans_gui.document import colours
from kmeans_gui.document.membership import Inks
from kmeans_gui.document.numbers import aligned
from kmeans_gui.progress import Progress

# Unlike the first clusters' colours, so that a class is not taken for a magnet's.
CLASS_COLOURS = tuple(colours.CLUSTER_COLOURS[index] for index in (9, 6, 7, 26, 8, 16, 13, 15))
MOST_CLASSES = len(CLASS_COLOURS)
RAMP_LEVELS = 48
# Samples of viridis (Smith and van der Walt, CC0), short of the ends that vanish on white or black.
RAMP = ("#482878", "#3E4A89", "#31688E", "#26828E", "#1F9E89", "#35B779", "#6DCD59", "#C2DF23")


@dataclass(frozen=True)
class ColourKey:
    """What the points' colours mean: a label for each colour, or for the two ends of a ramp."""

    title: str
    classes: tuple[tuple[str, str], ...] = ()  # label and colour
    ramp: tuple[str, ...] = ()
    ends: tuple[str, str] = ("", "")


@dataclass(frozen=True, eq=False)
class Tint:
    inks: Inks = field(repr=False)
    palette: colours.Palette
    key: ColourKey


def tint_by(dataset: Dataset, column: Column, progress: Progress) -> Tint:
    if column.values is None:
        return _by_class(dataset, column, progress)
    values = column.values[dataset.kept]
    known = values[~np.isnan(values)]
    if len(np.unique(known[:10_000])) <= MOST_CLASSES and len(np.unique(known)) <= MOST_CLASSES:
        return _by_number(column.name, values, np.unique(known))
    return _by_amount(column.name, values, known)


def _by_amount(name: str, values: Floats, known: Floats) -> Tint:
    """The ramp spans the middle 98%, so that a few extremes do not leave the rest one colour."""
    least, low, high, most = np.quantile(known[:: 1 + len(known) // 100_000], (0, 0.01, 0.99, 1))
    low, high = (low, high) if low < high else (least, most)
    shares = ((values - low) / ((high - low) or 1)).clip(0, 1)
    inks = np.where(np.isnan(values), RAMP_LEVELS, np.rint(shares * (RAMP_LEVELS - 1)))
    stops, levels = np.linspace(0, 1, len(RAMP)), np.linspace(0, 1, RAMP_LEVELS)
    ramp = np.column_stack([np.interp(levels, stops, each) for each in colours.palette([*RAMP]).T])
    palette = np.vstack([ramp.astype(np.uint8), colours.palette([colours.UNASSIGNED])])
    first, last = aligned([low, high])
    ends = "≤ " * bool(known.min() < low) + first, "≥ " * bool(known.max() > high) + last
    gaps = (("no value", colours.UNASSIGNED),) * (len(known) < len(values))
    return Tint(inks.astype(np.uint16), palette, ColourKey(name, gaps, RAMP, ends))


def _by_number(name: str, values: Floats, levels: Floats) -> Tint:
    labels = [f"{level:.10g}" for level in levels]
    return _classes(name, np.searchsorted(levels, values), labels, "no value")


def _by_class(dataset: Dataset, column: Column, progress: Progress) -> Tint:
    text = text_of(column, dataset.kept, progress).alias("cell")
    counts = (
        text.filter(text != "").value_counts().sort(["count", "cell"], descending=[True, False])
    )
    levels = sorted(counts["cell"].head(MOST_CLASSES))
    codes = np.full(len(text), len(levels))
    for code, level in enumerate(levels):
        codes[(text == level).to_numpy()] = code
    rest = "other" if len(counts) > len(levels) else "no value"
    return _classes(column.name, codes, [quoted(level)[1:-1] for level in levels], rest)


def _classes(name: str, codes: np.ndarray, labels: list[str], rest: str) -> Tint:
    """The code after the last label's is for the rest."""
    classes = list(zip(labels, CLASS_COLOURS, strict=False))
    classes += [(rest, colours.UNASSIGNED)] * bool((codes == len(labels)).any())
    palette = colours.palette([colour for _, colour in classes] or [colours.UNASSIGNED])
    return Tint(codes.astype(np.uint16), palette, ColourKey(name, tuple(classes)))
