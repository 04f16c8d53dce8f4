"""The first step of a build: lands the data if it is new, judges it, and settles the as-of."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml

from churn.archive import people
from churn.archive.models import ModelFile
from churn.archive.recognition import Likeness
from churn.archive.store import Store
from churn.errors import ChurnError
from churn.folder import HOST_RESULTS, Folder
from churn.ingest.account import Account
from churn.ingest.calendar import Calendar
from churn.ingest.files import size_of
from churn.ingest.inputs import (
    calendar_of,
    land_nothing,
    of_its_kind,
    purchases_per_day,
    require_matches,
    require_sound,
)
from churn.ingest.meanings import mentions
from churn.ingest.orders import undated_refunds
from churn.job.choices import Choices, Project, as_vars, saved_settings
from churn.job.freshness import land_if_new
from churn.job.opt_outs import honour_opt_outs
from churn.job.run import seen_from, warehouse_of
from churn.job.writing_back import require_reachable
from churn.settings import PERIOD_DAYS, Settings
from churn.warehouse import Relation, Session, Warehouse, records, typed
from churn.warehouse.on_duckdb import DuckDB

_OPTIONAL_COLUMNS = ("amount", "category", "channel", "discount")
_FLAGS = (
    *("is_generated", "is_labelled", "is_scoring", "is_subset", "is_replayed", "is_split_by_time"),
    *("has_amounts", "has_undated_refunds", "has_personal_ids", "trust_backtest"),
    "is_subscriptions",
)
_COUNTS = (
    "window_days",
    "period_days",
    "max_cutoffs",
    "training_rows",
    "backtest_rows",
    "seed",
    "grace_days",
)
_FIGURES = ("margin_rate", "customer_value", "budget", "contact_cost", "save_rate")
_TEXTS = (
    *("action_scheme", "currency", "treatment"),
    *("tier_scheme", "all_settings", "model_settings", "vars", "as_of_note", "id_type"),
    *("reference_key", "folder", "target", "landed_schema"),
)
TYPES = {
    **dict.fromkeys(("as_of", "first_day", "trained_on"), "date"),
    **dict.fromkeys(_COUNTS, "integer"),
    **dict.fromkeys(_FIGURES, "double"),
    **dict.fromkeys(_FLAGS, "boolean"),
    **dict.fromkeys(_TEXTS, "varchar"),
    **dict.fromkeys(("inputs", "excluded_features", "fixed_attributes", "campaigns"), "varchar[]"),
    **dict.fromkeys(("missing_from", "missing_until"), "date[]"),
    "horizons": "integer[]",
}


def _folder(project: Project, command: dict[str, Any], target: str, engine: str) -> Folder:
    """In a host, each target has its own, so that `dev` never touches the history of `prod`."""
    if project.is_host:
        out = command.get("out") or project.written.get("out") or HOST_RESULTS
        return Folder((project.root / out / target).resolve(), engine)
    # Where profiles.yml puts the working file
    usual = "warehouse" if target == "duckdb" else f"warehouse/{target}"
    if project.written.get("out") and not command.get("out"):
        raise ChurnError("Setting `out` is read by profiles.yml, so give it with --vars or --out.")
    return Folder(Path(command.get("out") or usual).resolve(), engine)


def _with_tables(settings: Settings, tables: dict[str, Any], project: Project) -> Settings:
    """`tables` has the name and the relation of each of a host's tables."""
    if "subscriptions" in tables:
        if "transactions" in tables:
            raise ChurnError("Set transactions_table or subscriptions_table, and not both.")
        tables = {"transactions" if r == "subscriptions" else r: t for r, t in tables.items()}
        settings = settings.model_copy(update={"kind": "subscriptions"})
    if project.is_host and not (tables.get("transactions") or settings.transactions):
        raise ChurnError(
            "churn has no orders to read. In dbt_project.yml, under `vars: churn:`, "
            """set transactions_table: "{{ ref('YOUR_ORDERS') }}"."""
        )
    for role in tables:
        if getattr(settings, role):
            raise ChurnError(f"Settings `{role}` and `{role}_table` are both set. Keep one.")
    names: dict[str, Any] = {role: (table["name"],) for role, table in tables.items()}
    relations = {table["name"]: table["relation"] for table in tables.values()}
    return settings.model_copy(update=names | {"relations": relations})


@contextmanager
def _in_a_hosts_words(project: Project) -> Iterator[None]:
    """Remedies are worded for the command line, which a host does not use."""
    try:
        yield
    except ChurnError as error:
        raise ChurnError(as_vars(str(error))) if project.is_host else error from None


@contextmanager
def _tuned(db: Warehouse, settings: Settings, *, is_host: bool) -> Iterator[None]:
    """A host's database keeps its own settings, unless it has asked for a memory limit."""
    if isinstance(db, DuckDB):
        db.tune(settings.memory_limit, None if is_host else size_of(settings.transactions))
    if is_host or not isinstance(db, DuckDB):
        yield
        return
    db.rows("set preserve_insertion_order = true")  # a row's place is its number in the file
    yield
    db.rows("set preserve_insertion_order = false")
    if not settings.memory_limit:
        db.fit_memory_to_the_data()


def _inputs(db: Warehouse, accounts: list[Account]) -> list[str]:
    """The optional files and columns that were given."""
    sums = ", ".join(f"sum(with_{name}) > 0 as {name}" for name in _OPTIONAL_COLUMNS)
    (given,) = db.rows(f"select {sums} from {db.landed('daily_purchases')}")
    return [name for name in given if given[name]] + [account.role for account in accounts[1:]]


def _subset_calendar(db: Warehouse, store: Store, settings: Settings, file: str) -> Calendar:
    """A few customers' silence says nothing of the date, so the last run's stands."""
    days = [day for day in purchases_per_day(db) if day <= date.today()]
    as_of = settings.as_of or max([*days, *store.days("runs", date.today())])
    if not settings.label and not (days and min(days) <= as_of):
        raise ChurnError(f"{file} has no purchase up to {as_of}. Run `churn check` on it.")
    return Calendar(min(days, default=as_of), as_of, [])


def _id_type(db: Warehouse, settings: Settings, kind: str | None) -> str | None:
    """Ids keep their source's type, unless some do not fit it, such as guests known by email."""
    if kind in (None, "VARCHAR"):
        return None
    table = db.landed("outcomes" if settings.label else "transactions")
    misfits = f"select 1 from {table} where try_cast(customer_id as {kind}) is null limit 1"
    return None if db.rows(misfits) else kind


def _judged(db: Warehouse, folder: Folder, settings: Settings, *, is_named: bool) -> dict[str, Any]:
    """Lands the data, and returns what the models need to know of it."""
    store = Store(folder.history)
    model = None if settings.train else ModelFile.latest(store, settings.as_of)
    reading = settings.model_copy(update={"trained_attributes": model and model.attributes})
    if model and not settings.label and model.kind != "labelled":
        reading = reading.model_copy(update={"kind": settings.kind or model.kind})
    accounts = land_if_new(db, reading, store.whole(db, "aliases"), is_named=is_named)
    settings = of_its_kind(settings, accounts)
    file, likeness = accounts[0].file, Likeness.of(db, store, settings)

    is_subset = bool(model and likeness and likeness.is_subset)
    if likeness and is_subset:
        if not settings.allow_subset or db.engine != "duckdb":
            raise ChurnError(
                f"{file} holds only some of the customers. Give all of them. "
                "Only `churn score FILE`, on DuckDB, takes a few."
            )
        calendar = _subset_calendar(db, store, settings, file)
    else:
        require_matches(accounts)
        calendar = calendar_of(db, settings, file)
        require_sound(db, settings, calendar, file)
    inputs = _inputs(db, accounts)
    if model:
        if model.card["trained_on"] > str(calendar.as_of):
            model = ModelFile.latest(store, calendar.as_of)
        model.require_like(
            settings, inputs, None if is_subset else calendar.first_day, calendar.as_of
        )
    if likeness and is_subset:
        likeness.require_whole_histories(file)
    elif likeness and likeness.run["is_generated"] and settings.train:
        if not likeness.is_same_business:
            store.clear(db)  # a generated shop's history makes way for other data
    elif likeness:
        likeness.require_whole_business(store, file)

    seen_on = max([calendar.as_of, *(day for day in purchases_per_day(db) if day <= date.today())])
    is_latest = all(day <= calendar.as_of for day in store.days("runs", date.today()))
    export = people.Export(seen_on, is_latest, is_subset)
    honour_opt_outs(db, folder, export, is_generated=not settings.transactions)
    id_header = accounts[0].columns.get("customer_id")
    return {
        "kind": settings.kind,
        "as_of": calendar.as_of,
        "first_day": calendar.first_day,
        "trained_on": model.card["trained_on"] if model else calendar.as_of,
        "as_of_note": calendar.note,
        "missing_from": [first for first, _ in calendar.holes],
        "missing_until": [last for _, last in calendar.holes],
        "inputs": inputs,
        "has_amounts": "amount" in inputs,
        "is_subset": is_subset,
        "currency": settings.currency or accounts[0].currency,
        "id_type": _id_type(db, settings, accounts[0].id_type),
        "has_undated_refunds": settings.kind == "orders" and bool(undated_refunds(db, accounts[0])),
        "has_personal_ids": mentions(id_header or "", ["name", "phone", "mobile", "tel", "login"]),
        "reference_key": people.reference_key(store),
        "campaigns": store.names(db, "campaigns"),
    }


def land_data(session: Session, given_settings: Relation, meta: dict[str, Any]) -> pa.Table:
    (given,) = records(given_settings)
    db = warehouse_of(session, given["landed_schema"])
    if given["is_empty"]:
        land_nothing(db)
        return typed(TYPES, [])
    if given["target"] != meta["target"]:
        raise ChurnError("`landing` cannot defer its settings. Select `given_settings` with it.")
    said = yaml.safe_load(given["vars"])
    project = Project.at(
        Path(given["project_dir"]).resolve(), is_host=given["is_host"], rendered=said["project"]
    )
    folder = _folder(project, said["command"], given["target"], db.engine)
    with _in_a_hosts_words(project), folder.locked():
        choices = Choices.made(project, folder, said["command"])
        settings = _with_tables(choices.settings, said["tables"], project)
        was_real = folder.has_real_results or saved_settings(folder)["given"].get("transactions")
        if was_real and not settings.transactions:
            raise ChurnError(
                f"{folder.root} holds real data, which a generated shop must not replace. "
                "Name the file again, or choose another folder with --out."
            )
        require_reachable(folder, settings)
        with _tuned(db, settings, is_host=project.is_host), db.landing():
            facts = _judged(db, folder, settings, is_named="transactions" in choices.command)
        if not (facts["is_subset"] or project.is_host):
            choices.save(folder)

    settings = settings.model_copy(update={name: facts[name] for name in ("as_of", "kind")})
    facts = settings.model_dump(mode="json") | facts
    used = {**said, "project": project.written | said["project"], "settings": dict(facts)}
    facts |= {
        "period_days": PERIOD_DAYS,
        "grace_days": settings.lag_days,
        "is_subscriptions": settings.kind == "subscriptions",
        "customer_value": None if settings.value_column else settings.customer_value,
        "horizons": sorted(set(settings.horizons)),
        "is_generated": not settings.transactions,
        "is_labelled": bool(settings.label),
        "is_split_by_time": bool(settings.snapshot_date),
        "is_scoring": not settings.train,
        "all_settings": settings.model_dump_json(),
        "model_settings": json.dumps(choices.for_the_model),
        "vars": yaml.safe_dump(used),
        "folder": seen_from(db, folder),
        "target": given["target"],
        "landed_schema": given["landed_schema"],
    }
    return typed(TYPES, [{name: facts[name] for name in TYPES}])
