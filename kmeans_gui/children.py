"""Runs one of our modules in a child process, for work that holds the GIL or may crash.

Questions and answers are pickles, on its standard input and output.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import subprocess

Child: TypeAlias = "subprocess.Popen[bytes]"
READY = b"\0ready\n"  # Python's own start-up may print before this


def start(module: str, *arguments: str, talks: bool = True, **environment: str) -> Child:
    import subprocess  # not while launching

    pipe = subprocess.PIPE if talks else subprocess.DEVNULL
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=Path(__file__).parents[1],  # so that no folder of the user's can shadow a package
        env=os.environ | environment,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def ask(child: Child, question: object) -> None:
    """Raises an OSError if the child has died."""
    assert child.stdin
    pickle.dump(question, child.stdin, protocol=5)
    child.stdin.flush()


def answers(child: Child) -> Iterator[Any]:
    """They end when the child does."""
    assert child.stdout
    if any(line.endswith(READY) for line in child.stdout):
        while True:
            try:
                yield pickle.load(child.stdout)
            except (EOFError, pickle.UnpicklingError):
                return


def answering() -> Callable[[object], None]:
    """In the child: the way to answer, which no library's `print` can garble."""
    sys.stdout.flush()
    channel, sys.stdout = sys.stdout.buffer, sys.stderr
    channel.write(READY)

    def tell(answer: object) -> None:
        pickle.dump(answer, channel, protocol=5)
        channel.flush()

    return tell
