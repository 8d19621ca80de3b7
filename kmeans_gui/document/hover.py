"""What lies under the pointer: a point, and its distance to each of the nearest magnets."""

from dataclasses import dataclass

import numpy as np

from engine.metrics import unit
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.document.distances import distances
from kmeans_gui.document.frame import RunFrame
from kmeans_gui.document.geometry import XY
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.scene import Measure

NEAR_MAGNETS = 3
BLOCK = 1 << 17


@dataclass(frozen=True)
class Hover:
    at: XY
    title: str
    measures: list[Measure]  # nearest first


def hover(dataset: Dataset, run: RunFrame, at: XY, radius: float) -> Hover | None:
    scene = run.scene
    xy = scene.projection.xy
    near = np.concatenate(
        [
            start + np.flatnonzero(np.abs(xy[start : start + BLOCK, 0] - at[0]) <= radius)
            for start in range(0, len(xy) or 1, BLOCK)
        ]
    )
    gaps = np.hypot(*(xy[near] - at).T)
    if not len(near) or gaps.min() > radius:
        return None
    row = int(near[gaps.argmin()])
    place = float(xy[row, 0]), float(xy[row, 1])
    measures = []
    if run.entry:
        point = dataset.points[row].tolist()
        position = unit(point) if scene.metric.on_sphere else point
        lengths = distances(scene.metric, position, np.asarray(run.entry.step.centroids))
        for magnet in np.argsort(lengths, kind="stable")[:NEAR_MAGNETS].tolist():
            path = scene.path(place, tuple(scene.magnets[magnet]))
            measures.append(Measure(path, magnet, readable(lengths[magnet])))
    return Hover(place, f"Row {dataset.kept[row] + 1:,}", measures)
