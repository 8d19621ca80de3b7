"""What every task does in Spark's Python worker, before its own work."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipimport import zipimporter

import numba
from pyspark import TaskContext


@contextmanager
def as_task() -> Iterator[None]:
    """Keeps the kernels to the task's own cores."""
    task = TaskContext.get()
    assert task is not None
    threads, numba.config.NUMBA_NUM_THREADS = numba.config.NUMBA_NUM_THREADS, int(task.cpus()) or 1
    try:
        yield
    finally:
        numba.config.NUMBA_NUM_THREADS = threads
        # Before each task Spark has these read their archives again, which takes longer than an
        # iteration. Python makes them anew when an import needs them.
        for path, finder in list(sys.path_importer_cache.items()):
            if isinstance(finder, zipimporter):
                del sys.path_importer_cache[path]


def scratch_folder(name: str) -> Path:
    """On this executor's own disk, in a folder that Spark deletes when the executor ends."""
    return Path(os.environ["SPARK_LOCAL_DIRS"].split(",")[0], name)
