"""Runs `dbt build` with the command's settings as vars, saying how far it has got."""

import atexit
import contextlib
import gc
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import click

from churn.cli import project
from churn.cli.dbt_build import DbtBuild
from churn.errors import ChurnError
from churn.folder import HOST_RESULTS, Folder
from churn.ingest.files import listed_files
from churn.job.choices import Choices, Project, saved_settings
from churn.settings import INPUTS, is_path
from churn.warehouse.on_duckdb import DuckDB

# The dbt model that starts each stage.
_STAGES = {
    "landing": "Reading the data",
    "stg_customers": "Building snapshots",
    "rfm_features": "Building features",
    "scoring_models": "Fitting and backtesting the models",
    "scores": "Scoring customers",
    "action_options": "Choosing actions",
    "published": "Publishing",
}


@dataclass
class Builder:
    folder: Folder
    started: float = field(default_factory=time.monotonic)

    def say(self, stage: str) -> None:
        click.echo(f"{time.monotonic() - self.started:4.0f}s  {stage}", err=True)

    def built_settings(self) -> dict[str, Any] | None:
        """On DuckDB, those of the last build, unless `work/` has been deleted."""
        if not self.folder.working_file.exists():
            return None
        with DuckDB.connected(self.folder.working_file) as db:
            return next(iter(db.rows("from settings")), None) if db.has_table("settings") else None

    def has_built(self) -> bool:
        return self.folder.engine != "duckdb" or bool(self.built_settings())

    def _checked(self, given: Mapping[str, Any]) -> Choices:
        """A slip in a setting or a file's name need not wait for dbt."""
        choices = Choices.made(Project.at(project.current(), is_host=False), self.folder, given)
        for role in INPUTS:
            listed_files([name for name in choices.command.get(role) or () if is_path(name)])
        earlier = saved_settings(self.folder)["given"].keys() - {"as_of"}
        if dropped := sorted(earlier - choices.with_the_data.keys() - choices.command.keys()):
            self.say(f"Unlike the last run, this one is without: {', '.join(dropped)}")
        return choices

    def build(
        self, given: Mapping[str, Any], selection: Sequence[str] = ("--selector", "job")
    ) -> None:
        choices = self._checked(given)

        def report(model: str) -> None:
            is_skipped = model == "scoring_models" and not choices.settings.train
            if model in _STAGES and not (is_skipped or choices.settings.is_replayed):
                self.say(_STAGES[model])

        root, engine = project.current(), self.folder.engine
        # Working from the folder keeps its name out of dbt's Jinja and URL parsing.
        with contextlib.chdir(self.folder.root):
            build = DbtBuild(root, root, engine, self.folder.work)
            build.run(choices.command, selection, report)

    def score(self, given: Mapping[str, Any]) -> bool:
        """Whether the data held only some of the customers, whose scores went to a list."""
        self.build({**given, "train": False, "allow_subset": True})
        return bool((self.built_settings() or {}).get("is_subset"))


def is_hosts(folder: Folder) -> bool:
    """A host's build makes its tables in its own database."""
    return folder.root.parent.name == HOST_RESULTS or (
        not project.enclosing()
        and folder.has_results
        and folder.root == project.host_results(folder.root.name)
    )


def without_sweeping() -> None:
    """dbt makes millions of objects that last. Sweeping them, and again at exit, takes seconds."""
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)


@contextlib.contextmanager
def building_in(folder: Folder) -> Iterator[Builder]:
    if is_hosts(folder):
        raise ChurnError(f"{folder.root} belongs to this project's own build. Use `dbt build`.")
    without_sweeping()
    with folder.locked():
        yield Builder(folder)
