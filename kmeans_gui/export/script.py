"""A Python script that reproduces a run, from its data to its last step."""

from dataclasses import asdict

from engine.magnets import Magnets
from engine.settings import Settings
from kmeans_gui.data.dataset import Dataset
from kmeans_gui.data.options import ReadOptions
from kmeans_gui.document.plan import Recipe
from kmeans_gui.document.sources import FileSource, PastedSource, SampleSource, SavedSource, Source
from kmeans_gui.document.timeline import Entry

MOST_NUMBERS = 250_000  # written out in the script itself
MOST_CHARACTERS = 5_000_000
TOO_MUCH = "This data is too large to write into a script. Save the work, open it, and copy again."

SCRIPT = """\
from engine import KMeans
from kmeans_gui.data.dataset import Preparation, prepare
{imports}

table = {table}
dataset = prepare(table, Preparation(columns={columns!r}, scale={scale!r}{fill}))
{start}
model = KMeans({settings})
model.fit(dataset.points)

labels = model.labels  # from 0, for the table's rows dataset.kept
centroids = dataset.to_file_units(model.centroids)
print("cost:", model.cost)
print(centroids)
"""


def script_for(
    source: Source, dataset: Dataset, recipe: Recipe, settings: Settings, entries: list[Entry]
) -> str:
    """`settings` are the recipe's as the engine took them, and `entries` all the run's steps."""
    given = {name: repr(value) for name, value in vars(settings).items()}
    given["refine"] = repr(recipe.ends_refined)
    start, why = settings.init, "The given start"
    for entry in entries:
        if entry.edit:
            start, why = entry.step.centroids, "The magnets after the last edit by hand"
    lines = ""
    if isinstance(start, Magnets):
        scaled = "" if dataset.scale == "none" else ", scaled as the points are"
        lines = f"\n# {why}{scaled}.\nstart = {_rows(start.tolist())}\n"
        given["init"] = "start"
        del given["k"]
    usual = {name: repr(value) for name, value in vars(Settings()).items()} | {"k": "", "seed": ""}
    imports, table = _reading(source, dataset)
    return SCRIPT.format(
        imports=imports,
        table=table,
        columns=dataset.columns,
        scale=dataset.scale,
        fill=", fill=True" * dataset.preparation.fill,
        start=lines,
        settings=", ".join(f"{name}={text}" for name, text in given.items() if text != usual[name]),
    )


def _reading(source: Source, dataset: Dataset) -> tuple[str, str]:
    """An import, and an expression for the table."""
    if isinstance(source, FileSource):
        return _reader("read_table", str(source.path.absolute()), source.options)
    if isinstance(source, PastedSource) and len(source.text) <= MOST_CHARACTERS:
        return _reader("read_pasted", source.text, source.options)
    if isinstance(source, SampleSource):
        sizes = f"size={source.size}, noise={source.noise}, seed={source.seed}"
        return (
            "from kmeans_gui.data.samples import SAMPLES",
            f"SAMPLES[{source.name!r}].table({sizes})",
        )
    if isinstance(source, SavedSource) and source.path:
        return (
            "from kmeans_gui.document.saved.file import read_saved",
            f"read_saved({str(source.path)!r}).source.table",
        )
    if dataset.table.rows * len(dataset.columns) > MOST_NUMBERS:
        raise ValueError(TOO_MUCH)
    values = dataset.table.numbers
    rows = zip(*(values[name].tolist() for name in dataset.columns), strict=True)
    numbers = _rows([list(row) for row in rows]).replace("nan", "None")
    return (
        "from kmeans_gui.data.table import Table",
        f"Table.of_numbers({source.title!r}, {numbers}, {dataset.columns!r})",
    )


def _reader(function: str, argument: str, options: ReadOptions) -> tuple[str, str]:
    imports = f"from kmeans_gui.data.read import {function}"
    chosen = [f"{name}={value!r}" for name, value in asdict(options).items() if value is not None]
    if not chosen:
        return imports, f"{function}({argument!r})"
    return (
        f"from kmeans_gui.data.options import ReadOptions\n{imports}",
        f"{function}({argument!r}, ReadOptions({', '.join(chosen)}))",
    )


def _rows(rows: list[list[float]]) -> str:
    return "".join(["[\n", *(f"    {row!r},\n" for row in rows), "]"])
