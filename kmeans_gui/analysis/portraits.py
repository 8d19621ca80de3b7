"""A cluster in words: what sets it apart, and its most typical and its oddest rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.sampling import as_clustered
from kmeans_gui.data.table import Floats, Rows
from kmeans_gui.data.texts import name_column
from kmeans_gui.data.wording import counted, listed, quoted
from kmeans_gui.document.distances import distances_to_own
from kmeans_gui.document.numbers import percent
from kmeans_gui.progress import Progress

# How far a cluster's mean is from the overall one, in the column's deviations.
NOTABLE, EXTREME = 0.4, 1.5
TRAITS, EXAMPLES = 4, 3
LEVELS = ("very high", "high", "very low", "low")
UNIT = re.compile(r"(?<=\w) \([^()]*\)$")


@dataclass(frozen=True)
class Example:
    point: int
    title: str  # the row's name, or its number
    distance: float  # from its magnet
    oddity: str = ""  # the column in which it strays most, as "high income"


@dataclass(frozen=True)
class Portrait:
    size: int
    share: float
    sentence: str
    typical: tuple[Example, ...]  # the nearest to the magnet first
    odd: tuple[Example, ...]  # the farthest first

    @property
    def extent(self) -> str:
        return f"{counted(self.size, 'point')} · {percent(self.share)}"


def portraits(
    clustering: Clustering,
    members: list[Rows],
    standing: Floats,
    deviations: Floats,
    progress: Progress,
) -> tuple[Portrait, ...]:
    """`standing` is how many `deviations` each cluster's means lie above the overall ones."""
    dataset, metric = clustering.dataset, clustering.settings.objective.metric
    magnets, names = np.asarray(clustering.magnets), name_column(dataset.table)
    columns = _spoken(dataset.columns)
    lengths, height = np.empty(len(dataset.points)), 1 + 2**19 // len(dataset.columns)
    for start in range(0, len(lengths), height):
        progress("Finding typical rows", None)
        span = slice(start, start + height)
        block, labels = dataset.points[span], clustering.labels[span]
        lengths[span] = distances_to_own(metric, block, magnets, labels)

    def example(point: int, is_odd: bool) -> Example:
        row = int(dataset.kept[point])
        name = _plain(names.cells([row])[0]) if names else ""
        oddity = ""
        if is_odd and lengths[point]:
            position = as_clustered(dataset.points[point : point + 1], metric)[0]
            strays = position - magnets[clustering.labels[point]]
            at = int(np.abs(strays * np.isfinite(deviations)).argmax())
            oddity = f"{'high' if strays[at] > 0 else 'low'} {columns[at]}"
        number = dataset.table.row_numbers(dataset.kept[point])
        return Example(point, name or f"Row {number:,}", float(lengths[point]), oddity)

    def portrait(rows: Rows, stands: Floats) -> Portrait:
        progress("Finding typical rows", None)
        if not len(rows):
            return Portrait(0, 0.0, "No point is nearest to this magnet.", (), ())
        ranked = rows[_ends_in_order(lengths[rows])]
        count = min(EXAMPLES, (len(rows) + 1) // 2)
        typical = tuple(example(point, False) for point in ranked[:count].tolist())
        odd = tuple(example(point, True) for point in ranked[count:][::-1][:EXAMPLES].tolist())
        is_all = len(rows) == len(lengths)
        words = "Holds every point." if is_all else _sentence(columns, stands)
        return Portrait(len(rows), len(rows) / len(lengths), words, typical, odd)

    return tuple(map(portrait, members, standing))


def _ends_in_order(lengths: Floats) -> Rows:
    """As a stable argsort, but without the middle, which is never shown."""
    if len(lengths) <= 2 * EXAMPLES:
        return np.argsort(lengths, kind="stable")
    low, high = np.partition(lengths, (EXAMPLES - 1, -EXAMPLES))[[EXAMPLES - 1, -EXAMPLES]]
    ends = np.flatnonzero((lengths <= low) | (lengths >= high))
    return ends[np.argsort(lengths[ends], kind="stable")]


def _sentence(columns: list[str], standing: Floats) -> str:
    strongest = np.argsort(-np.abs(standing).round(9), kind="stable")[:TRAITS].tolist()
    traits = [
        (2 * (standing[at] < 0) + (abs(standing[at]) < EXTREME), columns[at])
        for at in strongest
        if abs(standing[at]) >= NOTABLE
    ]
    if not traits:
        return "Near the average in every column."
    levels = groupby(sorted(traits, key=lambda trait: trait[0]), key=lambda trait: trait[0])
    parts = [f"{LEVELS[level]} {listed([name for _, name in alike])}" for level, alike in levels]
    words = ("; " if any(", " in part for part in parts) else ", ").join(parts)
    return f"{words[0].upper()}{words[1:]}."


def _spoken(columns: tuple[str, ...]) -> list[str]:
    """Without a unit in brackets, which "high" and "low" do not need, unless it tells two apart."""
    names = [_plain(name) for name in columns]
    bare = [UNIT.sub("", name) for name in names]
    uses = Counter(bare)
    return [short if uses[short] == 1 else name for short, name in zip(bare, names, strict=True)]


def _plain(text: str) -> str:
    return quoted(text)[1:-1]
