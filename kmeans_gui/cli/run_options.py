"""The flags that set up a run, for the window and the commands alike."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine import backends
from engine.backends import BACKENDS
from engine.metrics import METRICS, UPDATES
from engine.settings import Settings
from engine.starts import STARTS
from kmeans_gui.cli.table_options import add_table_options, flags_for, preparation, read_options
from kmeans_gui.document.saved import is_saved_file
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from kmeans_gui.document.plan import Plan

SETTINGS = ("k", "metric", "update", "seed", "max_iterations", "squared", "refine", "backend")


def add_run_options(parser: ArgumentParser) -> None:
    usual = Settings()
    group = parser.add_argument_group("clustering")

    def add(flag: str, text: str, **options: Any) -> None:
        default = getattr(usual, flag.strip("-").replace("-", "_"))
        group.add_argument(flag, help=f"{text} (default: {default})", **options)

    add("-k", "the number of magnets", type=int, metavar="N")
    add("--metric", "how distance is measured", choices=METRICS, type=str.lower)
    add("--update", "where a magnet moves among its points", choices=UPDATES, type=str.lower)
    add(
        "--init",
        f"the start: {', '.join(STARTS)}, or a file of positions in the data's units, which sets k",
        metavar="NAME|FILE",
    )
    add("--seed", "the seed of every random choice", type=int, metavar="N")
    add("--max-iterations", "the iteration limit", type=int, metavar="N")
    group.add_argument(
        "--plain-cost",
        dest="squared",
        action="store_const",
        const=False,
        help="sum the distances, not their squares (the default with medians)",
    )
    group.add_argument(
        "--refine", action="store_const", const=True, help="go on to escape local minima"
    )
    add("--backend", "what does the arithmetic", choices=["auto", *BACKENDS], type=str.lower)
    group.add_argument(
        "--master", metavar="URL", help="the cluster for --backend spark (default: this machine)"
    )
    add_table_options(parser)
    parser.set_defaults(scale=None)  # so that saved work keeps its own unless one is asked for


def saved_work(args: Namespace, progress: Progress) -> Plan:
    from kmeans_gui.document.saved.file import read_saved

    if flags := flags_for(read_options(args)):
        raise ValueError(f"{args.file} holds its data as it was read. Leave out {flags}.")
    return read_saved(args.file, progress)


def plan_from(args: Namespace, progress: Progress) -> Plan:
    from dataclasses import replace

    from kmeans_gui.document.plan import Plan, Recipe
    from kmeans_gui.document.sources import FileSource, TableSource

    given = {name: value for name in SETTINGS if (value := getattr(args, name)) is not None}
    if args.master is not None:
        if args.backend != "spark":
            raise ValueError(
                "--master names a Spark cluster. Add --backend spark, or leave it out."
            )
        backends.module("spark").session.prefer(args.master)
    start = None
    if args.init is not None and args.init.lower() in STARTS:
        given["init"] = args.init.lower()
    elif args.init is not None:
        start = Path(args.init)
        if not start.exists():
            raise ValueError(
                f"--init is {args.init!r}, which is neither a file nor one of: {', '.join(STARTS)}."
            )

    asked = preparation(args)
    if args.file not in (None, "-") and is_saved_file(args.file):
        preparing = {name: value for name, value in vars(asked).items() if value}
        saved = saved_work(args, progress)
        plan = saved.overridden(given, start, preparing)
        if saved.recipe.edits and not plan.recipe.edits:
            print("Left out the saved edits, which belong to other settings.", file=sys.stderr)
        return plan
    if args.file is None:
        plan = Plan.opening(**given)
    elif args.file == "-":
        from kmeans_gui.data.read import read_table

        table = read_table("-", read_options(args), progress)
        plan = Plan(TableSource(table), recipes=(Recipe(Settings(**given)),))
    else:
        source = FileSource(Path(args.file), read_options(args))
        plan = Plan(source, recipes=(Recipe(Settings(**given)),))
    plan = plan.with_recipe(replace(plan.recipe, start=start))
    return replace(plan, preparation=replace(asked, scale=asked.scale or "auto"))
