"""The plan that the arguments of `kmeans_gui.show` ask for."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from engine import KMeans
from engine.magnets import Magnets
from kmeans_gui.data.options import SCALES, Preparation
from kmeans_gui.document.plan import Plan, Recipe
from kmeans_gui.document.saved import is_saved_file
from kmeans_gui.document.sources import FileSource, Source, TableSource


def plan_for(data: Any, columns: Any = None, scale: str | None = None, **given: Any) -> Plan:
    if scale is not None and scale not in SCALES:
        raise ValueError(f"scale is {scale!r}. Choose one of: {', '.join(SCALES)}.")
    if columns is not None and not (isinstance(columns, str) and columns == "all"):
        columns = (columns,) if isinstance(columns, str) else tuple(map(str, columns))
    if isinstance(data, str | PathLike) and is_saved_file(Path(data)):
        preparing = {"columns": columns, "scale": scale}
        return _saved(Path(data), given, {key: it for key, it in preparing.items() if it})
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
    return Plan(source, Preparation(columns, scale or "auto"), (recipe,)).read_by_spark()


def _saved(path: Path, given: dict[str, Any], preparing: dict[str, Any]) -> Plan:
    from kmeans_gui.document.saved.file import read_saved

    checked = vars(KMeans(**given).settings())
    settings = {name: checked[name] for name in given}
    start = settings.pop("init") if isinstance(settings.get("init"), Magnets) else None
    return read_saved(path).overridden(settings, start, preparing)
