"""Everything before the first model: settle the settings, then land the data if it is new."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from churn.errors import ChurnError
from churn.folder import Folder
from churn.landing.calendar import require_history
from churn.landing.land import calendar_of, configure, land
from churn.landing.sql import Connection, create_table, render, rows, scalar
from churn.settings import PERIOD_DAYS, Settings, layered, project_defaults, validated

_FILE_SETTINGS = ("transactions", "customers", "events")


@dataclass
class Memory:
    """What the working file remembers, so that a plain `dbt build` repeats the last run."""

    with_the_data: dict[str, Any] = field(default_factory=dict)
    for_one_build: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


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


def _recall(folder: Folder) -> Memory:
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


def _store(db: Connection, settings: Settings, memory: Memory) -> None:
    file = scalar(db, "select split_part(detail, ': ', 1) from landed.account order by position")
    calendar = calendar_of(db, settings, file)
    if not settings.label:
        require_history(calendar, settings.window_days, file)
    facts = {
        **settings.model_dump(mode="json"),
        "as_of": calendar.as_of,
        "first_day": calendar.first_day,
        "period_days": PERIOD_DAYS,
        "is_generated": not settings.transactions,
        "is_labelled": bool(settings.label),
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
    db.commit()


def _land_afresh(folder: Folder, settings: Settings, memory: Memory) -> None:
    """Lands into a new file, so bad input or a kill leaves the last data in place."""
    if not settings.transactions and folder.has_real_results:
        raise ChurnError(
            f"{folder.root} holds results from real data, which a generated shop must not replace. "
            "Name the file again, or choose another folder with --out."
        )
    draft = folder.fresh("landing") / folder.working_file.name
    try:
        with _connected(draft) as db:
            configure(db, settings)
            land(db, settings)
            _store(db, settings, memory)
            db.execute("checkpoint")
        folder.working_file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        draft.replace(folder.working_file)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


def prepare(
    folder: Folder, project: Path, given: Mapping[str, Any], *, is_partial: bool = False
) -> Settings:
    """Settings come from dbt_project.yml, then those given with the data, then those given now."""
    defaults = _with_absolute_paths(project_defaults(project), project)
    given = _with_absolute_paths(given, Path.cwd())
    last = _recall(folder)
    names_data = "transactions" in given and not is_partial
    if names_data:
        memory = Memory(with_the_data=given)
    else:
        memory = Memory(last.with_the_data, given or (last.for_one_build if is_partial else {}))
    settings = validated(defaults, layered(memory.with_the_data, memory.for_one_build))
    memory.settings = settings.model_dump(mode="json")

    changed = sorted(k for k, value in memory.settings.items() if last.settings.get(k) != value)
    if is_partial and last.settings and changed:
        raise ChurnError(
            f"Setting `{changed[0]}` differs from the last build's, and every model must use the "
            "same. Run one whole `dbt build` first."
        )
    if last.settings.get("transactions") and not settings.transactions:
        raise ChurnError(
            f"Real data has landed in {folder.root}, which a generated shop must not replace. "
            "Name the file again, or choose another folder with --out."
        )
    # A file named in dbt_project.yml is today's export: every whole build reads it again.
    is_standing = bool(defaults["transactions"]) and "transactions" not in memory.with_the_data
    if names_data or (is_standing and not is_partial) or settings.reading.keys() & changed:
        _land_afresh(folder, settings, memory)
    elif changed:
        with _connected(folder.working_file) as db:
            _store(db, settings, memory)
    return settings
