"""What belongs to a person and outlives any file: their other names, and their opt-outs."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from churn.archive.store import TABLE_KINDS, Store
from churn.errors import ChurnError
from churn.warehouse import Warehouse
from churn.warehouse.sql import listed, literal, no_rows, render

_ALL = "all"


@dataclass(frozen=True)
class Export:
    """What decides whether its word on consent overrules the history's."""

    seen_on: date  # its last day
    is_latest: bool  # false in a run for a day before the last run's
    is_subset: bool


def reference_key(store: Store) -> str:
    """The secret that makes the report's references impossible to trace from a list of emails."""
    if not store.path("keys", "references").exists():
        store.write("keys", "references", secrets.token_hex(16))
    return str(store.read("keys", "references"))


def id_of_reference(db: Warehouse, store: Store, reference: str) -> str | None:
    """Undoes the macro `reference_of`, for the customers of the last run."""
    if not re.fullmatch(r"(?i)ref-[0-9a-f]{10}", reference) or not (days := store.days("runs")):
        return None
    if not store.path("keys", "references").exists():
        return None
    names = f"select customer_id from {store.table(db, 'scores', days[-1:])}"
    if aliases := store.whole(db, "aliases"):
        names += f" union select alias from {aliases}"
    code = f"left(md5(concat({literal(reference_key(store))}, customer_id)), 10)"
    found = db.rows(
        f"select customer_id from ({names}) where {code} = {literal(reference[4:].lower())}"
    )
    return found[0]["customer_id"] if found else None


def as_known_now(db: Warehouse, table: str, per: str, prefer: str) -> str:
    """Stored rows under the ids that their customers have today, one per customer and `per`."""
    aliases = db.landed("aliases")
    if not db.rows(f"select 1 from {aliases} where not is_shared limit 1"):
        return table
    context = {"columns": db.columns(table), "per": per, "prefer": prefer}
    return f"({render('as_known_now', table=table, aliases=aliases, **context)})"


def settle_opt_outs(
    db: Warehouse, store: Store | None, export: Export, carried_over: Sequence[str] = ()
) -> None:
    """Lands `opted_out` from today's data and the history, and keeps the aliases and opt-outs.

    `carried_over` are the customers who had opted out in a history that kept no opt-outs.
    """
    stored = store.whole(db, "opt_outs") if store else None
    tables = {n: db.landed(n) for n in ("aliases", "consents", "transactions", "outcomes")}
    if stored or carried_over or db.rows(f"select 1 from {tables['consents']} limit 1"):
        db.lookup("carried_over", {"name": "varchar"}, [{"name": name} for name in carried_over])
        db.scratch("people_names", render("people_names", **tables))
        db.scratch("opt_outs", render("opt_outs", **tables, stored=stored, **vars(export)))
        db.land("opted_out", render("opted_out"))
        if store:
            store.keep(db, "opt_outs", _ALL, render("opt_outs_to_keep"))
    else:
        db.land("opted_out", no_rows({"customer_id": "varchar", "alias": "varchar"}))
    if store:
        if db.rows(f"select 1 from {tables['aliases']} limit 1"):
            kept = f"select alias, customer_id, is_shared from {tables['aliases']}"
            store.keep(db, "aliases", _ALL, kept)
        store.mark(is_upgraded=True)


def names_of(db: Warehouse, store: Store, name: str) -> list[str]:
    """Every id and email of the person who has this one. Today's id comes first."""
    if not (aliases := store.whole(db, "aliases")):
        return [name]
    owners = db.rows(f"select distinct customer_id from {aliases} where alias = {literal(name)}")
    if len(owners) > 1:
        raise ChurnError(f"{name} is the email of {len(owners)} customers. Name each by their id.")
    person = owners[0]["customer_id"] if owners else name
    own = f"having min(customer_id) = {literal(person)} and max(customer_id) = {literal(person)}"
    return [
        person,
        *(row["alias"] for row in db.rows(f"select alias from {aliases} group by 1 {own}")),
    ]


def forget(db: Warehouse, store: Store, names: Sequence[str]) -> int:
    """The number of rows removed. An opt-out stays, as a hash, so that it is still honoured."""
    is_them, removed = f"customer_id in ({listed(names)})", 0
    # The aliases go last, so that a second try still finds every name.
    for kind in (kind for kind in TABLE_KINDS if kind != "opt_outs"):
        for name in store.names(db, kind):
            source = store.table(db, kind, [name])
            if found := db.scalar(f"select count(*) from {source} where {is_them}"):
                store.keep(db, kind, name, f"select * from {source} where not {is_them}")
                removed += found
    for draft in store.root.rglob(".draft"):
        draft.unlink()
    return removed
