"""Everything before the first model: settle the settings, then land the data if it is new."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import duckdb

from churn.errors import ChurnError
from churn.folder import Folder
from churn.history.models import ModelFile
from churn.history.recognition import admit, is_subset, require_whole_histories
from churn.history.store import Store
from churn.landing.calendar import Calendar, require_history
from churn.landing.land import calendar_of, configure, land
from churn.settings import PERIOD_DAYS, Settings, layered, project_defaults, validated
from churn.sql import Connection, create_table, render, rows, scalar

_FILE_SETTINGS = ("transactions", "customers", "events")
# A whole build trains, replays a past day or scores. The others go on from the last whole build.
Purpose = Literal["train", "replay", "score", "rebuild", "inspect"]


@dataclass
class Memory:
    """What the working file remembers, so that a plain `dbt build` repeats the last run."""

    with_the_data: dict[str, Any] = field(default_factory=dict)
    for_one_build: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    purpose: Purpose = "train"


@dataclass(frozen=True)
class Prepared:
    settings: Settings
    own_vars: dict[str, Any]  # those that an analyst declared for their own models
    dropped: list[str]  # settings that the last run was given, and this one was not
    subset: Folder | None = None  # where to build instead, for a file of only some customers


@contextmanager
def _connected(path: Path) -> Iterator[Connection]:
    try:
        with duckdb.connect(path) as db:
            yield db
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        if "lock" in str(error).lower().split() or "another process" in str(error):
            raise ChurnError(f"Another program has {path} open. Close it, and run again.") from None
        raise ChurnError(f"Cannot write {path}: {error}. Make room, and run again.") from None
    except duckdb.OutOfMemoryException:
        raise ChurnError("Out of memory while reading. Raise the setting `memory_limit`.") from None


def recall(folder: Folder) -> Memory:
    if not folder.working_file.exists():
        return Memory()
    with _connected(folder.working_file) as db:
        try:
            return Memory(**json.loads(scalar(db, "select memory from landed.settings")))
        except duckdb.CatalogException:
            return Memory()


def _with_absolute_paths(values: Mapping[str, Any], base: Path) -> dict[str, Any]:
    absolute = dict(values)
    for name in _FILE_SETTINGS:
        if paths := values.get(name):
            listed = paths if isinstance(paths, list | tuple) else [paths]
            absolute[name] = [str(base / Path(str(path)).expanduser()) for path in listed]
    return absolute


def _file_name(db: Connection) -> str:
    return str(
        scalar(db, "select split_part(detail, ': ', 1) from landed.account order by position")
    )


def _subset_calendar(db: Connection, store: Store, settings: Settings) -> Calendar:
    """A few customers' silence says nothing of the date, so the last run's stands."""
    (days,) = rows(db, render("order_totals"))
    as_of = settings.as_of or max(filter(None, [days["last_day"], *store.days("runs")]))
    if not settings.label and not (days["first_day"] and days["first_day"] <= as_of):
        raise ChurnError(
            f"{_file_name(db)} has no purchase up to {as_of}. Run `churn check` on it."
        )
    return Calendar(days["first_day"] or as_of, as_of, [])


def _settle(
    db: Connection, store: Store, settings: Settings, memory: Memory, *, subset: bool = False
) -> None:
    """Writes `landed.settings`, and for scoring, the tables that training would have built."""
    file = _file_name(db)
    calendar = _subset_calendar(db, store, settings) if subset else calendar_of(db, settings, file)
    if not settings.label and not subset:
        require_history(calendar, settings.window_days, file)
    facts = {
        **settings.model_dump(mode="json"),
        "as_of": calendar.as_of,
        "first_day": calendar.first_day,
        "period_days": PERIOD_DAYS,
        "purpose": "subset" if subset else memory.purpose,
        "all_settings": settings.model_copy(update={"as_of": calendar.as_of}).model_dump_json(),
        "memory": json.dumps(asdict(memory), default=str),
    }
    db.begin()
    # Tables built under other settings must not mix with new ones.
    for stale in rows(db, render("built_relations")):
        db.execute(stale["drop_statement"])
    create_table(db, "facts", {"facts": "json"}, [{"facts": facts}])
    db.execute(render("settings"))
    holes: list[Any] = [{"first_day": first, "last_day": last} for first, last in calendar.holes]
    create_table(db, "landed.holes", {"first_day": "date", "last_day": "date"}, holes)
    if memory.purpose == "score":
        model, inputs = (
            ModelFile.latest(store, calendar.as_of),
            scalar(db, "select inputs from landed.settings"),
        )
        model.require_like(settings, inputs, None if subset else calendar.first_day, calendar.as_of)
        model.restore(db)
    db.commit()


def _land_afresh(folder: Folder, settings: Settings, memory: Memory) -> Folder | None:
    """Lands into a new file, so bad input or a kill leaves the last data in place."""
    store, is_scoring = Store(folder.history), memory.purpose == "score"
    draft = folder.fresh("landing") / folder.working_file.name
    try:
        with _connected(draft) as db:
            configure(db, settings)
            trained = ModelFile.latest(store, settings.as_of).attributes if is_scoring else None
            land(db, settings.model_copy(update={"trained_attributes": trained}))
            subset = is_scoring and is_subset(db, store, settings)
            _settle(db, store, settings, memory, subset=subset)
            if subset:
                require_whole_histories(db, store, _file_name(db))
            else:
                admit(db, store, settings, _file_name(db), may_clear=not is_scoring)
            db.execute("checkpoint")
        target = Folder(folder.fresh("subset")) if subset else folder
        target.replace_working_file(draft)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)
    return target if subset else None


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
    defaults = _with_absolute_paths(project_defaults(project), project)
    given = _with_absolute_paths(given, Path.cwd())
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
    names_data = is_whole and ("transactions" in given or is_standing)
    # A table read for scoring was not searched for columns that give the answer away.
    was_read_for_scoring = settings.label and (last.purpose, purpose) == ("score", "train")
    subset = None
    if names_data or was_read_for_scoring or settings.reading.keys() & changed:
        subset = _land_afresh(folder, settings, memory)
    elif changed or purpose == "score" or memory.purpose != last.purpose:
        with _connected(folder.working_file) as db:
            _settle(db, Store(folder.history), settings, memory)
    own_vars = {name: values[name] for name in values.keys() - Settings.model_fields.keys()}
    dropped = [name for name in changed if name in last.with_the_data.keys() - {"as_of", *values}]
    return Prepared(settings, own_vars, dropped, subset)
