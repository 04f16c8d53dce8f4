"""A results folder whose tables are in Spark, and the session that reaches them."""

import contextlib
import logging
import os
import re
import sys
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from churn.errors import ChurnError
from churn.folder import REPORT, Folder
from churn.history.store import Store

_ID_FILE = "spark.id"
_LOCAL_METASTORE = "lakehouse"
_REQUIRED = {
    "spark.sql.ansi.enabled": "false",  # as dbt-spark has it; dividing by zero then gives null
    "spark.sql.variable.substitute": "false",  # `${...}` in a user's text stays text
    "spark.sql.sources.partitionOverwriteMode": "dynamic",  # a day is replaced once written whole
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
}
_ON_THIS_MACHINE = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1"}
_folders: dict[str, "SparkFolder"] = {}  # by application


@dataclass(frozen=True)
class SparkFolder(Folder):
    """The folder keeps the report, the models and the runs' totals. Customers stay in Spark."""

    target: ClassVar[str] = "spark"
    last_published: ClassVar[str] = REPORT

    master: str = ""
    schema: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.schema):
            raise ChurnError(f"profiles.yml: schema `{self.schema}` needs a-z, 0-9 and _ only.")

    @property
    def results(self) -> str:
        return f"Spark's schema {self.schema}, and {self.root / REPORT}"

    def schema_of(self, part: str) -> str:
        """`work` is where dbt builds, `landed` what it reads, and `history` what is kept."""
        return f"{self.schema}_{part}"

    def session(self) -> SparkSession:
        if self not in _folders.values():
            spark = self._start()
            self._claim_schemas(spark)
            _folders[spark.sparkContext.applicationId] = self
        return SparkSession.builder.getOrCreate()

    def _start(self) -> SparkSession:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        logging.getLogger("SQLQueryContextLogger").disabled = True  # errors are reported once
        local = _ON_THIS_MACHINE if self.master.startswith("local") else {}
        builder = SparkSession.builder.appName("churn").master(self.master).enableHiveSupport()
        self.claim([_LOCAL_METASTORE])
        (self.root / _LOCAL_METASTORE).mkdir(exist_ok=True)
        # With no metastore configured, Spark keeps one in the directory that it starts in.
        with contextlib.chdir(self.root / _LOCAL_METASTORE):
            try:
                spark = builder.config(map={**local, **self.parameters, **_REQUIRED}).getOrCreate()
                spark.sql("show schemas")
            except (PySparkException, Py4JError) as error:
                raise ChurnError(
                    f"Spark did not start on {self.master}. Check that Java 17 or later is "
                    "installed, that the master is up, and that no other program has "
                    f"{self.root / _LOCAL_METASTORE} open. {in_short(error)}"
                ) from None
        return spark

    def _comment(self) -> str:
        """What marks a schema as this folder's."""
        path = self.root / _ID_FILE
        if not path.exists():
            self.claim([_ID_FILE])
            path.write_text(uuid.uuid4().hex, encoding="utf-8")
        return f"Written by churn, for the folder with {uuid.UUID(path.read_text('utf-8').strip())}"

    def _claim_schemas(self, spark: SparkSession) -> None:
        comment, history = self._comment(), self.schema_of("history")
        names = (self.schema, history, self.schema_of("work"), self.schema_of("landed"))
        for name in filter(spark.catalog.databaseExists, names):
            if spark.catalog.getDatabase(name).description != comment:
                raise ChurnError(
                    f"Spark's schema {name} was not written from {self.root}, so it is left alone. "
                    "Name its own folder with --out, or another schema with CHURN_SPARK_SCHEMA."
                )
        has_tables = spark.catalog.databaseExists(history) and spark.catalog.tableExists(
            f"{history}.scores"
        )
        if has_tables and not self.history.exists():
            raise ChurnError(
                f"Spark's schema {history} belongs with {self.history}, which is missing. "
                "Restore the folder, or to start afresh, drop that schema too."
            )
        if not has_tables and Store(self.history).days("runs"):
            raise ChurnError(
                f"The scores that belong with {self.history} are not in Spark's schema {history}. "
                "Use the cluster and the CHURN_SPARK_SCHEMA of the earlier runs, or another --out."
            )
        for name in names:
            spark.sql(f"create schema if not exists {name} comment '{comment}'")
        spark.sql(f"use {self.schema_of('work')}")


def in_short(error: Exception) -> str:
    """Without the Java stack that follows it."""
    return " ".join(str(error).split())[:300]


def folder_in(spark: SparkSession) -> SparkFolder:
    return _folders[spark.sparkContext.applicationId]
