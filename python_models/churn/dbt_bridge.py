"""The one module that imports dbt: it starts a build, and prepares the folder for any build."""

import contextlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.cli.main import dbtRunner
from dbt.flags import get_flags
from dbt_common.events.base_types import EventMsg
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection
from filelock import FileLock

from churn.errors import ChurnError
from churn.folder import Folder
from churn.landing.land import configure
from churn.preparation import prepare
from churn.settings import Settings

# Folders that this process has locked and prepared. A lock lasts as long as its entry.
prepared: dict[Folder, tuple[FileLock, Settings]] = {}


class Plugin(BasePlugin):
    """dbt-duckdb calls this around its first connection, before any model runs."""

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        self.folder = Folder.of_working_file(creds.path)
        if self.folder in prepared:
            return
        flags: Any = get_flags()
        given = {name: value for name, value in flags.VARS.items() if name != "out"}
        selects = any(getattr(flags, name, None) for name in ("SELECT", "SELECTOR"))
        is_partial = selects or flags.WHICH not in ("build", "run")
        try:
            lock = self.folder.lock()
            project = Path(flags.PROJECT_DIR).resolve()
            prepared[self.folder] = (
                lock,
                prepare(self.folder, project, given, is_partial=is_partial),
            )
        except ChurnError as error:
            raise DbtRuntimeError(str(error)) from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        configure(conn, prepared[self.folder][1])
        conn.execute("set global preserve_insertion_order = false")

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute("set enable_progress_bar = false")


def _cause(message: str) -> str:
    """The sentence that a model or a test raised, without dbt's wrapping."""
    for marker in ("ChurnError: ", "Invalid Input Error: "):
        if marker in message:
            return " ".join(message.rpartition(marker)[2].split("\n\n")[0].split())
    return message.strip()


def build(
    project: Path, folder: Folder, on_step: Callable[[str], None], select: Sequence[str] = ()
) -> None:
    """`dbt build` on a prepared folder. It writes nowhere else."""

    def report(event: EventMsg) -> None:
        if event.info.name == "LogStartLine":
            data: Any = event.data
            on_step(data.node_info.node_name)

    arguments = [
        *("build", "--project-dir", str(project), "--profiles-dir", str(project)),
        *("--target-path", str(folder.work / "target"), "--log-path", str(folder.work / "logs")),
        *("--vars", json.dumps({"out": "."}), "--no-write-json"),
        *("--log-level", "none", "--log-level-file", "info"),
        *("--exclude-resource-type", "unit_test", *select),
    ]
    # Working from the folder keeps its name out of dbt's Jinja and URL parsing.
    with contextlib.chdir(folder.root):
        outcome: Any = dbtRunner(callbacks=[report]).invoke(arguments)
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    if outcome.exception:
        raise ChurnError(_cause(str(outcome.exception)))
    for result in outcome.result or ():
        if result.status == "error":
            raise ChurnError(_cause(result.message))
        if result.status == "fail":
            raise ChurnError(f"The data test {result.node.name} failed. {result.message}.")
