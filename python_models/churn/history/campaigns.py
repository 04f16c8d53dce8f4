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


def start(published: Connection, store: Store, name: str, holdout: float) -> list[dict[str, Any]]:
    """Records the campaign, and returns its groups with the effect that each could detect."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ChurnError(f"A campaign cannot be named {name!r}. Use letters, digits, - and _.")
    if name.casefold() in (path.stem.casefold() for path in store.paths("campaigns")):
        raise ChurnError(
            f"Campaign {name} exists, and is never replaced. Name another, or score a later day first."
        )
    if scalar(published, "select is_labelled from run_summary"):
        raise ChurnError("Campaigns are measured by later purchases, so they need an order log.")
    drawn = render("campaign", name=literal(name), holdout=holdout, members=_members(store))
    if not scalar(published, f"select count(*) from ({drawn})"):
        raise ChurnError(
            "Everyone on the contact list is in an open campaign, or it is empty. Score a later day first."
        )
    store.write_rows(published, store.path("campaigns", name), drawn)
    return rows(
        published, render("campaign_power", members=read_parquet([store.path("campaigns", name)]))
    )


def to_contact(store: Store, name: str) -> str:
    """The contact list's rows for those who were not held out."""
    members = read_parquet([store.path("campaigns", name)])
    return f"from contact_list semi join (from {members} where not is_control) using (customer_id)"
