"""The one exception for bad input."""

from collections.abc import Iterator
from contextlib import contextmanager


class DataError(ValueError):
    """The data cannot be used. The message names the cause and what to do about it."""


@contextmanager
def damaged(name: str, kind: str) -> Iterator[None]:
    """Blame the file for whatever a parsing library raises.

    Wrap only the library's own call: a cancel raised by a progress callback must pass through.
    """
    try:
        yield
    except (DataError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        cause = str(error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__
        raise DataError(
            f"{name} looks like {kind}, but cannot be read as one ({cause}). "
            "It may be damaged or cut short: save or download it again."
        ) from error
