"""Freezes a contact list, with a random share of each action's customers held out."""

import json
import re
from datetime import date
from typing import Any

from churn.archive.people import as_known_now
from churn.archive.store import Store
from churn.errors import ChurnError
from churn.warehouse import Warehouse
from churn.warehouse.sql import literal, no_rows, render

MEMBERS = {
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


def members_so_far(db: Warehouse, store: Store, as_of: date) -> str:
    if not (members := store.whole(db, "campaigns")):
        return no_rows(MEMBERS)
    # Someone who was in it twice, under two ids, has been contacted if either was.
    members = as_known_now(db, members, per="campaign", prefer="is_control")
    return f"select * from {members} where started_on <= date '{as_of}'"


def draw(published: Warehouse, store: Store, name: str, holdout: float) -> None:
    """Makes `drawn`, a new campaign's members. The groups are the same every time."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ChurnError(f"A campaign cannot be named {name!r}. Use letters, digits, - and _.")
    if name.casefold() in map(str.casefold, store.names(published, "campaigns")):
        raise ChurnError(f"Campaign {name} exists, and is never replaced. Name another.")
    (run,) = published.rows("select as_of, is_labelled, all_settings from run_summary")
    if run["is_labelled"]:
        raise ChurnError("Campaigns are measured by later purchases, so they need an order log.")
    if any(day > run["as_of"] for day in store.days("runs", date.today())):
        raise ChurnError(f"The published list is of {run['as_of']}, a past day. Score today first.")
    drawn = render(
        "campaign",
        name=literal(name),
        seed=json.loads(run["all_settings"])["seed"],
        holdout=holdout,
        members=store.whole(published, "campaigns") or f"({no_rows(MEMBERS)})",
        opt_outs=store.whole(published, "opt_outs"),
    )
    published.scratch("drawn", drawn)
    if not published.rows("select 1 from drawn limit 1"):
        raise ChurnError(
            "Everyone worth contacting is in an open campaign. Score a later day first."
        )


def record(published: Warehouse, store: Store, name: str) -> list[dict[str, Any]]:
    """Keeps `drawn`, and returns its groups with the effect that each could detect."""
    store.keep(published, "campaigns", name, "select * from drawn")
    return published.rows(render("campaign_power", members="drawn"))
