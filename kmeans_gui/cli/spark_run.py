"""What `kmeans-gui run` does otherwise when Spark has the rows, and this process only a sample."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from kmeans_gui.cli.outputs import outputs_of, write_outputs
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from kmeans_gui.data.spark.sample import SampledDataset
    from kmeans_gui.document.plan import Plan
    from kmeans_gui.document.timeline import Entry
    from kmeans_gui.document.workshop import Workshop


def check_spark_outputs(args: Namespace) -> None:
    from kmeans_gui.document.sources import NO_SAVING

    if args.save is not None:
        raise ValueError(f"{NO_SAVING} Leave out --save.")
    for path in map(Path, outputs_of(args)):
        if Path(args.file).resolve() in path.resolve().parents:
            raise ValueError(f"Cannot write {path}: it would join the input. Choose another place.")
    if args.labels and Path(args.labels).suffix.lower() == ".xlsx":
        raise ValueError(f"Spark cannot write {args.labels}. End it with .csv, .tsv or .parquet.")
    if args.labels and Path(args.labels).is_dir():
        raise ValueError(
            f"Cannot write {args.labels}: that folder exists, and a folder is never replaced. "
            "Remove it, or choose another name."
        )


def run_on_spark(
    args: Namespace, plan: Plan, dataset: SampledDataset, workshop: Workshop, progress: Progress
) -> list[Entry]:
    from kmeans_gui.document.loading import load_points
    from kmeans_gui.document.moment import END, Cursor
    from kmeans_gui.document.saved.recorded import Recording
    from kmeans_gui.document.timeline import Timeline

    settings = workshop.settings(dataset, plan.recipe)
    if args.figure:  # which will find the run in the workshop
        timeline = workshop.timeline(dataset, plan.recipe, progress)
    else:
        timeline = Timeline.starting(load_points(settings, dataset, progress), settings)
    entries = timeline.finish(progress)

    if args.centroids is not None or args.costs is not None:
        small = Namespace(**vars(args) | {"labels": None, "figure": []})
        write_outputs(small, plan, workshop, Recording.of(timeline, progress), progress)
    if args.labels is not None:
        from kmeans_gui.export.spark_labels import write_labels

        magnets = entries[-1].step.centroids
        write_labels(dataset, settings.objective, magnets, Path(args.labels), progress)
    if args.figure:
        from kmeans_gui.document.staging import Stager
        from kmeans_gui.export.figures.writing import write_run_figure

        for path in args.figure:
            write_run_figure(plan, Cursor(END), path, progress, Stager(workshop))
    return entries
