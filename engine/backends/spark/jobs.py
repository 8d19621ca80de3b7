"""Runs Spark jobs so that none outlives its caller, waits for ever, or fails with a stack trace."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from uuid import uuid4

from pyspark import SparkContext

from engine.backends.spark import session
from engine.backends.spark.faults import FAILURES, explained, lost

GLANCE = 0.25  # seconds

# py4j logs a stack trace on Ctrl+C and on a lost connection, and then raises the error anyway.
logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)


@contextmanager
def watched(context: SparkContext, tick: Callable[[], None] = lambda: None) -> Iterator[None]:
    """`tick` is called now and then, on another thread. If it raises, the jobs are cancelled."""
    if context._jsc is None:
        raise lost("its session has stopped")
    tag, done = f"kmeans-{uuid4().hex}", Event()
    reasons: list[BaseException] = []
    Thread(target=_watch, args=(context, tag, tick, done, reasons), daemon=True).start()
    try:
        context.addJobTag(tag)
        yield
    except BaseException as error:
        _quietly(context, lambda: context.cancelJobsWithTag(tag))
        if reasons:
            raise reasons[0] from None
        if isinstance(error, Exception) and context._jsc is None:
            raise lost("its session has stopped") from error
        if isinstance(error, FAILURES):
            raise explained(error) from error
        raise
    finally:
        done.set()
        _quietly(context, lambda: context.removeJobTag(tag))


def _watch(
    context: SparkContext,
    tag: str,
    tick: Callable[[], None],
    done: Event,
    reasons: list[BaseException],
) -> None:
    last_seen = time.monotonic()
    while not reasons and not done.wait(GLANCE):
        try:
            tick()
            if not session.may_lose_executors(context) or session.executor_count(context):
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > session.PATIENCE:
                raise lost(f"it has had no executor for {session.PATIENCE} s")
        except FAILURES:
            return  # the job fails by itself
        except BaseException as reason:
            reasons.append(reason)
    while not done.is_set():  # the caller may be between two jobs
        _quietly(context, lambda: context.cancelJobsWithTag(tag))
        done.wait(GLANCE)


def _quietly(context: SparkContext, call: Callable[[], None]) -> None:
    if context._jsc is not None:
        with suppress(*FAILURES):
            call()
