"""A build's settings: the project's, then those saved with the data, then the command's."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml

from churn.archive.models import ModelFile
from churn.archive.store import Store
from churn.errors import ChurnError
from churn.folder import SETTINGS, Folder
from churn.ingest.fetching import is_database
from churn.settings import (
    INPUTS,
    Settings,
    layered,
    project_vars,
    require_known,
    shipped_project,
    validated,
)
from churn.urls import scheme_of

_OF_ONE_BUILD = ("out", "train", "audit", "allow_subset", "is_replayed", "allow_fewer_customers")
_OF_ONE_DAY = ("transactions", "customers", "events", "as_of")
_READ_BY_SQL = {
    *(f"{role}_table" for role in ("transactions", "subscriptions", "customers", "events")),
    *("tiers_table", "actions_table", "feature_models"),
}
_HEADING = """\
# Written by churn. A build that names no file uses what was `given` with the last one.
# Each holds until its value in dbt_project.yml is no longer the one under `instead_of`.
"""
_AS_VARS = {
    r"--set '(\w+)=([^']*)'": r"`\1: \2`",
    r"--set (\w+)=([\w-]+|[.,])": r"`\1: \2`",
    r'--column "([\w.]+)=([^"]+)"': r"`columns: {\1: \2}`",
    r"--column ([\w.]+)=(\w+)": r"`columns: {\1: \2}`",
    r"--column ([\w.]+)=": r"`columns: {\1: null}`",
    r"--column": "`columns`",
    r"--(as|snapshot)-(of|date)": r"`\1_\2`",
    r"--(customers|events) FILE": r"`\1_table`",
    r"--(\w+)": r"`\1`",
    r"`churn run( FILE)?`( or `dbt build`)?": "`dbt build`",
}


def as_vars(message: str) -> str:
    """A remedy that is worded for the command line, in the words of dbt_project.yml."""
    for option, var in _AS_VARS.items():
        message = re.sub(option, var, message)
    return message


def _plain(values: Any) -> Any:
    """As JSON would give them back, so that a day equals its text."""
    return json.loads(json.dumps(values, default=str))


def _located(values: Mapping[str, Any], base: Path, engine: str) -> dict[str, Any]:
    """Files get absolute paths. Beside a database, and on Spark, any other name is a table's."""

    def locate(name: str, *, may_be_table: bool) -> str:
        if scheme_of(name) == "sqlite":  # three slashes and a path, which may start with a fourth
            path = name.partition("://")[2]
            name = path if os.path.exists(path) else path[1:]  # noqa: PTH110
        elif scheme_of(name):
            return name
        file = str(base / os.path.expanduser(name))  # noqa: PTH111
        if not may_be_table or os.path.exists(file):  # noqa: PTH110 (a query is too long for Path's)
            return file
        in_files = re.fullmatch(r"(\w+)\.`([^:`]+)`", name)  # such as parquet.`data/orders`
        is_sparks = in_files and engine == "spark"
        return (
            f"{in_files[1]}.`{os.path.normpath(base / in_files[2])}`"
            if in_files and is_sparks
            else name
        )

    located, has_tables = dict(values), engine == "spark"
    for setting in INPUTS:
        if names := values.get(setting):
            listed = names if isinstance(names, list | tuple) else [names]
            located[setting] = [locate(str(name), may_be_table=has_tables) for name in listed]
            if setting == "transactions":
                has_tables |= is_database(located[setting][0]) or bool(values.get("query"))
    return located


@dataclass(frozen=True)
class Project:
    """A project's settings as its files have them."""

    root: Path
    is_host: bool
    written: dict[str, Any]  # under `vars`, or in a host under `vars: churn:`

    @classmethod
    def at(cls, root: Path, *, is_host: bool, rendered: Mapping[str, Any] = {}) -> Self:
        """`rendered` has the values whose Jinja dbt has worked out."""
        found = project_vars(root)
        # A host's own vars are not ours, even if one is called `seed` or `events`.
        scoped = dict(found.pop("churn", None) or {})
        require_known(scoped, project_vars(shipped_project()))
        # dbt shows SQL both kinds alike, so there a shared name needs an answer.
        for name in sorted(_READ_BY_SQL & found.keys() - scoped.keys()) if is_host else ():
            raise ChurnError(
                f"In dbt_project.yml, move `{name}` one level down, under `vars: churn:`. "
                f"If it is your project's own, keep it, and add `{name}: null` there."
            )
        written = scoped if is_host else found | scoped
        return cls(root, is_host, {name: rendered.get(name, v) for name, v in written.items()})

    def values(self, engine: str) -> dict[str, Any]:
        values = layered(project_vars(shipped_project()), _plain(self.written))
        return _located(values, self.root, engine)


def saved_settings(folder: Folder) -> dict[str, dict[str, Any]]:
    path = folder.root / SETTINGS
    try:
        saved = yaml.safe_load(path.read_text(encoding="utf-8")) if path.exists() else {}
        return {part: _plain(dict(saved.get(part) or {})) for part in ("given", "instead_of")}
    except (yaml.YAMLError, AttributeError, TypeError, ValueError):
        raise ChurnError(f"{path} is damaged. Delete it, and name the file again.") from None


def _unless_edited(
    given: Mapping[str, Any], instead_of: Mapping[str, Any], project: Mapping[str, Any]
) -> dict[str, Any]:
    edited = {name for name, value in instead_of.items() if project.get(name) != value}
    if "transactions" in edited:
        return {}  # they all went with the other data
    return {name: value for name, value in given.items() if name in project.keys() - edited}


@dataclass(frozen=True)
class Choices:
    settings: Settings
    project: dict[str, Any]
    with_the_data: dict[str, Any]
    command: dict[str, Any]

    @classmethod
    def made(cls, project: Project, folder: Folder, command: Mapping[str, Any]) -> Self:
        values = project.values(folder.engine)
        if project.is_host:
            command = {name: value for name, value in command.items() if name in values}
        command = _located(_plain(command), Path.cwd(), folder.engine)
        if command.get("table"):
            command = {"query": None, **command}  # not the one that the model remembers
        names_data = "transactions" in command
        saved = (
            {}
            if names_data or project.is_host
            else _unless_edited(**saved_settings(folder), project=values)
        )
        earlier = layered(saved, command if names_data else {})
        settings = validated(values, layered(earlier, command))
        if not settings.train:
            model = ModelFile.latest(Store(folder.history), settings.as_of)
            earlier = layered(_unless_edited(model.given, model.instead_of, values), earlier)
            settings = validated(values, layered(earlier, command))
        kept = {name: value for name, value in earlier.items() if name not in _OF_ONE_BUILD}
        return cls(settings, values, kept, dict(command))

    def _instead_of(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"given": dict(given), "instead_of": {name: self.project[name] for name in given}}

    @property
    def for_the_model(self) -> dict[str, Any]:
        """What scoring inherits. A setting for one build is not, unless it shapes the model."""
        shaping = {n: v for n, v in self.command.items() if n in ("window_days", "horizons")}
        given = layered(self.with_the_data, shaping)
        return self._instead_of({n: v for n, v in given.items() if n not in _OF_ONE_DAY})

    def save(self, folder: Folder) -> None:
        if "transactions" in self.command:
            content = yaml.safe_dump(self._instead_of(self.with_the_data), allow_unicode=True)
            with folder.drafts() as drafts:
                (drafts / SETTINGS).write_text(_HEADING + content, encoding="utf-8")
                folder.move_in(drafts, [SETTINGS])
