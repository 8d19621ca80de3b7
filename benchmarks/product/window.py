"""Each feature of the window, on one file. It runs in a process of its own, for its memory."""

import itertools
import math
import re
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer

import kmeans_gui
from benchmarks.product.watch import Watch
from kmeans_gui.document.moment import END, Moment

K = 8
HEAVY_ACTIONS = """iterate step finish pulls zoom_in data find explore runs:4 back present present
theme:dark theme:dark theme:light runs:1"""
MOUSE = QEvent.Type


def iteration(path):
    window = kmeans_gui.show(path, block=False, animate=False, k=K, init="random")
    watch = Watch(window)
    watch.timed("", watch.action("iterate"))
    watch.rest(1)
    pairs = _half_steps(watch)
    window.shut()
    return median(map(sum, pairs))


def _half_steps(watch):
    """The seconds of each move and of the assignment after it, for seven iterations."""
    step = watch.action("step")
    return [
        (watch.timed("Iteration", step), watch.timed("Iteration", step))
        for _ in range(7)
        if watch.window.live.frame.coming
    ]


def features(path):
    """Seconds for each feature, the longest stall in each, and the peak memory up to stepping."""
    window = kmeans_gui.show(block=False, animate=False, k=K, init="random", seed=0)
    watch, times = Watch(window), {}
    watch.rest(0.3)
    canvas = window.stage.canvas

    def once(name, act, until=None):
        times[name] = watch.timed(name, act, until)

    def often(name, act, until=None):
        times[name] = watch.median(name, act, until=until)

    once("Open", lambda: window.opener.open_path(path))
    watch.rest(1)  # as long as a hand takes to reach the button
    once("First assignment", watch.action("iterate"))
    pairs, ways = _half_steps(watch), itertools.cycle([1, -1])
    times["Iteration"] = median(map(sum, pairs))
    times["Slowest step"] = max(map(max, pairs))
    often("Pan", lambda: canvas.pan(QPointF(30 * next(ways), 0)))
    often("Zoom", lambda: canvas.zoom(1.2 ** next(ways)))
    stepping_peak = _peak_memory()
    once("Finish", watch.action("finish"))
    often("Scrub", lambda: window.player.go(Moment.of("assign", 3 + next(ways))))
    watch.timed("Finish", watch.action("finish"))

    points = iter(canvas.shown.projection.xy[:100])
    spots = (canvas.view.pixel(each) for each in points)
    clear = (each for each in spots if canvas.magnet_at(each) is None)

    def hover():
        canvas.hover = None
        watch.mouse(MOUSE.MouseMove, next(clear))

    often("Hover", hover, lambda: canvas.hover)
    watch.action("lasso")()
    often("Lasso", lambda: _lasso(watch, canvas, 100 + 20 * next(ways)))
    watch.action("move")()
    watch.timed("Lasso", watch.action("deselect"))
    once("Row table", watch.action("find"))
    bar = watch.control("Rows").verticalScrollBar()
    often(
        "Scroll the table", lambda: bar.setValue((bar.value() + bar.maximum() // 9) % bar.maximum())
    )
    once("Profiles", lambda: window.side.show_tab("profiles"))
    once("Trust", lambda: window.side.show_tab("trust"))
    watch.timed("Data panel", watch.action("explore"))
    once("Data panel", watch.action("data"))
    watch.timed("Data panel", watch.action("data"))
    once("Copy the plot", watch.action("copy_plot"))
    once("Another metric", lambda: window.live.set("the distance", metric="manhattan"))
    window.shut()
    return {"times": times, "stalls": watch.stalls, "memory": stepping_peak}


def _peak_memory():
    """Of this process so far, in bytes. Its parent's would count in `ru_maxrss`."""
    with suppress(FileNotFoundError):
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return psutil.Process().memory_info().rss


def hard_cases(path, k):
    """The longest stall in each of the actions that redo the most."""
    window = kmeans_gui.show(block=False, k=k)
    watch = Watch(window)
    watch.rest(0.3)
    watch.timed("open", lambda: window.opener.open_path(path))
    for name in HEAVY_ACTIONS.split():
        watch.timed(name, watch.action(name))
    window.shut()
    return watch.stalls


def _lasso(watch, canvas, radius):
    middle = canvas.view.area.center()
    ring = [middle + radius * QPointF(math.cos(turn), math.sin(turn)) for turn in range(7)]
    watch.mouse(MOUSE.MouseButtonPress, ring[0], held=True)
    for at in ring[1:]:
        watch.mouse(MOUSE.MouseMove, at, held=True)
    watch.mouse(MOUSE.MouseButtonRelease, ring[-1])


def frame_rates(path):
    """Pictures painted in a second while magnets glide, and while one is dragged."""
    window = kmeans_gui.show(path, block=False, k=K, init="random")
    watch, canvas = Watch(window), window.stage.canvas
    watch.timed("", watch.action("iterate"))
    watch.rest(0.5)
    paints, paint = [], canvas.drawForeground

    def paint_and_count(*given):
        paint(*given)
        paints.append((time.perf_counter(), canvas.shown.magnets.tobytes()))

    canvas.drawForeground = paint_and_count

    rates = []
    for _ in range(3):
        paints.clear()
        watch.timed("", watch.action("step"))
        rates.append((len(paints) - 1) / (paints[-1][0] - paints[0][0]))
        watch.timed("", watch.action("step"))

    watch.timed("", lambda: window.player.go(END))
    at = canvas.view.pixel(canvas.shown.magnets[0])
    watch.mouse(MOUSE.MouseButtonPress, at, held=True)

    def move():
        turn = 3 * time.perf_counter()
        watch.mouse(MOUSE.MouseMove, at + 80 * QPointF(math.cos(turn), math.sin(turn)), held=True)

    hand = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)  # a mouse's usual 125 Hz
    hand.timeout.connect(move)
    hand.start()
    QTimer.singleShot(2000, hand.stop)
    paints.clear()
    taken = watch.timed("", move, lambda: not hand.isActive())
    window.shut()
    # Only a picture with newly computed colours, regions and cost counts.
    return {"Gliding": sorted(rates)[1], "Dragging": len({key for _, key in paints}) / taken}


def endurance(paths):
    """Memory in MB over 1,000 steps and over 100 file changes, and the CPU's share when idle."""
    window = kmeans_gui.show(paths[0], block=False, animate=False, k=K, init="random")
    watch, process = Watch(window), psutil.Process()

    def levels(act, rounds):
        found = []
        for count in range(rounds):
            watch.timed("", act)
            if count % (rounds // 4) == rounds // 4 - 1:
                found.append(round(process.memory_info().rss / 2**20))
        return found

    def step():
        watch.action("step" if window.live.frame.coming else "new_start")()

    watch.rest(0.3)
    files = itertools.cycle(paths)
    found = {
        "1,000 steps": levels(step, 1000),
        "100 file changes": levels(lambda: window.opener.open_path(next(files)), 100),
    }
    watch.rest(1)
    watch.stop()
    found["idle"] = _idle_share(2)
    window.shut()
    return found


def _idle_share(seconds):
    loop, began = QEventLoop(), time.process_time()
    QTimer.singleShot(seconds * 1000, loop.quit)
    loop.exec()
    return (time.process_time() - began) / seconds
