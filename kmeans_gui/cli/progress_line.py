"""Progress on standard error, shown only once work has gone on long enough to wonder about."""

import sys
import time

PATIENCE = 1.0
TERMINAL_INTERVAL = 0.2
LOG_INTERVAL = 3.0


class ProgressLine:
    def __init__(self) -> None:
        self._due = time.monotonic() + PATIENCE
        self._width = 0

    def __call__(self, doing: str, fraction: float | None) -> None:
        """With nothing to say it wipes the line, ready for whatever is printed next."""
        if not doing and self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
        now = time.monotonic()
        if not doing or now < self._due:
            return
        text = f"{doing}..." if fraction is None else f"{doing}... {fraction:.0%}"
        if sys.stderr.isatty():
            print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._due, self._width = now + TERMINAL_INTERVAL, len(text)
        else:
            print(text, file=sys.stderr, flush=True)
            self._due = now + LOG_INTERVAL
