"""Freezes a contact list, with a random share of each action's customers held out."""

import json
import re
from typing import Any

from churn.engine import records
from churn.errors import ChurnError
from churn.history.store import Store
from churn.history.tables import keep, kept, kept_names
from churn.sql import Relation, Session, literal, render, rows, scalar


def _members(db: Session, store: Store) -> str:
    names = kept_names(db, store, "campaigns")
    return f"select * from {kept(db, store, 'campaigns', names)}" if names else render("no_members")


def members_so_far(db: Session, settings: Relation) -> Relation:
    (run,) = records(settings.select("as_of"))
    return db.sql(_members(db, Store.of(db))).filter(f"started_on <= date '{run['as_of']}'")


def draw(published: Session, store: Store, name: str, holdout: float) -> str:
    """The query for a new campaign's members, which gives the same groups every time."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise ChurnError(f"A campaign cannot be named {name!r}. Use letters, digits, - and _.")
    if name.casefold() in map(str.casefold, kept_names(published, store, "campaigns")):
        raise ChurnError(f"Campaign {name} exists, and is never replaced. Name another.")
    (run,) = rows(published, "select as_of, is_labelled, all_settings from run_summary")
    if run["is_labelled"]:
        raise ChurnError("Campaigns are measured by later purchases, so they need an order log.")
    if any(day > run["as_of"] for day in store.days("runs")):
        raise ChurnError(f"The published list is of {run['as_of']}, a past day. Score today first.")
    drawn = render(
        "campaign",
        name=literal(name),
        seed=json.loads(run["all_settings"])["seed"],
        holdout=holdout,
        members=_members(published, store),
    )
    if not scalar(published, f"select count(*) from ({drawn})"):
        raise ChurnError(
            "Everyone worth contacting is in an open campaign. Score a later day first."
        )
    return drawn


def record(published: Session, store: Store, name: str, drawn: str) -> list[dict[str, Any]]:
    """Returns the campaign's groups, with the effect that each could detect."""
    keep(published, store, "campaigns", name, published.sql(drawn))
    members = kept(published, store, "campaigns", [name])
    return rows(published, render("campaign_power", members=members))
