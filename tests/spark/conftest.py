import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest


@pytest.fixture(scope="package")
def needs_spark():
    if not find_spec("pyspark") or not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("skipped Spark: it needs the spark extra and Java")


@pytest.fixture(scope="package")
def embedded(needs_spark):
    """One session for all these tests, on two cores whatever the machine."""
    from engine.backends.spark.session import session, stop

    yield session("local[2,2]")  # a task may fail once
    stop()


@pytest.fixture
def spark(embedded):
    from engine.backends.spark.session import session

    return session()


@pytest.fixture(scope="package")
def executor_disk(embedded):
    task = embedded.sparkContext.parallelize([0], 1)
    return Path(task.map(lambda _: os.environ["SPARK_LOCAL_DIRS"]).collect()[0])


@pytest.fixture
def held(spark, executor_disk):
    """Gives what Spark holds for the engine: cached lists of blocks, and folders of blocks."""
    context = spark.sparkContext

    def everything():
        return {*context._jsc.getPersistentRDDs().keys(), *executor_disk.glob("kmeans-*")}

    before = everything()
    return lambda: everything() - before
