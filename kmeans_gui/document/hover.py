"""What lies under the pointer: a point's row, and its distance to each of the nearest magnets."""

from dataclasses import dataclass

import numpy as np

from engine.metrics import unit
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.table import Floats
from kmeans_gui.data.texts import name_column
from kmeans_gui.data.wording import counted, quoted
from kmeans_gui.document.distances import distances
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.scene import Measure

NEAR_MAGNETS = 3
MOST_CELLS = 7
LONGEST_CELL = 28
BLOCK = 1 << 16


@dataclass(frozen=True)
class Hover:
    at: XY
    title: str
    cells: list[tuple[str, str]]  # name and value
    measures: list[Measure]  # nearest first


def point_near(xy: Floats, at: XY, radius: float) -> int | None:
    def near(start: int) -> np.ndarray:
        block = xy[start : start + BLOCK]
        strip = np.flatnonzero(np.abs(block[:, 0] - at[0]) <= radius)
        return np.asarray(start + strip[np.abs(block[strip, 1] - at[1]) <= radius])

    close = np.concatenate([near(start) for start in range(0, len(xy) or 1, BLOCK)])
    gaps = np.hypot(*(xy[close] - at).T)
    return int(close[gaps.argmin()]) if len(close) and gaps.min() <= radius else None


def hover(dataset: Dataset, run: RunFrame, at: XY, radius: float) -> Hover | None:
    scene = run.scene
    if (point := point_near(scene.projection.xy, at, radius)) is None:
        return None
    x, y = scene.projection.xy[point].tolist()
    measures = []
    if run.entry:
        values = dataset.points[point].tolist()
        position = unit(values) if scene.metric.on_sphere else values
        lengths = distances(scene.metric, position, np.asarray(run.entry.step.centroids))
        for magnet in np.argsort(lengths, kind="stable")[:NEAR_MAGNETS].tolist():
            path = scene.path((x, y), tuple(scene.magnets[magnet]))
            measures.append(Measure(path, magnet, readable(lengths[magnet])))
    row, names = int(dataset.kept[point]), name_column(dataset.table)
    title = f"Row {dataset.table.row_numbers(dataset.kept[point]):,}"
    if names and (name := shortened(names.cells([row])[0])):
        title = f"{name} · {title.lower()}"
    return Hover((x, y), title, _cells(dataset, run, row, names.name if names else None), measures)


def _cells(dataset: Dataset, run: RunFrame, row: int, skipped: str | None) -> list[tuple[str, str]]:
    """The columns on show come first. A bare pair of coordinates is on the axes already."""
    columns, scene = dataset.table.columns, run.scene
    if len(columns) <= 2 and scene.projection.is_faithful:
        return []
    on_show = {each.title for each in (*scene.projection.axes, scene.colour_key) if each}
    others = [each for each in columns if each.name != skipped]
    others.sort(key=lambda each: each.name not in on_show)
    cells = []
    for each in others[:MOST_CELLS]:
        cell = each.cells([row])[0]
        is_long = each.values is not None and len(cell) > 10 and np.isfinite(each.values[row])
        text = readable(each.values[row], 5) if is_long and each.values is not None else cell
        cells.append((shortened(each.name), shortened(text)))
    if rest := len(others) - len(cells):
        cells.append((f"and {counted(rest, 'more column')}", ""))
    return cells


def shortened(text: str) -> str:
    line = quoted(text)[1:-1]
    return line if len(line) <= LONGEST_CELL else f"{line[: LONGEST_CELL - 1]}…"
