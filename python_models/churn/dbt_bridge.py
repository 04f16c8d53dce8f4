"""The one module that imports dbt: it starts a build, and prepares the folder for any build."""

import contextlib
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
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
from churn.preparation import Prepared, Purpose, prepare
from churn.settings import Settings

# The folders that are ready for a build in this process, and the locks that plain dbt holds.
_prepared: dict[Folder, Settings] = {}
_locks: list[FileLock] = []


def _purpose(flags: Any) -> Purpose:
    if flags.WHICH not in ("build", "run"):
        return "inspect"
    if flags.SELECTOR == "score":
        return "score"
    return "rebuild" if flags.SELECT or flags.SELECTOR not in (None, "job") else "train"


class Plugin(BasePlugin):
    """dbt-duckdb calls this around its first connection, before any model runs."""

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:  # noqa: ARG002
        self.folder = Folder.of_working_file(creds.path)
        if self.folder in _prepared:
            return
        flags: Any = get_flags()  # type: ignore[no-untyped-call]
        given = {name: value for name, value in flags.VARS.items() if name != "out"}
        try:
            _locks.append(self.folder.lock())
            ready = prepare(self.folder, Path(flags.PROJECT_DIR).resolve(), given, _purpose(flags))
        except ChurnError as error:
            raise DbtRuntimeError(str(error)) from None
        if ready.subset:
            shutil.rmtree(ready.subset.root)
            raise DbtRuntimeError(
                "The file holds only some of the customers. Use `churn score FILE`."
            )
        _prepared[self.folder] = ready.settings

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        configure(conn, _prepared[self.folder])
        conn.execute("set global preserve_insertion_order = false")

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        cursor.execute("set enable_progress_bar = false")


def _cause(message: str) -> str:
    """The sentence that a model or a test raised, without dbt's wrapping."""
    for marker in ("ChurnError: ", "Invalid Input Error: "):
        if marker in message:
            return " ".join(message.rpartition(marker)[2].split("\n\n")[0].split())
    if full := re.search(r"Could not write file.*", message):
        return f"{full[0]}. Make room, and run again."
    if "Out of Memory Error" in message:
        return "Out of memory. Raise the setting `memory_limit`."
    return message.strip()


def _options(project: Path, folder: Folder, own_vars: dict[str, Any]) -> list[str]:
    return [
        *("--project-dir", str(project), "--profiles-dir", str(project)),
        *("--target-path", str(folder.work / "target"), "--log-path", str(folder.work / "logs")),
        *("--vars", json.dumps({**own_vars, "out": "."}, default=str), "--no-write-json"),
        *("--log-level", "none", "--log-level-file", "info"),
    ]


def parse(project: Path, folder: Folder) -> None:
    """Fills dbt's cache of the parsed project. The build reports any error."""
    dbtRunner().invoke(["parse", *_options(project, folder, {})])


def build(
    project: Path, folder: Folder, ready: Prepared, selector: str, on_step: Callable[[str], None]
) -> None:
    """`dbt build` on a prepared folder. It writes nowhere else."""

    def report(event: EventMsg) -> None:
        if event.info.name == "LogStartLine":
            data: Any = event.data
            on_step(data.node_info.node_name)

    arguments = ["build", *_options(project, folder, ready.own_vars), "--selector", selector]
    _prepared[folder] = ready.settings
    # Working from the folder keeps its name out of dbt's Jinja and URL parsing.
    with contextlib.chdir(folder.root):
        outcome: Any = dbtRunner(callbacks=[report]).invoke(arguments)
        DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise KeyboardInterrupt
    if outcome.exception:
        raise ChurnError(_cause(str(outcome.exception)))
    for result in outcome.result or ():
        if result.status == "error":
            raise ChurnError(_cause(result.message))
        if result.status == "fail":
            raise ChurnError(f"The data test {result.node.name} failed. {result.message}.")
