"""The library's one use of dbt: it starts a build, and prepares the folder for any build."""

import contextlib
import json
import os
import re
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.factory import load_plugin
from dbt.cli.main import dbtRunner
from dbt.config.profile import Profile, read_profile
from dbt.config.renderer import ProfileRenderer
from dbt.flags import get_flags
from dbt_common.context import set_invocation_context
from dbt_common.events.base_types import EventMsg
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection
from filelock import FileLock

from churn.errors import ChurnError
from churn.folder import Folder
from churn.landing.land import POOL_MB, configure
from churn.preparation import Prepared, prepare
from churn.settings import Settings
from churn.settling import Purpose

# The folders that are ready for a build in this process, and the locks that plain dbt holds.
_prepared: dict[Folder, Settings] = {}
_locks: list[FileLock] = []
_refusals: list[str] = []
_preparing = threading.Lock()


def _purpose(flags: Any) -> Purpose:
    if flags.WHICH not in ("build", "run"):
        return "inspect"
    if flags.SELECTOR == "score":
        return "score"
    return "rebuild" if flags.SELECT or flags.SELECTOR not in (None, "job") else "train"


def prepared(folder: Folder) -> Settings:
    """Both adapters call this as they connect, before any model runs."""
    with _preparing:
        if folder in _prepared:
            return _prepared[folder]
        if _refusals:  # dbt connects again as it stops
            raise DbtRuntimeError(_refusals[0])
        flags: Any = get_flags()  # type: ignore[no-untyped-call]
        given = {name: value for name, value in flags.VARS.items() if name != "out"}
        try:
            _locks.append(folder.lock())
            ready = prepare(folder, Path(flags.PROJECT_DIR).resolve(), given, _purpose(flags))
            if ready.subset:
                shutil.rmtree(ready.subset.root)
                raise ChurnError(
                    "The file holds only some of the customers. Use `churn score FILE`."
                )
        except ChurnError as error:
            _refusals.append(str(error))
            raise DbtRuntimeError(str(error)) from None
        return _prepared.setdefault(folder, ready.settings)


def spark_folder(project: Path, root: Path) -> Folder:
    """With the cluster and the schema that profiles.yml names."""
    set_invocation_context(os.environ)
    try:
        _, target = Profile.render_profile(
            read_profile(str(project))["churn"], "churn", "spark", ProfileRenderer()
        )
        del target["threads"]
        credentials: Any = load_plugin(target.pop("type"))
        folder: Folder = credentials.from_dict(target).folder(root)
    except (ImportError, DbtRuntimeError) as error:
        raise ChurnError(str(error)) from None
    return folder


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:  # noqa: ARG002
        self.folder = Folder.of_working_file(creds.path)
        self.settings = prepared(self.folder)

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        # The pool is not given back while the models are fitted, so small data gets a small one.
        data_mb = self.folder.working_file.stat().st_size // 10**6
        configure(conn, self.settings, min(3 * data_mb, POOL_MB))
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
        *("--target", folder.target),
        *("--target-path", str(folder.work / "target"), "--log-path", str(folder.work / "logs")),
        *("--vars", json.dumps({**own_vars, "out": "."}, default=str), "--no-write-json"),
        *("--log-level", "none", "--log-level-file", "info"),
    ]


def parse(project: Path, folder: Folder) -> Any:
    """The project's manifest, or None after an error, which the build will report."""
    return dbtRunner().invoke(["parse", *_options(project, folder, {})]).result


def build(
    project: Path,
    folder: Folder,
    ready: Prepared,
    selector: str,
    on_step: Callable[[str], None],
    manifest: Any = None,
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
        # An analyst's own vars may change what a parse finds.
        outcome: Any = dbtRunner(None if ready.own_vars else manifest, [report]).invoke(arguments)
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
