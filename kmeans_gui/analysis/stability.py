"""How well each cluster holds together when the rows are drawn again (Hennig 2007)."""

from dataclasses import dataclass, replace

import numpy as np

from kmeans_gui.analysis.clustering import Clustering
from kmeans_gui.analysis.runner import Runner, reporting
from kmeans_gui.analysis.scores import cross_table
from kmeans_gui.analysis.silhouette import measured_rows
from kmeans_gui.progress import Progress

RESAMPLES = 20
STABLE, DISSOLVED = 0.8, 0.6


@dataclass(frozen=True)
class Stability:
    overlaps: tuple[float | None, ...]
    """Each cluster's mean Jaccard overlap with its best match; None if it has no point to judge."""
    note: str

    @property
    def mean(self) -> float:
        return float(np.mean([overlap for overlap in self.overlaps if overlap is not None]))

    @property
    def grades(self) -> tuple[str, ...]:
        return tuple(map(_grade, self.overlaps))

    @property
    def texts(self) -> list[str]:
        return [
            grade if overlap is None else f"{grade} · {overlap:.0%}"
            for overlap, grade in zip(self.overlaps, self.grades, strict=True)
        ]

    @property
    def summary(self) -> str:
        stable, k = self.grades.count("stable"), len(self.overlaps)
        if stable == k:
            return "Every cluster comes back reliably in resamples."
        verb = "come" if stable > 1 else "comes"
        return f"{stable or 'None'} of the {k:,} clusters {verb} back reliably in resamples."


def stability(clustering: Clustering, progress: Progress) -> Stability:
    """Each resample gets a refined run from a start of its own, so that luck plays little part."""
    points, k = clustering.dataset.points, clustering.k
    rows = measured_rows(*points.shape)
    labels, judged = clustering.labels[rows], Runner(points[rows])
    sizes, totals = np.bincount(labels, minlength=k), np.zeros(k)
    random = np.random.default_rng(0)
    for seed in range(RESAMPLES):
        report = reporting(progress, "Clustering resamples", seed / RESAMPLES)
        settings = replace(clustering.settings, init="k-means++", k=k, seed=seed, refine=True)
        runner = Runner(points[random.integers(len(points), size=len(rows))])
        settings = replace(settings, k=runner.points(settings, report).distinct(at_most=k))
        magnets = runner.run(settings, report).magnets
        again = judged.labels(settings, magnets, report)
        shared = cross_table(labels, again, (k, k))
        either = sizes[:, None] + shared.sum(axis=0) - shared
        totals += (shared / either.clip(1)).max(axis=1)
    overlaps = zip((totals / RESAMPLES).tolist(), sizes, strict=True)
    each = f" of {len(rows):,} points each" * (len(rows) < len(points))
    note = f"Each cluster's overlap with its best match in {RESAMPLES} resamples{each}."
    return Stability(tuple(overlap if size else None for overlap, size in overlaps), note)


def _grade(overlap: float | None) -> str:
    if overlap is None:
        return "too few"
    return "stable" if overlap >= STABLE else "shaky" if overlap >= DISSOLVED else "dissolves"
