"""The files that `kmeans-gui run` writes. They are checked before the work and written after."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_gui.export.tables import check_table_path, write_table
from kmeans_gui.progress import Progress
from kmeans_gui.writing import check_output, is_same_file

if TYPE_CHECKING:
    from kmeans_gui.data.dataset import Dataset
    from kmeans_gui.document.plan import Plan
    from kmeans_gui.document.saved.recorded import Recording
    from kmeans_gui.document.workshop import Workshop

TABLES = {
    "labels": "every input row with its cluster",
    "centroids": "the centroids in the file's own units, fit for --init",
    "costs": "the cost at each iteration",
}
TABLE_KINDS = ".csv, .xlsx, .parquet or .tsv"


def add_output_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("files to write (the extension picks the format)")
    for name, text in TABLES.items():
        group.add_argument(f"--{name}", metavar="OUT", help=f"{text}: {TABLE_KINDS}")
    group.add_argument(
        "--figure",
        metavar="OUT",
        action="append",
        default=[],
        help="clusters beside cost: .png, .svg, .pdf, or the whole run as .gif or .mp4; repeatable",
    )
    group.add_argument("--save", metavar="OUT", help="the data and the run, as a .kmeans file")


def outputs_of(args: Namespace) -> list[str]:
    return [*_tables(args).values(), *args.figure, *[args.save] * (args.save is not None)]


def check_outputs(args: Namespace) -> None:
    """All that can be known without reading anything."""
    check_paths(outputs_of(args), [args.file, *filter(None, [args.init])])
    for path in _tables(args).values():
        check_table_path(path)
    if args.figure:
        from kmeans_gui.export.figures.writing import check_figure_path

        for path in args.figure:
            check_figure_path(path)


def check_paths(outputs: Sequence[str], inputs: Sequence[str]) -> None:
    for at, path in enumerate(outputs):
        # Standard input may be a file that the shell has opened.
        check_output(path, ["/dev/stdin" if each == "-" else each for each in inputs])
        if any(is_same_file(path, other) for other in outputs[:at]):
            raise ValueError(f"Two outputs would go to {path}. Give each a name of its own.")


def check_room(args: Namespace, dataset: Dataset, k: int) -> None:
    """All that can be known once the data is read."""
    from kmeans_gui.document.plan import MOST_MAGNETS

    if args.labels is not None:
        check_table_path(args.labels, dataset.table.rows, len(dataset.table.columns) + 1)
    if args.centroids is not None:
        check_table_path(args.centroids, k, len(dataset.columns) + 2)
    if args.figure and k > MOST_MAGNETS:
        raise ValueError(
            f"k is {k:,}, but a figure shows at most {MOST_MAGNETS:,} magnets. "
            "Choose a smaller k, or leave out --figure."
        )


def write_outputs(
    args: Namespace, plan: Plan, workshop: Workshop, run: Recording, progress: Progress
) -> None:
    from kmeans_gui.document.moment import END, Cursor
    from kmeans_gui.document.saved.file import write_saved
    from kmeans_gui.document.saved.gathering import gathered
    from kmeans_gui.document.saved.recorded import unnamed
    from kmeans_gui.document.timeline import assignments, costs_of
    from kmeans_gui.export.tables import contents

    dataset = workshop.dataset(plan.source, plan.preparation, progress)
    entries, keys = list(run.entries), plan.recipe.keys
    iterations = [entry.step.iteration for entry in assignments(entries)]
    tables = {
        "labels": lambda: contents.labelled_rows(
            dataset.table, dataset.kept, run.labels, len(run.magnets), keys
        ),
        "centroids": lambda: contents.centroids(dataset, entries[-1].step, keys),
        "costs": lambda: contents.cost_by_iteration(iterations, costs_of(entries)),
    }
    for name, path in _tables(args).items():
        write_table(tables[name](), path, progress)
    if args.save is None and not args.figure:
        return
    # With the run inside the plan, nothing is read or computed a second time.
    whole = gathered(plan, END, None, workshop, progress, {unnamed(plan.recipe): run})
    if args.save is not None:
        write_saved(whole, Path(args.save), progress)
    if args.figure:
        from kmeans_gui.document.staging import Stager
        from kmeans_gui.export.figures.writing import write_run_figure

        stager = Stager()
        for path in args.figure:
            write_run_figure(whole, Cursor(END), path, progress, stager)


def _tables(args: Namespace) -> dict[str, str]:
    return {name: path for name in TABLES if (path := getattr(args, name)) is not None}
