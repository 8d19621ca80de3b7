"""python -m benchmarks.product [PART ...] [--shapes 1000x2,...] [--orange PYTHON]

The window needs a display; on a server, put xvfb-run before the command.
"""

import argparse
import multiprocessing
import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.product import api, processes, window

SHAPES = "1000x2,1000x20,100000x2,100000x20,1000000x2,1000000x20,10000000x2,10000000x10"


def blobs(rows, width):
    """They overlap, so that a run takes tens of iterations."""
    random = np.random.default_rng(rows + width)
    centres = random.normal(0, 4 / width**0.35, (window.K, width))
    return (
        centres[random.integers(window.K, size=rows)] + random.normal(size=(rows, width))
    ).round(4)


def written(folder, rows, width):
    path = folder / f"{rows}x{width}.csv"
    if not path.exists():
        pl.DataFrame(blobs(rows, width)).write_csv(path)
    return path


def apart(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def table(title, columns):
    print(f"\n| {title} | {' | '.join(f'{rows:,} × {width}' for rows, width in columns)} |")
    print("|---" * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(each[name] for each in columns.values())} |", flush=True)


def in_ms(times):
    return {name: f"{1000 * taken:,.0f}" for name, taken in times.items()}


def time_window(folder, args):
    columns = {}
    for shape in args.shapes:
        found = apart(window.features, written(folder, *shape))
        during, stall = max(found["stalls"].items(), key=lambda each: each[1])
        columns[shape] = in_ms(found["times"]) | {
            "Longest stall": f"{1000 * stall:.0f} ({during.lower()})",
            "Peak memory to open and step, MiB": f"{found['memory'] / 2**20:,.0f}",
        }
    table("Window, ms", columns)


def time_command(folder, args):
    found = {
        each: processes.commands(written(folder, *each), folder, window.K) for each in args.shapes
    }
    table("Command, ms", {shape: in_ms(times) for shape, times in found.items()})


def time_api(_folder, args):
    table("API, ms", {shape: in_ms(api.calls(blobs(*shape), window.K)) for shape in args.shapes})


def time_launch(folder, args):
    ours, script = processes.small_run()
    print(f"\nrun on iris: {ours:.2f} s; a script {script:.2f} s; {script / ours:.1f}x")
    shown, *others = processes.launches(folder / "no-kernels", args.orange)
    print(f"Launch to a sample on screen: {shown:.2f} s")
    if args.orange:
        (theirs,) = others
        print(f"Orange's launch: {theirs:.2f} s; {theirs / shown:.2f}x")
        for rows, against in ((1000, 1000), (100_000, 100_000), (1_000_000, 1000)):
            path = written(folder, rows, 2)
            rounds = [
                (apart(window.iteration, path), processes.orange(args.orange, against))
                for _ in range(5)
            ]
            taken, peer = np.median(rounds, axis=0)
            print(
                f"An iteration at {rows:,}: {1000 * taken:.0f} ms; Orange's at {against:,}: "
                f"{1000 * peer:,.0f} ms; {peer / taken:.1f}x"
            )


def time_stalls(folder, _args):
    workbook = folder / "300000x10.xlsx"
    pl.DataFrame(blobs(300_000, 10)).write_excel(workbook)
    shapes = (20_000, 2, 500), (3000, 2, 1000), (10_000, 5000, 8)
    print("\n| Hard case | Longest stall, ms |\n|---|---|")
    for path, k in [*((written(folder, *shape), k) for *shape, k in shapes), (workbook, 8)]:
        during, stall = max(apart(window.hard_cases, path, k).items(), key=lambda each: each[1])
        print(f"| {path.name}, k = {k:,} | {1000 * stall:.0f} ({during}) |", flush=True)


def time_frames(folder, _args):
    shapes = (1000, 2), (3000, 2), (5000, 2), (100_000, 2), (100_000, 20)
    rates = {shape: apart(window.frame_rates, written(folder, *shape)) for shape in shapes}
    table("Frames a second", {s: {n: f"{r:.0f}" for n, r in it.items()} for s, it in rates.items()})


def time_endurance(folder, _args):
    found = apart(window.endurance, [written(folder, 100_000, width) for width in (2, 20)])
    print(f"\nAn idle window uses {found.pop('idle'):.2%} of a core")
    for name, levels in found.items():
        print(f"MB after each quarter of {name}: {levels}")


PARTS = {
    "launch": time_launch,
    "window": time_window,
    "stalls": time_stalls,
    "frames": time_frames,
    "endurance": time_endurance,
    "command": time_command,
    "api": time_api,
}


def main():
    def shapes(text):
        return [tuple(map(int, shape.split("x"))) for shape in text.split(",")]

    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--shapes", type=shapes, default=SHAPES)
    parser.add_argument("--orange", metavar="PYTHON", help="one that has orange3-educational")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder)  # not the user's own
        for part in args.parts or PARTS:
            PARTS[part](Path(folder), args)


if __name__ == "__main__":
    main()
