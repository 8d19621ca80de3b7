"""Tries a parser in a child process first, for one that aborts the program on a damaged file."""

import subprocess
import sys
from functools import partial

from kmeans_gui.data.errors import DataError
from kmeans_gui.data.limits import free_memory
from kmeans_gui.data.source import Source
from kmeans_gui.data.threads import awaited
from kmeans_gui.progress import Progress

SCRIPT = """\
import sys, psutil, {library}
process, content = psutil.Process(), sys.stdin.buffer.read()
if hasattr(psutil, "RLIMIT_AS"):
    hard = process.rlimit(psutil.RLIMIT_AS)[1]
    cap = process.memory_info().vms + {room}
    process.rlimit(psutil.RLIMIT_AS, (cap if hard < 0 else min(cap, hard), hard))
{library}.{function}(content)
"""
LEAST_ROOM, MOST_GROWTH = 1_000_000_000, 1000  # bytes of memory, and more for each of the file's
SURVIVED = (0, 1)  # 1 is an exception, which the real reading will explain


def rehearse(source: Source, kind: str, library: str, function: str, progress: Progress) -> None:
    room = min(free_memory(), LEAST_ROOM + MOST_GROWTH * len(source.content))
    script = SCRIPT.format(library=library, function=function, room=room)
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", script],  # -P, so that no file of the user's is imported
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        awaited(partial(child.communicate, source.content[:]), "Checking the file", progress)
    finally:
        child.kill()
        child.wait()
    if child.returncode not in SURVIVED:
        raise DataError(
            f"{source.name} looks like {kind}, but reading it takes too much memory. "
            "It may be damaged, or have stray cells far from its table: save it again."
        )
