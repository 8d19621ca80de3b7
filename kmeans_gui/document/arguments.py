"""The plan that the arguments of `kmeans_gui.show` ask for."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from engine import KMeans
from engine.magnets import Magnets
from kmeans_gui.data.options import SCALES, Preparation
from kmeans_gui.document.plan import Plan, Recipe
from kmeans_gui.document.sources import FileSource, Source, TableSource


def plan_for(data: Any, columns: Any = None, scale: str = "auto", **given: Any) -> Plan:
    if scale not in SCALES:
        raise ValueError(f"scale is {scale!r}. Choose one of: {', '.join(SCALES)}.")
    if columns is not None and not (isinstance(columns, str) and columns == "all"):
        columns = (columns,) if isinstance(columns, str) else tuple(map(str, columns))
    opening = Plan.opening()
    usual = vars(opening.recipe.settings) if data is None else {"seed": 0}
    recipe = Recipe(KMeans(**(usual | given)).settings())
    if isinstance(start := recipe.settings.init, Magnets):
        recipe = Recipe(replace(recipe.settings, init="k-means++"), start)

    source: Source
    if data is None:
        source = opening.source
    elif not isinstance(data, str | PathLike):
        source = TableSource.of(data)
    elif Path(data).exists():
        source = FileSource(Path(data))
    else:
        raise ValueError(f"There is no file {data}.")
    return Plan(source, Preparation(columns, scale), (recipe,))
