"""Times figures and animations beside plain matplotlib, and the window while it exports.

python -m benchmarks.figures [png] [gif] [sizes] [stalls]
"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import best_ms
from kmeans_gui.data.table import Floats
from kmeans_gui.document.arguments import plan_for
from kmeans_gui.document.moment import END, Cursor
from kmeans_gui.document.plan import Plan
from kmeans_gui.document.staging import Stager
from kmeans_gui.export.figures.formats import FORMATS
from kmeans_gui.export.figures.page import PRESETS, Page
from kmeans_gui.export.figures.subject import Subject
from kmeans_gui.export.figures.writing import write_figure
from kmeans_gui.progress import silent

MILLION = 1_000_000
COMPARISON = "| Work | Ours, ms | matplotlib, ms | Ratio | Ours, kB | matplotlib, kB |"


def blobs(count: int, k: int) -> Floats:
    random = np.random.default_rng(0)
    centres = random.uniform(-10, 10, (k, 2))
    return centres[random.integers(k, size=count)] + random.normal(size=(count, 2))


def noise(count: int) -> Floats:
    return np.random.default_rng(0).random((count, 2)) * (1.6, 1)


def finished(plan: Plan) -> Subject:
    return Subject(Stager().frame(plan, Cursor(END), silent))


def compared(title: str, path: Path, ours: Callable[[], None], peer: Callable[[], None]) -> str:
    ours_ms, ours_kb = best_ms(ours, 3), path.stat().st_size / 1000
    peer_ms, peer_kb = best_ms(peer, 2), path.stat().st_size / 1000
    times = f"{ours_ms:,.0f} | {peer_ms:,.0f} | {peer_ms / ours_ms:.1f}x"
    return f"| {title} | {times} | {ours_kb:,.0f} | {peer_kb:,.0f} |"


def pictures(folder: Path) -> Iterator[str]:
    yield COMPARISON
    path, page = folder / "points.png", Page()
    for title, points, k in (("blobs", blobs(MILLION, 8), 8), ("noise", noise(MILLION), 50)):
        subject = finished(plan_for(points, k=k, max_iterations=20))
        ours = partial(write_figure, subject, "both", page, path, silent)
        peer = partial(plain_scatter, subject, page, path)
        yield compared(f"PNG, 1M points of {title}, k = {k}", path, ours, peer)


def plain_scatter(subject: Subject, page: Page, path: Path) -> None:
    from matplotlib.figure import Figure

    scene, figure = subject.shown.run.scene, Figure(page.inches, page.dpi)
    colours = scene.palette[scene.inks] / 255
    figure.subplots().scatter(*scene.projection.xy.T, 1, colours, linewidths=0)
    figure.savefig(path)


def films(folder: Path) -> Iterator[str]:
    from kmeans_gui.export.figures.film import shots
    from kmeans_gui.export.figures.steps import Steps

    yield COMPARISON
    path, page = folder / "run.gif", PRESETS["web"].page
    plans = {"the opening sample": Plan.opening()} | {
        f"{count:,} points, k = {k}": plan_for(
            blobs(count, k), k=k, init="random", max_iterations=10
        )
        for count, k in ((2_000, 24), (5_000, 12), (20_000, 6))
    }
    for title, plan in plans.items():
        subject = finished(plan)
        frames = [shot for shot, _ in shots(Steps(subject, silent))]
        ours = partial(write_figure, subject, "both", page, path, silent)
        peer = partial(plain_animation, frames, page, path)
        yield compared(f"GIF, {title}, {len(frames)} frames", path, ours, peer)


def plain_animation(frames: list[Subject], page: Page, path: Path) -> None:
    """The usual way to make it quick: every artist is made once, and only updated."""
    from matplotlib.animation import FuncAnimation, PillowWriter
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.figure import Figure

    last, figure = frames[-1].shown, Figure(page.inches, page.dpi)
    plot, side = figure.subplots(1, 2, width_ratios=(7, 3))
    xy, colours = last.run.scene.projection.xy, [key.colour for key in last.run.scene.legend]
    points = plot.scatter(*xy.T, 24 if len(xy) < 1000 else 6, linewidths=0)
    plot.set(aspect="equal", xlabel="x", ylabel="y", autoscale_on=False)
    regions = plot.add_collection(PolyCollection([], facecolors=colours, alpha=0.1, zorder=0))
    trails = plot.add_collection(LineCollection([], colors="black"))
    magnets = plot.scatter([], [], 300, edgecolors="black")
    (curve,) = side.plot(last.chart.curves[0].costs, "o-")
    side.set(xlabel="Iteration", title="Cost")
    words = figure.text(0.02, 0.91, "")

    def update(subject: Subject) -> None:
        run, costs = subject.shown.run, subject.shown.chart.curves[0]
        scene = run.scene
        points.set_facecolor(scene.palette[0 if scene.inks is None else scene.inks] / 255)
        regions.set_verts([region for region in scene.regions if region])
        trails.set_segments(list(map(np.vstack, zip(scene.trails, scene.magnets, strict=False))))
        magnets.set(offsets=scene.magnets, facecolor=colours)
        curve.set_data(costs.iterations, costs.costs)
        words.set_text(f"{run.narration.heading}\n{run.narration.text}")

    FuncAnimation(figure, update, frames).save(path, PillowWriter(25))


def sizes(folder: Path) -> Iterator[str]:
    yield f"| 1M points, MB | {' | '.join(each.title for each in PRESETS.values())} |"
    plan = plan_for(noise(MILLION), k=50, max_iterations=20)
    shuffled = np.random.default_rng(1).random((MILLION, 1))
    tinted = plan_for(np.hstack([noise(MILLION), shuffled]), ["column 1", "column 2"], k=3)
    plans = {
        "blobs": plan_for(blobs(MILLION, 8), k=8),
        "noise, k = 50": plan,
        "noise in random colours": replace(tinted, colour_by="column 3"),
    }
    for title, each in plans.items():
        subject, path, found = finished(each), folder / "points.pdf", []
        for preset in PRESETS.values():
            write_figure(subject, "clusters", preset.page, path, silent)
            found.append(f"{path.stat().st_size / 1e6:.2f}")
        yield f"| PDF of {title} | {' | '.join(found)} |"


def stalls(folder: Path) -> Iterator[str]:
    """The longest wait of a 1 ms timer on the UI thread. Run alone, it includes the imports."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", XDG_CONFIG_HOME=str(folder))
    os.environ.update(XDG_DATA_HOME=str(folder))
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    import kmeans_gui

    def longest_wait(act: Callable[[], object]) -> str:
        loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        beats = [time.perf_counter()]

        def beat() -> None:
            beats.append(time.perf_counter())
            if len(beats) > 50 and not window.busy:
                loop.quit()

        timer.timeout.connect(beat)
        timer.start()
        act()
        loop.exec()
        return f"{1000 * np.diff(beats).max():.0f}"

    def export(kind: str) -> None:
        dialog = window.figures.dialog
        dialog.form.choose(kind=kind)
        dialog.write(folder / f"figure{FORMATS[kind].suffix}")

    kinds = [name for name, kind in FORMATS.items() if not kind.lack]
    yield f"| Longest wait, ms | Dialog | {' | '.join(kinds)} | Copy |"
    for count in (600, 5_000, MILLION):
        window = kmeans_gui.show(blobs(count, 8), False, False, k=8, max_iterations=3)
        longest_wait(lambda: None)
        longest_wait(window.commands["finish"].trigger)
        openings, waits = [], []
        for kind in kinds:
            openings.append(longest_wait(window.commands["export"].trigger))
            waits.append(longest_wait(partial(export, kind)))
        waits.append(longest_wait(window.commands["copy_plot"].trigger))
        yield f"| {count:,} points | {max(openings, key=int)} | {' | '.join(waits)} |"
        window.shut()
        window.hide()


PARTS = {"stalls": stalls, "png": pictures, "gif": films, "sizes": sizes}

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or PARTS:
            lines = PARTS[part](Path(scratch))
            head = next(lines)
            print(f"\n{head}\n{'|---' * (head.count('|') - 1)}|")
            for line in lines:
                print(line, flush=True)
