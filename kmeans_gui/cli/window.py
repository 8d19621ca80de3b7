"""`kmeans-gui [FILE]`: open the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from kmeans_gui.cli.run_options import add_run_options, plan_from
from kmeans_gui.progress import Progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="a table, picture, lesson or saved work; - is standard input (default: a sample)",
    )
    add_run_options(parser)


def execute(args: Namespace, progress: Progress) -> None:
    from kmeans_gui.ui.launch import run_program

    if args.file not in (None, "-") and not Path(args.file).exists():
        raise ValueError(f"{args.file} is neither a file nor a command. See kmeans-gui --help.")
    run_program(lambda: plan_from(args, progress).read_by_spark())
