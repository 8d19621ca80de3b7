"""What every task does in Spark's Python worker, around its own work."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipimport import zipimporter

import numba
from pyspark import TaskContext

MANY_OBJECTS = 50_000


@contextmanager
def as_task() -> Iterator[None]:
    """Keeps the kernels to the task's own cores, and the worker quick to start the next."""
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
        # And after each it collects garbage, which would go through all that Numba has loaded.
        if len(gc.get_objects()) > MANY_OBJECTS:
            gc.collect()
            gc.freeze()


def scratch_folder(name: str) -> Path:
    """On this executor's own disk, in a folder that Spark deletes when the executor ends."""
    return Path(os.environ["SPARK_LOCAL_DIRS"].split(",")[0], name)
