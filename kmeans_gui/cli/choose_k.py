"""`kmeans-gui choose-k`: score each k, and suggest one."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from kmeans_gui.cli.outputs import check_paths
from kmeans_gui.cli.run_options import add_run_options, plan_from
from kmeans_gui.document.numbers import aligned, fixed
from kmeans_gui.progress import Progress

if TYPE_CHECKING:
    from kmeans_gui.analysis.sweep import Sweep

BAR = 24  # characters


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a table, picture or saved work; - is standard input"
    )
    parser.add_argument(
        "--max-k",
        type=int,
        metavar="N",
        help="the largest k to try (default: 12, and on to 128 while the best may lie further)",
    )
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument(
        "--figure",
        action="append",
        default=[],
        metavar="OUT",
        help="draw cost and silhouette against k, as .png, .svg or .pdf; may be repeated",
    )
    add_run_options(parser)


def execute(args: Namespace, progress: Progress) -> None:
    from kmeans_gui.analysis.sweep import sweep
    from kmeans_gui.data.dataset import prepare
    from kmeans_gui.export.figures.writing import check_figure_path, write_choose_k_figure

    if args.k is not None:
        raise ValueError("choose-k tries every k. Leave -k out, or give the largest as --max-k.")
    if args.max_k is not None and args.max_k < 2:
        raise ValueError(f"--max-k is {args.max_k}. Choose 2 or more.")
    check_paths(args.figure, [args.file])
    for path in args.figure:
        check_figure_path(path, animated_ok=False)
    plan = plan_from(args, progress)
    if plan.recipe.start is not None and args.init is not None:
        raise ValueError("A file of start positions suits only one k. Give --init a name.")
    dataset = prepare(plan.source.read(progress), plan.preparation, progress)
    *_, result = sweep(dataset, plan.recipe.settings, args.max_k, progress)
    assert result.suggestion
    for path in args.figure:
        write_choose_k_figure(result, path)
    notes = [*dataset.notes, *filter(None, [result.note])]
    progress("", None)
    for note in notes:
        print(note, file=sys.stderr)
    if not args.json:
        # Plain signs, so that the numbers can be pasted anywhere.
        print("\n".join(_lines(result)).replace("−", "-"))
        return
    facts = {
        "suggested": result.suggestion.k,
        "reason": result.suggestion.reason,
        "scores": [
            {"k": each.k, "cost": each.cost, "silhouette": each.silhouette, "seed": each.seed}
            for each in result.scores
        ],
        "columns": dataset.columns,
        "scale": dataset.scale,
        "notes": notes,
    }
    print(json.dumps(facts, indent=2))


def _lines(result: Sweep) -> list[str]:
    assert result.suggestion
    suggested, scores = result.suggestion.k, result.scores
    verdict = f"{result.suggestion.title}. {result.suggestion.reason}"
    if not scores:
        return [verdict]
    costs = aligned([each.cost for each in scores])
    width = max(map(len, ["cost", *costs]))
    lines = [f"   k  {'cost':>{width}}  {'':{BAR}}  silhouette"]
    for score, cost in zip(scores, costs, strict=True):
        silhouette = "" if score.silhouette is None else fixed(score.silhouette, 3)
        bars = _bar(score.cost / (scores[0].cost or 1)), _bar(score.silhouette or 0)
        line = f"{score.k:4}  {cost:>{width}}  {bars[0]}  {silhouette:>6}  {bars[1]}"
        lines.append(f"{line}{' <' * (score.k == suggested)}".rstrip())
    lines += ["", f"Cost: {result.measure[0].lower()}{result.measure[1:]}.", verdict]
    if suggested:
        flags = f"-k {suggested} --seed {result.settings_for(suggested).seed} --refine"
        lines.append(f"For that very run, give kmeans-gui run the same settings and: {flags}")
    elif result.suggestion.beyond:
        lines.append(f"To search further, add: --max-k {result.suggestion.further}")
    return lines


def _bar(share: float) -> str:
    return ("#" * round(BAR * min(share, 1))).ljust(BAR)
