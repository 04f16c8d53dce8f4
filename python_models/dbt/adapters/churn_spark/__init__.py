"""dbt-spark, with Python models run in dbt's own Spark session. By itself it can send them only to
Databricks. dbt finds an adapter by this package's name.
"""

import threading
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

if not (find_spec("pyspark") and find_spec("dbt.adapters.spark")):
    raise ImportError("The target `spark` needs more packages. Use `uv run --extra spark ...`.")

from dbt.adapters import spark
from dbt.adapters.base import AdapterPlugin, PythonJobHelper
from dbt.adapters.contracts.connection import Connection, ConnectionState
from dbt.adapters.spark import session as spark_session
from dbt_common.exceptions import DbtRuntimeError
from pyspark.sql import SparkSession

from churn.errors import ChurnError
from churn.folder import Folder
from churn.warehouse.on_spark import save, translated
from churn.warehouse.spark_session import Cluster
from churn.warehouse.sql import literal

TYPE = "churn_spark"


@dataclass
class Credentials(spark.SparkCredentials):
    """`schema` is where the marts are published. dbt is told to build beside it."""

    out: str = ""
    published_schema: str = ""
    landed_schema: str = ""

    def __post_init__(self) -> None:
        self.published_schema = self.published_schema or str(self.schema)
        self.schema, self.landed_schema = map(self.our_cluster.schema_of, ("work", "landed"))
        super().__post_init__()

    @property
    def our_cluster(self) -> Cluster:
        folder = Folder(Path(self.out).resolve(), "spark")
        return Cluster(folder, str(self.host), self.published_schema, self.server_side_parameters)

    @property
    def type(self) -> str:
        return TYPE

    def _connection_keys(self) -> tuple[str, ...]:
        return "host", "schema", "landed_schema"


class Handle(spark_session.SessionConnectionWrapper):
    @classmethod
    def _fix_binding(cls, value: Any) -> str | float:
        """dbt-spark would load a seed's empty cell as 'None', and its apostrophe as SQL."""
        if isinstance(value, str):
            return translated(literal(value))
        return "null" if value is None else super()._fix_binding(value)


class Connections(spark.SparkConnectionManager):
    TYPE = TYPE
    _starting = threading.Lock()

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        credentials: Any = connection.credentials
        try:
            with cls._starting:
                credentials.our_cluster.session()
        except ChurnError as error:
            raise DbtRuntimeError(f"ChurnError: {error}") from None
        connection.handle = Handle(spark_session.Connection())
        connection.state = ConnectionState.OPEN
        return connection


class InThisSession(PythonJobHelper):
    def __init__(self, parsed_model: dict[str, Any], credential: Any) -> None:  # noqa: ARG002
        self.path = parsed_model["original_file_path"]

    def submit(self, compiled_code: str) -> None:
        names = {"spark": SparkSession.builder.getOrCreate(), "save": save}
        exec(compile(compiled_code, self.path, "exec"), names)


class SparkAdapter(spark.SparkAdapter):  # dbt looks up a version by this name
    ConnectionManager = Connections

    @property
    def default_python_submission_method(self) -> str:
        return "session"

    @property
    def python_submission_helpers(self) -> dict[str, type[PythonJobHelper]]:
        return {"session": InThisSession}


Plugin = AdapterPlugin(
    SparkAdapter, Credentials, str(Path(__file__).parent), dependencies=["spark"]
)
