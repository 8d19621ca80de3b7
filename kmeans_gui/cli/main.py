"""Picks the command, and turns bad input into one message and exit status 2."""

import io
import os
import sys
from argparse import Action, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from kmeans_gui.cli.progress_line import ProgressLine

# Each has a module of its name, with `add_arguments` and `execute`.
COMMANDS = {
    "run": "cluster a file and print the result, with no window",
    "inspect": "show how a file is read",
    "choose-k": "score each number of clusters, and suggest one",
    "predict": "assign new rows to the magnets of saved work",
}
NO_MEMORY = "There is too little free memory. Close other programs, or use fewer rows."


def main(argv: Sequence[str] | None = None) -> int:
    # NumPy's idle threads would spin for 2^28 cycles after loading, and slow all else.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        parser = _Parser(f"kmeans-gui {name}", description=f"{COMMANDS[name].capitalize()}.")
    else:
        name = "window"
        others = "\n".join(f"  kmeans-gui {each:9} {text}" for each, text in COMMANDS.items())
        parser = _Parser(
            "kmeans-gui",
            usage="%(prog)s [FILE] [settings]\n       %(prog)s COMMAND FILE [settings]",
            description=f"Watch k-means work, in a window. Or use a command:\n\n{others}",
            formatter_class=RawDescriptionHelpFormatter,
        )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    command = import_module(f"kmeans_gui.cli.{name.replace('-', '_')}")
    command.add_arguments(parser)
    args = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    progress = ProgressLine()
    try:
        command.execute(args, progress)
        sys.stdout.flush()
    except (ValueError, MemoryError) as fault:
        progress("", None)
        text = NO_MEMORY if isinstance(fault, MemoryError) else fault
        print(f"kmeans-gui: {text}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version  # slow to import, so only when asked

        print(f"kmeans-gui {version('kmeans-magnets')}")
        parser.exit()
