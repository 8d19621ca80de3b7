"""Fills a bare scene with a step of a run."""

from dataclasses import replace

import numpy as np

from kmeans_gui.data.projection import Projection
from kmeans_gui.data.table import Bools, Floats
from kmeans_gui.document import colours
from kmeans_gui.document.distances import distances
from kmeans_gui.document.membership import Labeller, Membership
from kmeans_gui.document.numbers import readable
from kmeans_gui.document.recycling import per_point
from kmeans_gui.document.regions import regions
from kmeans_gui.document.scene import NO_ROWS, Measure, Scene
from kmeans_gui.document.timeline import Entry
from kmeans_gui.document.tint import Tint

MOST_RINGS = 400  # in a raster, more points than this that changed sides are darkened instead
MOST_PULLS = 800
MOST_MARKED = 30
DARKER = (0.62, 0.62, 0.62, 1)
FAINT = 34


def magnet_places(projection: Projection, entries: list[Entry], labeller: Labeller) -> Floats:
    """A view that is not linear has no place for a magnet itself, so points stand in for it."""
    magnets = entries[-1].step.centroids
    if projection.is_linear:
        return projection.place(magnets)
    moves = [index for index, entry in enumerate(entries) if entry.step.kind == "move"]
    if projection.kind == "columns" and moves and entries[moves[-1]].step.centroids == magnets:
        labels = labeller.membership(entries[: moves[-1] + 1]).labels
        known = ~np.isnan(projection.xy).any(axis=1)
        sums = [np.bincount(labels[known], side, len(magnets)) for side in projection.xy[known].T]
        with np.errstate(invalid="ignore"):
            places = np.column_stack(sums) / np.bincount(labels[known], None, len(magnets))[:, None]
    else:
        places = projection.xy[[labeller.nearest_point(magnet) for magnet in magnets]]
    return np.where(np.isnan(places), projection.bounds[:2], places)


def placing_scene(scene: Scene, entry: Entry, is_farthest: bool, odds: Floats | None) -> Scene:
    """While the magnets go down: the odds of the next draw, or the distance that won."""
    positions = np.asarray(entry.step.centroids)
    if odds is not None:
        levels = np.ceil(odds * ((colours.ODDS_LEVELS - 1) / (odds.max() or 1)))
        inks = levels.clip(max=colours.ODDS_LEVELS - 1).astype(np.uint16)
        scene = replace(scene, inks=inks, palette=colours.odds_palette())
    if is_farthest and len(positions) > 1:
        gaps = distances(scene.metric, positions[-1], positions[:-1])
        nearest = int(np.argmin(gaps))
        path = scene.path(tuple(scene.magnets[-1]), tuple(scene.magnets[nearest]))
        scene = replace(scene, measure=Measure(path, nearest, readable(gaps[nearest])))
    return scene


def clustered_scene(
    scene: Scene, entries: list[Entry], membership: Membership, layers: frozenset[str]
) -> Scene:
    projection, palette = scene.projection, colours.palette([key.colour for key in scene.legend])
    if membership.switches > MOST_RINGS and not scene.has_dots:
        inks, ringed = per_point(len(membership.labels), np.uint16), NO_ROWS
        np.multiply(membership.switched, np.uint16(len(palette)), out=inks)
        inks += membership.labels
        palette = np.vstack([palette, (palette * DARKER).astype(np.uint8)])
    else:
        inks, ringed = membership.labels, np.flatnonzero(membership.switched)
    has_regions = "regions" in layers and projection.is_faithful
    stride = -(-len(inks) // MOST_PULLS)
    return replace(
        scene,
        palette=palette,
        inks=inks,
        labels=membership.labels,
        trails=_trails(projection, entries) if "trails" in layers and projection.is_linear else [],
        regions=regions(scene.metric.name, scene.magnets, projection.bounds) if has_regions else [],
        ringed=ringed,
        pulled=np.arange(0, len(inks), stride) if "pulls" in layers else NO_ROWS,
        shapes="shapes" in layers,
    )


def tinted(scene: Scene, tint: Tint | None, selected: Bools | None) -> Scene:
    if tint:
        scene = replace(scene, inks=tint.inks, palette=tint.palette, colour_key=tint.key)
    if selected is None:
        return scene
    faint = scene.palette.copy()
    faint[:, 3] = FAINT
    inks = ~selected * np.uint16(len(faint))
    if scene.inks is not None:
        inks += scene.inks
    ringed, pulled = (rows[selected[rows]] for rows in (scene.ringed, scene.pulled))
    palette = np.vstack([scene.palette, faint])
    marked = np.flatnonzero(selected) if np.count_nonzero(selected) <= MOST_MARKED else NO_ROWS
    return replace(scene, inks=inks, palette=palette, ringed=ringed, pulled=pulled, marked=marked)


def _trails(projection: Projection, entries: list[Entry]) -> list[Floats]:
    visits: list[Floats] = []
    placings = sum(entry.step.kind == "place" for entry in entries)
    for entry in entries[placings - 1 :]:
        if entry.step.kind == "assign" and not entry.edit:
            continue
        places = projection.place(entry.step.centroids)
        if visits and len(visits[0]) != len(places):
            visits = []  # magnets are renumbered when their count changes
        visits.append(places)
    paths = np.stack(visits, axis=1)
    return [path[:-1][(path[:-1] != path[1:]).any(axis=1)] for path in paths]
