"""The engine on real Spark. Each job takes a tenth of a second, so the cases are few and small."""

import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest

from engine import KMeans, backends
from engine.magnets import Magnets
from engine.settings import Settings
from tests.engine import oracle

ROWS = oracle.awkward("blobs", 400, 5)
NAMES = ["a", "b.c", "d e", "`", "a"]


def frame_of(spark, rows, schema, cuts=(0, 0, 1, 150, 150)):
    """In uneven partitions, some of them empty."""
    rows = rows.tolist() if isinstance(rows, np.ndarray) else rows
    parts = [rows[a:b] for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
    spread = spark.sparkContext.parallelize(parts, len(parts)).flatMap(lambda part: part)
    return spark.createDataFrame(spread, schema)


def numbers(spark, rows=ROWS, **how):
    schema = ", ".join(f"c{at} double" for at in range(5))
    return frame_of(spark, rows, schema, **how).toDF(*NAMES)


def jobs_in(spark, work):
    context = spark.sparkContext
    count = context._jsc.sc().dagScheduler().numTotalJobs
    before = count()
    work()
    return count() - before


@pytest.mark.parametrize(
    "settings",
    [
        {"init": "k-means++"},
        {"init": "farthest", "metric": "manhattan", "update": "median"},
        {"init": "random", "metric": "cosine"},
    ],
    ids=lambda settings: settings["init"],
)
def test_a_seed_gives_the_textbooks_run_on_uneven_partitions(spark, held, settings):
    ours, textbook = (KMeans(4, 4, seed=5, backend=each, **settings) for each in ("auto", "python"))
    clusters, centroids = ours.fit(numbers(spark))
    textbook.fit(ROWS)
    assert not held()
    assert ours.costs == pytest.approx(textbook.costs, rel=1e-12)
    assert centroids == pytest.approx(textbook.centroids, rel=1e-12)
    assert clusters.columns == [*NAMES, "cluster"]
    assert np.array(clusters.collect()).tolist() == np.c_[ROWS, textbook.labels].tolist()


def test_local_data_gets_local_results_with_jumps(spark, held):
    model = KMeans(init=[0, 10, 100], backend="spark")
    assert model.fit([0, 1, 10, 11]) == ([[0], [2, 3], [1]], [[0], [10.5], [1]])
    assert model.predict([0.4, 0.6, 99]) == [0, 2, 1]
    assert not held()


@pytest.mark.parametrize(("copies", "most_jobs"), [(1, 9), (30_000, 60)], ids=["few", "many"])
def test_refining_leaves_a_local_minimum_in_few_jobs(spark, copies, most_jobs):
    rows = np.tile([[0.0, 0], [0, 1], [4, 0], [4, 1]], (copies, 1))
    model = KMeans(init=[[2, 0], [2, 1]], refine=True, seed=0, backend="spark")
    assert jobs_in(spark, lambda: model.fit(rows)) <= most_jobs
    assert (model.costs[0], model.cost) == (16 * copies, copies)


def test_a_vector_column_is_the_point_and_the_other_columns_ride_along(spark):
    from pyspark.ml.linalg import Vectors, VectorUDT
    from pyspark.sql.types import StructType

    points = [Vectors.dense(0, 1), Vectors.sparse(2, {0: 9}), Vectors.sparse(2, {})]
    schema = StructType().add("name", "string").add("features", VectorUDT())
    frame = frame_of(spark, list(zip("xyz", points, strict=True)), schema, cuts=(0,))
    model = KMeans(init=[[0, 0], [5, 0]])
    clusters, centroids = model.fit(frame)
    assert centroids.tolist() == [[0, 0.5], [9, 0]]
    assert clusters.collect() == [("x", points[0], 0), ("y", points[1], 1), ("z", points[2], 0)]

    arrays = spark.sql("select * from values (array(8, 8)), (array(1, 1))")
    assert [row.cluster for row in model.predict(arrays).collect()] == [1, 0]
    with pytest.raises(ValueError, match="fitted on rows of length 2"):
        model.predict(spark.range(1))


def test_a_null_is_named_by_its_row_in_the_whole_frame(spark, held):
    rows = ROWS.tolist()
    rows[399][0] = rows[203][2] = None
    with pytest.raises(ValueError, match=r"row 203 .* null or NaN in column 2 \('d e'\)"):
        KMeans().fit(numbers(spark, rows, cuts=(0, 100, 300)))
    assert not held()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select * from values (array(1, 2)), (array(3))", "row 1 .* has length 1, but row 0"),
        ("select * from values (array(1, 2)), (null)", "row 1 .* holds a null"),
        ("select id from range(0)", "has no rows"),
        ("select id % 2 from range(9)", "only 2 distinct points"),
        ("select 1 as x, 'a' as name", "column 'name' holds string"),
        ("select array(1) as a, array(2) as b", "several vector or array columns"),
        ("select 1 as x, 2 as Cluster", "column 'cluster' already"),
    ],
)
def test_a_frame_that_cannot_be_used_is_refused(spark, held, query, message):
    with pytest.raises(ValueError, match=message):
        KMeans(k=3).fit(spark.sql(query))
    assert not held()


def test_a_local_back_end_never_collects_a_frame(spark):
    with pytest.raises(ValueError, match="The data is on Spark"):
        KMeans(backend="fast").fit(spark.range(9))


def test_an_iteration_is_one_job_and_giving_up_frees_the_cache(spark, held):
    settings = dict(spark.conf.getAll)
    steps = KMeans(init=ROWS[:6], backend="spark").steps(ROWS)
    assert [next(steps).kind for _ in range(2)] == ["place", "assign"]
    assert jobs_in(spark, lambda: [next(steps) for _ in range(4)]) == 2
    assert held()
    steps.close()
    assert not held()
    assert (spark.conf.getAll, len(spark.sparkContext.getJobTags())) == (settings, 0)


def test_lost_files_and_failed_tasks_change_no_bit(spark, held, monkeypatch):
    from pyspark import TaskContext

    points = backends.load(ROWS, Settings().objective, "spark", 3)
    first, second = Magnets.of(ROWS[:3]), Magnets.of(ROWS[3:6])

    def run():
        assignment = points.assignment()
        return assignment.assign(first), assignment.assign(second), assignment.centres()

    wanted, run_job = run(), spark.sparkContext.runJob

    def fail_once(rdd, work, tasks):
        def failing(items):
            answer = work(items)
            assert TaskContext.get().attemptNumber()
            return answer

        monkeypatch.undo()
        return run_job(rdd, failing, tasks)

    monkeypatch.setattr(spark.sparkContext, "runJob", fail_once)
    assert run() == wanted
    shutil.rmtree(points.cache.blocks[0].folder)
    assert run() == wanted
    backends.release(points)
    assert not held()


def test_data_that_changes_between_two_readings_is_noticed(spark):
    frame = spark.range(0, 9, 1, 1).selectExpr("double(reflect('java.lang.Math', 'random'))")
    points = backends.load(frame, Settings().objective, "spark", 3)
    shutil.rmtree(points.cache.blocks[0].folder)
    with pytest.raises(ValueError, match="gave other rows"):
        points.rows([0])
    backends.release(points)


def test_a_large_question_is_broadcast_and_freed(spark):
    rows = np.random.default_rng(0).normal(size=(300, 300))
    model = KMeans(init=rows, backend="spark")
    model.fit(rows)
    assert model.labels.tolist() == list(range(300))
    assert not list(Path(spark.sparkContext._temp_dir).iterdir())


def test_cancelling_stops_the_job(spark):
    from engine.backends.spark.jobs import watched

    def tick():
        raise KeyboardInterrupt

    context = spark.sparkContext
    with pytest.raises(KeyboardInterrupt), watched(context, tick):
        spark.range(10**15).selectExpr("max(hash(id))").collect()
    assert spark.range(5).count() == 5  # the cores are free again


def test_the_embedded_spark_listens_on_loopback_only(spark):
    java = psutil.Process(spark.sparkContext._gateway.proc.pid)
    listening = {
        connection.laddr.ip.removeprefix("::ffff:")
        for process in (psutil.Process(), java, *java.children(recursive=True))
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}
    assert spark.sparkContext.uiWebUrl is None


def test_a_block_stored_by_another_kind_of_processor_is_labelled_rightly(tmp_path):
    from engine.backends.spark import answers, blocks

    rows, objective = np.random.default_rng(0).normal(size=(4096, 8)), Settings().objective
    (block,) = blocks.checked([(0, rows)], objective, tmp_path)
    codes = np.load(block.folder / "codes.npy")
    halves = np.stack(np.split(codes, 2, axis=2), axis=1)  # as registers half as wide lay them out
    np.save(block.folder / "codes.npy", halves.reshape(-1, *halves.shape[2:]))
    labels = answers.labels(objective, Magnets.of(rows[:5]), block)
    assert labels.tolist() == ((rows[:, None] - rows[:5]) ** 2).sum(2).argmin(1).tolist()
