"""On real Spark, with two executor processes."""

import os
import shutil
import sys
from operator import itemgetter

import pyarrow as pa
import pytest
from running import BANK

from whichsense import InputError, Tagger, arrow

pyspark = pytest.importorskip("pyspark", reason="the spark extra is not installed")
pytestmark = pytest.mark.skipif(
    not (shutil.which("java") or os.environ.get("JAVA_HOME")), reason="Spark needs Java"
)

TEXTS = [BANK, None, "The café 😀 is on the river bank, by the water.", "", "It took place."] * 4
ROWS = [{"the.id": f"r{n:02}", "body": text, "stars": n} for n, text in enumerate(TEXTS)]


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.mktemp("spark")
    # Spark's workers keep their files under SPARK_HOME, so give them one of their own.
    for name in ("bin", "jars", "python"):
        (folder / name).symlink_to(f"{pyspark.__path__[0]}/{name}")
    (folder / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(folder))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "3",
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
        }
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        session = builder.getOrCreate()
        try:
            rows = [tuple(row.values()) for row in ROWS]
            yield session.createDataFrame(rows, "`the.id` string, body string, stars int")
        finally:
            session.stop()


def collected(frame) -> list[dict]:
    rows = [row.asDict(recursive=True) for row in frame.collect()]
    return sorted(rows, key=itemgetter("doc", "start"))


def test_two_executors_share_the_work(frame):
    def executor(batches):
        import psutil

        java = next(p for p in psutil.Process().parents() if p.name() == "java")
        for _ in batches:
            yield pa.record_batch({"pid": [java.pid]})

    assert len(set(frame.select("stars").mapInArrow(executor, "pid long").collect())) == 2


def test_output_equals_one_process(frame):
    from whichsense import spark

    options = {"id": "the.id", "keep": ["stars"], "top": 2, "context": True}
    expected = arrow.tag(Tagger("extended-lesk"), pa.Table.from_pylist(ROWS), "body", **options)
    found = collected(spark.tag(frame, "body", method="extended-lesk", **options))
    assert len(found) > 30
    assert found == expected.to_pylist()


def test_own_senses_reach_the_executors(frame, tmp_path):
    from whichsense import spark

    path = tmp_path / "senses.toml"
    path.write_text('[bank.money]\ncues = ["deposit"]\n[bank.river]\ncues = ["water"]\n')
    tagged = spark.tag(frame, "body", id="stars", method="extended-lesk", senses=path)
    path.unlink()
    assert [(r["doc"], r["sense"]) for r in collected(tagged)[:2]] == [(0, "money"), (2, "river")]


def test_wrong_columns_fail_on_the_driver(frame):
    from whichsense import spark

    with pytest.raises(InputError, match="holds int, not text"):
        spark.tag(frame, "stars", id="the.id", method="first-sense")
    with pytest.raises(InputError, match="no column 'id'"):
        spark.tag(frame, "body", id="id", method="first-sense")
