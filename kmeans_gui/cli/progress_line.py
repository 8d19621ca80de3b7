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
        now = time.monotonic()
        if now < self._due:
            return
        text = f"{doing}..." if fraction is None else f"{doing}... {fraction:.0%}"
        if sys.stderr.isatty():
            # The cursor goes back to the margin, so that whatever comes next writes over this.
            print(text.ljust(self._width), end="\r", file=sys.stderr, flush=True)
            self._due, self._width = now + TERMINAL_INTERVAL, len(text)
        else:
            print(text, file=sys.stderr, flush=True)
            self._due = now + LOG_INTERVAL
