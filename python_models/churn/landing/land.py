"""Lands every input, and works out what the landed data can support."""

import tempfile
from dataclasses import dataclass, field
from datetime import date
from functools import singledispatch
from pathlib import Path
from typing import Any

from churn.engine import landed
from churn.errors import ChurnError
from churn.landing.account import Account, counted
from churn.landing.calendar import Calendar, calendar_from
from churn.landing.customers import land_customers
from churn.landing.events import land_events
from churn.landing.labelled import land_labelled
from churn.landing.orders import land_orders
from churn.settings import Reading, Settings
from churn.sql import Connection, Session, create_table, literal, render, rows, scalar

# DuckDB reuses this much memory, which is quicker than asking the system for it again.
POOL_MB = 1000


@dataclass
class Landed:
    accounts: list[Account] = field(default_factory=list)
    undated_refunds: float = 0.0


def configure(db: Connection, settings: Settings, pool_mb: int = POOL_MB) -> None:
    """Session settings for landing and for dbt alike: no network, no host time zone."""
    db.execute(
        "set enable_progress_bar = false; set global autoinstall_known_extensions = false; "
        "set global timezone = 'UTC'"
    )
    db.execute(f"set global block_allocator_memory = '{pool_mb}MB'")
    if settings.memory_limit:
        db.execute(f"set global memory_limit = {literal(settings.memory_limit)}")


def _land_generated(db: Connection, settings: Reading) -> Landed:
    from churn.simulator import Shop

    with tempfile.TemporaryDirectory() as scratch:
        paths = Shop(customers=settings.demo_customers, seed=settings.seed).write(Path(scratch))
        own_layout: dict[str, Any] = {"columns": {}, "customers": (), "events": ()}
        named = own_layout | {role: (str(path),) for role, path in paths.items()}
        return _land_files(db, settings.model_copy(update=named))


def match_ids(db: Session, settings: Reading, orders: Account, other: Account) -> None:
    if settings.trained_attributes is not None:
        return  # scoring, perhaps of one customer
    table, buyers = landed(db, other.role), landed(db, "transactions")
    known = f"(select distinct customer_id from {buyers})"
    strangers = scalar(db, f"select count(*) from {table} anti join {known} using (customer_id)")
    if strangers == scalar(db, f"select count(*) from {table}"):
        raise ChurnError(
            f"{other.file} shares no customer id with {orders.file}. "
            f"Name the matching column with --column {other.role}.customer_id=HEADER."
        )
    if strangers:
        other.notes.append(f"Not used: {counted(strangers, 'row')} of people with no order.")


def _land_files(db: Connection, settings: Reading) -> Landed:
    if settings.label:
        return Landed([land_labelled(db, settings, settings.label)])
    orders = land_orders(db, settings)
    accounts = [orders.account]
    for names, land_one in ((settings.customers, land_customers), (settings.events, land_events)):
        if names:
            accounts.append(land_one(db, settings))
            match_ids(db, settings, orders.account, accounts[-1])
    return Landed(accounts, float(orders.undated_refunds))


def summarise(db: Session, accounts: list[Account]) -> None:
    lines = [(account.role, *line) for account in accounts for line in account.lines()]
    types = {"position": "integer", "input": "varchar", "topic": "varchar", "detail": "varchar"}
    records: list[Any] = [
        dict(zip(types, (at, *line), strict=True)) for at, line in enumerate(lines)
    ]
    create_table(db, landed(db, "account"), types, records)
    tables = {name: landed(db, name) for name in ("daily_purchases", "transactions")}
    db.sql(render("daily_purchases", **tables))


@singledispatch
def land(db: Session, settings: Settings) -> Landed:
    configure(db, settings)
    db.execute(render("schema"))
    if settings.transactions:
        found = _land_files(db, settings)
    elif settings.customers or settings.events or settings.label:
        raise ChurnError("Setting `transactions` is empty. Name the main file there.")
    else:
        found = _land_generated(db, settings)
    summarise(db, found.accounts)
    return found


def calendar_of(db: Session, settings: Settings, file: str) -> Calendar:
    if settings.label:
        ends = "min(snapshot_date) as first, max(snapshot_date) as last"
        (days,) = rows(db, f"select {ends} from {landed(db, 'outcomes')}")
        as_of = settings.as_of or days["last"] or date.today()
        if days["first"] and days["first"] >= min(as_of, days["last"]):
            raise ChurnError(
                f"{file} has no two days in `{settings.snapshot_date}` up to {as_of}, so it cannot "
                "be split by time. Drop --snapshot-date, or choose a later --as-of."
            )
        return Calendar(days["first"] or as_of, as_of, [])
    per_day = rows(db, f"select * from {landed(db, 'daily_purchases')}")
    return calendar_from(
        {day["order_date"]: day["purchases"] for day in per_day}, settings.as_of, file
    )
