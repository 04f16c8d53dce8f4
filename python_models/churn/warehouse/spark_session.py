"""Starts Spark, and claims the schemas that belong with a results folder."""

import contextlib
import functools
import logging
import os
import re
import sys
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from churn.errors import ChurnError
from churn.folder import Folder
from churn.warehouse.on_spark import SCHEMA_SETTING

_ID_FILE = "spark.id"
_LOCAL_METASTORE = "lakehouse"
_REQUIRED = {
    "spark.sql.ansi.enabled": "false",  # as dbt-spark has it; dividing by zero then gives null
    "spark.sql.variable.substitute": "false",  # `${...}` in a user's text stays text
    "spark.sql.sources.partitionOverwriteMode": "dynamic",  # a day is replaced once written whole
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
}
_ON_THIS_MACHINE = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1"}


@dataclass(frozen=True)
class Cluster:
    """The folder keeps the report, the models and the runs' totals. Customers stay in Spark."""

    folder: Folder
    master: str
    schema: str
    parameters: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.schema):
            raise ChurnError(f"profiles.yml: schema `{self.schema}` needs a-z, 0-9 and _ only.")

    def schema_of(self, part: str) -> str:
        """`work` is where dbt builds, `landed` what it reads, and `history` what is kept."""
        return f"{self.schema}_{part}"

    @functools.cache  # noqa: B019 (a process has one Spark, for as long as it lives)
    def session(self) -> SparkSession:
        with self.folder.locked():
            spark = self._start()
            self._claim_schemas(spark)
        return spark

    def _start(self) -> SparkSession:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        logging.getLogger("SQLQueryContextLogger").disabled = True  # errors are reported once
        local = _ON_THIS_MACHINE if self.master.startswith("local") else {}
        config = {**local, **self.parameters, **_REQUIRED, SCHEMA_SETTING: self.schema}
        builder = SparkSession.builder.appName("churn").master(self.master).enableHiveSupport()
        metastore = self.folder.root / _LOCAL_METASTORE
        self.folder.claim([_LOCAL_METASTORE])
        metastore.mkdir(0o700, exist_ok=True)
        # With no metastore configured, Spark keeps one in the directory that it starts in.
        with contextlib.chdir(metastore):
            try:
                spark = builder.config(map=dict(config)).getOrCreate()
                spark.sql("show schemas")
            except (PySparkException, Py4JError) as error:
                raise ChurnError(
                    f"Spark did not start on {self.master}. Check that Java 17 or later is "
                    "installed, that the master is up, and that no other program has "
                    f"{metastore} open. {' '.join(str(error).split())[:300]}"
                ) from None
        return spark

    def _comment(self) -> str:
        """What marks a schema as this folder's."""
        path = self.folder.root / _ID_FILE
        if not path.exists():
            self.folder.claim([_ID_FILE])
            path.write_text(uuid.uuid4().hex, encoding="utf-8")
        return f"Written by churn, for the folder with {uuid.UUID(path.read_text('utf-8').strip())}"

    def _claim_schemas(self, spark: SparkSession) -> None:
        comment, history, files = self._comment(), self.schema_of("history"), self.folder.history
        names = (self.schema, history, self.schema_of("work"), self.schema_of("landed"))
        for name in filter(spark.catalog.databaseExists, names):
            if spark.catalog.getDatabase(name).description != comment:
                raise ChurnError(
                    f"Spark's schema {name} was not written from {self.folder.root}, so it is left "
                    "alone. Name its own folder with --out, or another schema with "
                    "CHURN_SPARK_SCHEMA."
                )
        has_tables = spark.catalog.databaseExists(history) and spark.catalog.tableExists(
            f"{history}.scores"
        )
        if has_tables and not files.exists():
            raise ChurnError(
                f"Spark's schema {history} belongs with {files}, which is missing. "
                "Restore the folder, or to start afresh, drop that schema too."
            )
        if not has_tables and any(files.glob("runs/*.json")):
            raise ChurnError(
                f"The scores that belong with {files} are not in Spark's schema {history}. "
                "Use the cluster and the CHURN_SPARK_SCHEMA of the earlier runs, or another --out."
            )
        for name in names:
            spark.sql(f"create schema if not exists {name} comment '{comment}'")
        spark.sql(f"use {self.schema_of('work')}")
