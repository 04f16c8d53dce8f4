"""Runs `dbt build` in this process, and turns its failures into sentences."""

import contextlib
import json
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from churn.cli.parse_cache import reusing_parse
from churn.errors import ChurnError
from churn.settings import INPUTS, Settings

_FOR_PYTHON_ALONE = {*INPUTS, "query", "write_to", "out"}


def _vars_asked_for(project: Path) -> set[str]:
    asked: set[str] = set()
    for folder, subfolders, names in os.walk(project):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name != "target"]
        for name in (name for name in names if name.endswith((".sql", ".yml", ".yaml"))):
            text = Path(folder, name).read_text(encoding="utf-8", errors="replace")
            asked.update(re.findall(r"""\bvar\(\s*['"](\w+)""", text))
    return asked


def _cause(message: str) -> str:
    """The sentence that a model or a test raised, without dbt's wrapping."""
    for marker in ("ChurnError: ", "Invalid Input Error: "):
        if marker in message:
            return " ".join(message.rpartition(marker)[2].split("\n\n")[0].split())
    if full := re.search(
        r"(Could not write file|No space left on device|File too large).*", message
    ):
        return f"{full[0]}. Make room, and run again."
    if "Out of Memory Error" in message:
        return "Out of memory. Raise the setting `memory_limit`."
    if "libomp" in message:
        return "XGBoost needs OpenMP. On macOS, install it with `brew install libomp`."
    return message.strip()


@contextlib.contextmanager
def _telling_dbt(command: Mapping[str, Any]) -> Iterator[None]:
    """For this build alone: a later one in the same process must not inherit it."""
    os.environ["CHURN_COMMAND"] = json.dumps(command)
    try:
        yield
    finally:
        del os.environ["CHURN_COMMAND"]


@dataclass(frozen=True)
class DbtBuild:
    project: Path
    profiles: Path
    target: str
    work: Path  # for dbt's own files
    is_host: bool = False

    def run(
        self, command: Mapping[str, Any], selection: Sequence[str], on_start: Callable[[str], None]
    ) -> None:
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        def report(event: Any) -> None:
            if event.info.name == "LogStartLine":
                on_start(model := event.data.node_info.node_name)
                if model == "landing":
                    # Python is idle while SQL runs, and would later keep a core idle as it imports.
                    threading.Timer(0.2, import_module, ["churn.job.fitting"]).start()

        # A host's own `as_of` or `seed` is not ours to set.
        asked = set() if self.is_host else _vars_asked_for(self.project)
        # dbt parses afresh whenever --vars differ, so a setting is one only if SQL asks for it.
        unasked = _FOR_PYTHON_ALONE | (Settings.model_fields.keys() - asked)
        as_vars = {name: value for name, value in command.items() if name not in unasked}
        of_the_profile = {} if self.is_host else {"out": "."}
        parse = reusing_parse(self.project, self.target, self.work / "target")
        arguments = [
            *("build", *selection, "--target", self.target),
            *("--project-dir", str(self.project), "--profiles-dir", str(self.profiles)),
            *("--target-path", str(self.work / "target"), "--log-path", str(self.work / "logs")),
            *("--vars", json.dumps(as_vars | of_the_profile, ensure_ascii=False)),
            *("--no-write-json", "--log-level", "none", "--log-level-file", "info"),
        ]
        with _telling_dbt(command), contextlib.nullcontext() if as_vars else parse:
            outcome: Any = dbtRunner(callbacks=[report]).invoke(arguments)
            DuckDBConnectionManager.close_all_connections()
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise KeyboardInterrupt
        if isinstance(outcome.exception, OSError):
            raise outcome.exception
        if outcome.exception:
            raise ChurnError(_cause(str(outcome.exception)))
        for result in outcome.result or ():
            if result.status == "error":
                raise ChurnError(_cause(result.message))
            if result.status == "fail":
                raise ChurnError(f"The data test {result.node.name} failed. {result.message}.")
