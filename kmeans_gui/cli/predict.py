"""`kmeans-gui predict`: assign new rows to the magnets of saved work."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace

from kmeans_gui.cli.outputs import TABLE_KINDS, check_paths
from kmeans_gui.cli.table_options import add_table_options, read_options
from kmeans_gui.data.wording import counted, quoted
from kmeans_gui.export.tables import check_table_path, write_table
from kmeans_gui.progress import Progress

SETTLED = ("--columns", "--scale", "--fill-gaps")  # by the saved run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("saved", metavar="SAVED", help="a .kmeans file")
    parser.add_argument("file", metavar="FILE", help="the new rows; - is standard input")
    parser.add_argument(
        "--labels",
        metavar="OUT",
        required=True,
        help=f"where to write every row with its cluster: {TABLE_KINDS}",
    )
    add_table_options(parser)
    hidden = parser.add_argument_group(conflict_handler="resolve")
    hidden.add_argument(*SETTLED, dest="settled", nargs="?", const=True, help=SUPPRESS)


def execute(args: Namespace, progress: Progress) -> None:
    from kmeans_gui.document.legend import legend_for
    from kmeans_gui.document.predicting import Predictor
    from kmeans_gui.document.saved.file import read_saved
    from kmeans_gui.document.saved.gathering import finished
    from kmeans_gui.document.workshop import Workshop
    from kmeans_gui.export.tables.contents import labelled_rows

    if args.settled is not None:
        raise ValueError(
            f"predict prepares rows as the saved run did. Leave out {', '.join(SETTLED)}."
        )
    check_paths([args.labels], [args.saved, args.file])
    check_table_path(args.labels)
    plan, workshop = read_saved(args.saved, progress), Workshop()
    dataset = workshop.dataset(plan.source, plan.preparation, progress)
    magnets = finished(plan.recipe, dataset, workshop, progress)[0][-1].step.centroids
    predictor = Predictor.of(dataset, plan.recipe.settings, magnets)
    table = predictor.read(args.file, read_options(args), progress)
    check_table_path(args.labels, table.rows, len(table.columns) + 1)
    found = predictor.predict(table, progress)
    k, keys = len(magnets), plan.recipe.keys
    write_table(labelled_rows(table, found.kept, found.labels, k, keys), args.labels, progress)
    progress("", None)

    for note in found.notes:
        print(note, file=sys.stderr)
    print(found.summary)
    for key, size in zip(legend_for(k, keys), found.sizes, strict=True):
        name = f" {quoted(key.name)}" if key.name else ""
        print(f"Cluster {key.number}{name}: {counted(size, 'row')}")
