"""Everything before the first model: settle the settings, then land the data if it is new."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from churn.engine import landed
from churn.errors import ChurnError
from churn.folder import Folder
from churn.history.models import ModelFile
from churn.history.recognition import admit, is_subset, require_whole_histories
from churn.history.store import Store
from churn.landing.land import land
from churn.settings import Settings, is_table_name, layered, project_defaults, validated
from churn.settling import Memory, Purpose, file_name, settle
from churn.sql import scalar
from churn.workspace import drafting, working

_FILE_SETTINGS = ("transactions", "customers", "events")


@dataclass(frozen=True)
class Prepared:
    settings: Settings
    own_vars: dict[str, Any]  # those that an analyst declared for their own models
    dropped: list[str]  # settings that the last run was given, and this one was not
    subset: Folder | None = None  # where to build instead, for a file of only some customers


def recall(folder: Folder) -> Memory:
    with working(folder) as db:
        if not db:
            return Memory()
        return Memory(**json.loads(scalar(db, f"select memory from {landed(db, 'settings')}")))


def _located(values: Mapping[str, Any], base: Path, folder: Folder) -> dict[str, Any]:
    """Files get absolute paths. On Spark, a name that is no file is a table's."""

    def locate(name: str) -> str:
        path = base / Path(name).expanduser()
        if folder.target == "duckdb" or path.exists():
            return str(path)
        in_files = re.fullmatch(r"(\w+)\.`([^:`]+)`", name)  # such as parquet.`data/orders`
        return f"{in_files[1]}.`{os.path.normpath(base / in_files[2])}`" if in_files else name

    located = dict(values)
    for setting in _FILE_SETTINGS:
        if names := values.get(setting):
            listed = names if isinstance(names, list | tuple) else [names]
            located[setting] = [locate(str(name)) for name in listed]
    return located


def _land_afresh(folder: Folder, settings: Settings, memory: Memory) -> Folder | None:
    """Lands in a draft, so bad input or a kill leaves the last data in place."""
    store, is_scoring = Store(folder.history), memory.purpose == "score"
    with drafting(folder) as db:
        trained = ModelFile.latest(store, settings.as_of).attributes if is_scoring else None
        land(db, settings.model_copy(update={"trained_attributes": trained}))
        subset = is_scoring and is_subset(db, store, settings)
        if subset and folder.target != "duckdb":
            raise ChurnError(
                f"{file_name(db)} holds only some of the customers. On Spark, score them all."
            )
        settled = settle(db, store, settings, memory, is_subset=subset)
        if subset:
            require_whole_histories(db, store, file_name(db))
        else:
            admit(db, store, settings, file_name(db), may_clear=not is_scoring)
        settled.write(db)
    return folder.for_subset if subset else None


def _remembered(
    folder: Folder, last: Memory, defaults: dict[str, Any], given: dict[str, Any], purpose: Purpose
) -> Memory:
    """Which earlier settings a build starts from, beside those of dbt_project.yml."""
    if purpose in ("rebuild", "inspect"):
        return Memory(last.with_the_data, given or last.for_one_build, purpose=last.purpose)
    if "transactions" not in given:
        return Memory(last.with_the_data, given, purpose=purpose)
    if purpose == "score":
        as_of = validated(defaults, given).as_of
        given = layered(ModelFile.latest(Store(folder.history), as_of).given, given)
    return Memory(given, purpose=purpose)


def prepare(folder: Folder, project: Path, given: Mapping[str, Any], purpose: Purpose) -> Prepared:
    """Settings come from dbt_project.yml, then those given with the data, then those given now."""
    defaults = _located(project_defaults(project), project, folder)
    given = _located(given, Path.cwd(), folder)
    last, is_whole = recall(folder), purpose not in ("rebuild", "inspect")
    memory = _remembered(folder, last, defaults, given, purpose)
    values = layered(memory.with_the_data, memory.for_one_build)
    settings = validated(defaults, values)
    memory.settings = settings.model_dump(mode="json")

    changed = sorted(k for k, value in memory.settings.items() if last.settings.get(k) != value)
    if not is_whole and last.settings and changed:
        raise ChurnError(
            f"Setting `{changed[0]}` differs from the last build's, and every model must use the "
            "same. Run one whole `dbt build` first."
        )
    if purpose == "rebuild" and last.purpose != "train":
        raise ChurnError(
            "The last build only scored, so there is no training to go on from. "
            "Use `churn run FILE` or a whole `dbt build` first."
        )
    is_real = last.settings.get("transactions") or folder.has_real_results
    if is_real and not settings.transactions:
        raise ChurnError(
            f"{folder.root} holds real data, which a generated shop must not replace. "
            "Name the file again, or choose another folder with --out."
        )
    # A file named in dbt_project.yml is today's export: every whole build reads it again.
    is_standing = bool(defaults["transactions"]) and "transactions" not in memory.with_the_data
    # A Spark table is read in place, so it may have changed too.
    is_table = any(map(is_table_name, settings.transactions))
    names_data = is_whole and ("transactions" in given or is_standing or is_table)
    # A table read for scoring was not searched for columns that give the answer away.
    was_read_for_scoring = settings.label and (last.purpose, purpose) == ("score", "train")
    subset = None
    if names_data or was_read_for_scoring or settings.reading.keys() & changed:
        subset = _land_afresh(folder, settings, memory)
    elif changed or purpose == "score" or memory.purpose != last.purpose:
        with working(folder) as db:
            settle(db, Store(folder.history), settings, memory).write(db)
    own_vars = {name: values[name] for name in values.keys() - Settings.model_fields.keys()}
    dropped = [name for name in changed if name in last.with_the_data.keys() - {"as_of", *values}]
    return Prepared(settings, own_vars, dropped, subset)
