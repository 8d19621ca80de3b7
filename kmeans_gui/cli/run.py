"""`kmeans-gui run`: cluster a file and print the result."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from kmeans_gui.cli.outputs import (
    add_output_options,
    check_outputs,
    check_room,
    outputs_of,
    write_outputs,
)
from kmeans_gui.cli.run_options import add_run_options, plan_from
from kmeans_gui.cli.spark_run import check_spark_outputs, run_on_spark
from kmeans_gui.data.wording import counted, quoted
from kmeans_gui.document.numbers import aligned, percent, readable
from kmeans_gui.document.saved import is_saved_file
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from engine.settings import Settings
    from kmeans_gui.data.dataset import Dataset
    from kmeans_gui.document.timeline import Entry

MOST_COLUMNS_SHOWN = 8
STOPS = {
    "converged": "Converged after",
    "limit": "Stopped at the limit of",
    "cycle": "Stopped in a cycle after",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a table, picture or saved work; - is standard input"
    )
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_output_options(parser)
    add_run_options(parser)


def execute(args: Namespace, progress: Progress) -> None:
    from kmeans_gui.data.spark.sample import SampledDataset
    from kmeans_gui.document.chart import cost_title
    from kmeans_gui.document.saved.gathering import finished
    from kmeans_gui.document.workshop import Workshop

    if args.backend == "spark" and args.file != "-" and not is_saved_file(args.file):
        check_spark_outputs(args)
    check_outputs(args)
    plan, workshop = plan_from(args, progress).read_by_spark(), Workshop()
    dataset = workshop.dataset(plan.source, plan.preparation, progress)
    recipe = plan.recipe
    settings = recipe.settings if recipe.has_no_magnets else workshop.settings(dataset, recipe)
    if args.init is not None and args.k not in (None, settings.k):
        raise ValueError(f"-k is {args.k}, but {args.init} has {settings.k} rows. Leave -k out.")
    check_room(args, dataset, settings.k)
    if isinstance(dataset, SampledDataset):
        entries = run_on_spark(args, plan, dataset, workshop, progress)
    else:
        entries, recording = finished(recipe, dataset, workshop, progress)
        if outputs_of(args):
            write_outputs(args, plan, workshop, recording(), progress)
    result = _result(dataset, settings, entries)
    progress("", None)
    for note in dataset.notes:
        print(note, file=sys.stderr)
    if args.json:
        print(json.dumps(result, indent=2))
        return
    method = plan.recipe.title + (f" · seed {settings.seed}" if plan.recipe.start is None else "")
    lines = [*_summary(dataset.table.name, method, cost_title(settings), result), ""]
    # Plain signs, so that the numbers can be pasted anywhere.
    print("\n".join(lines + _clusters(result)).replace("−", "-").replace(" · ", ", "))


def _result(dataset: Dataset, settings: Settings, entries: list[Entry]) -> dict[str, Any]:
    from kmeans_gui.data.spark.sample import point_count, row_count
    from kmeans_gui.document.timeline import costs_of

    last = entries[-1].step
    return {
        "rows": row_count(dataset.table),
        "rows_used": point_count(dataset),
        "columns": dataset.columns,
        "scale": dataset.scale,
        "k": len(last.centroids),
        "seed": settings.seed,
        "iterations": last.iteration,
        "stop": last.stop,
        "cost": last.cost,
        "costs": costs_of(entries),
        "sizes": last.sizes,
        "centroids": dataset.to_file_units(last.centroids.tolist()).tolist(),
        "notes": dataset.notes,
    }


def _summary(name: str, method: str, measure: str, result: dict[str, Any]) -> list[str]:
    first, last = result["costs"][0], result["cost"]
    rows = counted(result["rows"], "row")
    if result["rows_used"] < result["rows"]:
        rows = f"{result['rows_used']:,} of {rows}"
    drop = f", {percent(1 - last / first)} below its start" if last < first else ""
    return [
        f"{name}: {rows}, {counted(len(result['columns']), 'column')}, scaling: {result['scale']}",
        f"k = {result['k']} · {method}",
        f"{STOPS[result['stop']]} {counted(result['iterations'], 'iteration')}",
        f"{measure}: {readable(last, 6)}{drop}",
    ]


def _clusters(result: dict[str, Any]) -> list[str]:
    names = result["columns"][:MOST_COLUMNS_SHOWN]
    columns = [
        ["cluster", *map(str, range(1, result["k"] + 1))],
        ["points", *(f"{size:,}" for size in result["sizes"])],
        *(
            [quoted(name)[1:-1], *aligned([centroid[index] for centroid in result["centroids"]])]
            for index, name in enumerate(names)
        ),
    ]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    lines = ["  ".join(row) for row in zip(*padded, strict=True)]
    if hidden := len(result["columns"]) - len(names):
        lines.append(f"({counted(hidden, 'more column')}: --json gives them all)")
    return lines
