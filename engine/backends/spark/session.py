"""Finds the caller's SparkSession, or starts one that keeps to this machine and tidies up."""

import atexit
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pyspark
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

import engine
from engine.backends import NEEDS
from engine.backends.spark.faults import FAILURES, SparkError, cause_of

EMBEDDED = "local[*]"
LOOPBACK = "127.0.0.1"
PATIENCE = 30  # seconds without any executor, after which a cluster counts as lost
QUIET = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false"}
ON_THIS_MACHINE = {"spark.driver.host": LOOPBACK, "spark.driver.bindAddress": LOOPBACK}

# PySpark insists on pandas and warns about its version, but only Arrow is used here.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas", FutureWarning)

_lock = threading.RLock()
_own: SparkSession | None = None
_preferred: str | None = None


def prefer(master: str) -> None:
    """Name the master for later sessions, without connecting to it yet."""
    global _preferred
    _preferred = master


def session(master: str | None = None) -> SparkSession:
    """The running session, or a new one on `master`, which by default is embedded."""
    master = master or _preferred
    with _lock:
        if _own and not (_is_running(_own) and master in (None, _own.sparkContext.master)):
            stop()
        if _own:
            return _own
        context = SparkContext._active_spark_context
        if context and master not in (None, context.master):
            raise SparkError(
                f"Spark is already running on {context.master}, so it cannot use {master}. "
                "Stop that session, or leave the master out."
            )
        is_submitted = "PYSPARK_GATEWAY_PORT" in os.environ  # spark-submit has chosen the master
        if context or (is_submitted and not master):
            return SparkSession.getActiveSession() or SparkSession.builder.getOrCreate()
        return _start(master or EMBEDDED)


@atexit.register
def stop() -> None:
    """End the session that `session` started, if any. Its Java process deletes its files."""
    global _own
    with _lock:
        own, _own = _own, None
        if own:
            logs = _logs_of(own)
            with suppress(*FAILURES):
                own.stop()
            if SparkContext._active_spark_context in (None, own.sparkContext):
                _end_java()
            for folder in logs:
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):  # others are using it
                    folder.parent.rmdir()


def may_lose_executors(context: SparkContext) -> bool:
    """A caller's own session may be waiting for executors on purpose, so it is never timed."""
    return bool(_own and _own.sparkContext is context and not _is_embedded(str(context.master)))


def executor_count(context: Any) -> int:
    return int(context._jsc.sc().getExecutorMemoryStatus().size()) - 1  # less the driver


def _logs_of(spark: SparkSession) -> list[Path]:
    """A `local-cluster` keeps its executors' logs inside Spark's own installation."""
    with suppress(*FAILURES):
        if _is_running(spark) and str(spark.sparkContext.master).startswith("local-cluster"):
            home = os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent
            return [Path(home, "work", spark.sparkContext.applicationId)]
    return []


def _is_embedded(master: str) -> bool:
    return master.partition("[")[0] == "local"


def _is_running(spark: SparkSession) -> bool:
    context: Any = spark.sparkContext
    try:
        return context._jsc is not None and not context._jsc.sc().isStopped()
    except FAILURES:
        return False


def _start(master: str) -> SparkSession:
    global _own
    settings = {"spark.master": master, "spark.app.name": "K-Means Magnets", **QUIET}
    java = f'-XX:-UsePerfData "-Djava.io.tmpdir={tempfile.gettempdir()}"'
    variables = {"JAVA_TOOL_OPTIONS": f"{java} {os.environ.get('JAVA_TOOL_OPTIONS', '')}"}
    if master.startswith("local") or urlsplit(master).hostname in ("localhost", LOOPBACK):
        settings |= ON_THIS_MACHINE
        folders = [str(Path(engine.__file__).parents[1]), os.environ.get("PYTHONPATH")]
        variables |= {
            "SPARK_LOCAL_IP": LOOPBACK,
            "PYSPARK_PYTHON": sys.executable,
            "PYTHONPATH": os.pathsep.join(filter(None, folders)),
        }
    with _environment(variables), _same_interrupt_handler():
        _start_java(settings)
        try:
            _own = SparkSession(SparkContext(conf=SparkConf().setAll(list(settings.items()))))
            server: Any = _own.sparkContext._accumulatorServer
            server.handle_error = lambda *_: None  # it would print a stack trace if Java ended
            if not _is_embedded(master):
                _await_executors(_own.sparkContext)
        except (*FAILURES, TimeoutError) as error:
            stop()
            _end_java()
            raise SparkError(
                f"Spark could not start on {master} ({cause_of(error)}). "
                "Check the master's URL, and that its workers are running."
            ) from error
    return _own


def _start_java(settings: dict[str, str]) -> None:
    if SparkContext._gateway:
        return
    # Spark's log would bury the results, so it goes to a file with no name.
    with tempfile.TemporaryFile() as log:
        conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
        try:
            gateway = launch_gateway(conf, {"stdout": log, "stderr": log})  # type: ignore[no-untyped-call]
        except (PySparkException, OSError) as error:
            log.seek(0)
            if b"Master must" in log.read():
                raise SparkError(
                    f"Spark knows no master {settings['spark.master']!r}. "
                    "Give a URL such as spark://host:7077, yarn or local[4]."
                ) from error
            raise SparkError(NEEDS["spark"]) from error
    SparkContext._ensure_initialized(gateway=gateway)


def _end_java() -> None:
    gateway: Any = SparkContext._gateway
    SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
    SparkSession._instantiatedSession = SparkSession._activeSession = None
    if gateway and gateway.proc:
        gateway.close()
        gateway.proc.stdin.close()  # its signal to exit
        gateway.proc.wait()


def _await_executors(context: SparkContext) -> None:
    """Blocks stay where they are first cached, so wait until executors stop arriving."""
    deadline, before = time.monotonic() + 2 * PATIENCE, 0
    while (count := executor_count(context)) > before or not count:
        if time.monotonic() > deadline:
            raise TimeoutError(f"no executor came within {2 * PATIENCE} s")
        before = count
        time.sleep(1)


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _same_interrupt_handler() -> Iterator[None]:
    """PySpark takes Ctrl+C over for the whole program."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is not handler:
            signal.signal(signal.SIGINT, handler)
