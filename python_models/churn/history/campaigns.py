"""Freezes a contact list, with a random share of each action's customers held out."""

import re
from typing import Any

from duckdb import DuckDBPyRelation

from churn.errors import ChurnError
from churn.history.store import Store, read_parquet
from churn.sql import Connection, literal, render, rows, scalar, typed_rows

MEMBER_TYPES = {
    "campaign": "varchar",
    "started_on": "date",
    "ends_on": "date",
    "customer_id": "varchar",
    "action": "varchar",
    "is_control": "boolean",
    "churn_probability": "double",
    "customer_value": "double",
    "cost": "double",
}


def _members(store: Store) -> str:
    paths = store.paths("campaigns")
    return f"from {read_parquet(paths)}" if paths else typed_rows(MEMBER_TYPES, [])


def members_so_far(db: Connection, settings: DuckDBPyRelation) -> DuckDBPyRelation:
    ((as_of,),) = settings["as_of"].fetchall()
    return db.sql(_members(Store.of(db))).filter(f"started_on <= date '{as_of}'")


def draw(published: Connection, store: Store, name: str, holdout: float) -> str:
    """The query for a new campaign's members, which gives the same groups every time."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ChurnError(f"A campaign cannot be named {name!r}. Use letters, digits, - and _.")
    if name.casefold() in (path.stem.casefold() for path in store.paths("campaigns")):
        raise ChurnError(f"Campaign {name} exists, and is never replaced. Name another.")
    (run,) = rows(published, "select as_of, is_labelled from run_summary")
    if run["is_labelled"]:
        raise ChurnError("Campaigns are measured by later purchases, so they need an order log.")
    if any(day > run["as_of"] for day in store.days("runs")):
        raise ChurnError(f"The published list is of {run['as_of']}, a past day. Score today first.")
    drawn = render("campaign", name=literal(name), holdout=holdout, members=_members(store))
    if not scalar(published, f"select count(*) from ({drawn})"):
        raise ChurnError(
            "Everyone worth contacting is in an open campaign. Score a later day first."
        )
    return drawn


def record(published: Connection, store: Store, name: str, drawn: str) -> list[dict[str, Any]]:
    """Returns the campaign's groups, with the effect that each could detect."""
    path = store.path("campaigns", name)
    store.write_rows(published, path, drawn)
    return rows(published, render("campaign_power", members=read_parquet([path])))
