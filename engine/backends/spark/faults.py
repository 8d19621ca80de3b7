"""Turns Spark's pages of stack traces into one line."""

import re

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException

from engine.backends.protocol import BackendError

FAILURES = (Py4JError, PySparkException, ConnectionError, EOFError)
LONGEST_CAUSE = 300


class SparkError(BackendError):
    """Spark could not do the work. The message says why, and what to do."""


class Refusal(ValueError):
    """Raised on an executor, with a message that reaches the user as it is."""


def explained(error: BaseException) -> ValueError:
    text = _text(error)
    if refusal := re.search(rf"\.{Refusal.__name__}: (.*)", text):
        return ValueError(refusal[1])
    if missing := re.search(r"ModuleNotFoundError: No module named '(\w+)", text):
        return SparkError(
            f"Spark's executors cannot import {missing[1]}. Install kmeans-magnets and its spark "
            "extra on each of them, and name that Python in PYSPARK_PYTHON."
        )
    if isinstance(error, ConnectionError | EOFError) or type(error).__name__ == "Py4JNetworkError":
        return lost("its Java process has ended")
    if re.search(r"SparkContext (was|has been) shut ?down|stopped SparkContext", text):
        return lost("its session has stopped")
    return SparkError(f"Spark failed: {cause_of(error)}.")


def lost(cause: str) -> SparkError:
    return SparkError(f"Spark was lost: {cause}. Once it is back, reload the data.")


def cause_of(error: BaseException) -> str:
    """The innermost exception's own words."""
    text = _text(error)
    causes = re.findall(r"^(?:Caused by: |: )?[\w.$]*(?:Error|Exception): (.+)", text, re.MULTILINE)
    cause = causes[-1] if causes else text.partition("\n")[0] or type(error).__name__
    return cause.strip().rstrip(".")[:LONGEST_CAUSE]


def _text(error: BaseException) -> str:
    try:
        return str(error)
    except FAILURES:  # a Java exception's text is fetched from a process that may have gone
        return ""
