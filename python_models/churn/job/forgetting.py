"""Removes one person, under all their names, from everything in a results folder."""

import shutil
from collections.abc import Collection, Sequence

from churn.archive import people
from churn.archive.store import Store
from churn.job import writing_back
from churn.publish import revisions
from churn.publish.destination import Destination, Whose
from churn.warehouse import Warehouse, typed
from churn.warehouse.sql import listed

_NAMING = ("customer_id", "alias", "name", "email")


def _in_published(db: Warehouse, names: Sequence[str]) -> tuple[list[str], int]:
    """The names that the contact list has for them, and how many of their rows are published."""
    is_them = f"cast(customer_id as varchar) in ({listed(names)})"
    naming = [name for name in ("email", "reference") if name in db.columns("contact_list")]
    # Results from before aliases were kept know an email only here.
    is_them += f" or email in ({listed(names)})" * (len(names) == 1)
    found = db.rows(f"select * from contact_list where {is_them}")
    more = [str(row[column]) for row in found for column in ("customer_id", *naming) if row[column]]
    ids = f"cast(customer_id as varchar) in ({listed([*names, *more])})"
    return more, db.scalar(f"select count(*) from customer_risk where {ids}")


def _in_work(db: Warehouse, names: Sequence[str]) -> Whose:
    keys = {}
    if db.has_table("snapshots"):
        found = db.rows(f"select * from snapshots where customer_id in ({listed(names)})")
        keys = {
            key: {row[key] for row in found} for key in ("customer_key", "snapshot_id") if found
        }

    def whose(columns: Collection[str]) -> str | None:
        tests = [f"cast({c} as varchar) in ({listed(names)})" for c in _NAMING if c in columns]
        tests += [f"{c} in ({', '.join(map(str, keys[c]))})" for c in keys if c in columns]
        return " or ".join(tests) or None

    return whose


def forget(db: Warehouse, destination: Destination, name: str) -> int:
    """The number of rows removed."""
    folder = destination.folder
    store, published = Store(folder.history), 0
    names = people.names_of(db, store, name)
    if folder.has_results:
        with destination.opened() as results:
            more, published = _in_published(results, names)
        names = list(dict.fromkeys([*names, *more]))
    # The databases come first: a second try could not find the person's other names.
    removed = writing_back.forget(folder, names) + destination.drop_from_lists(names)
    if published:
        them = typed({"customer_id": "varchar"}, [{"customer_id": each} for each in names])
        destination.revise(revisions.forgotten, them)
    removed += published + destination.drop_from_work(lambda work: _in_work(work, names))
    removed += people.forget(db, store, names)
    if removed:
        shutil.rmtree(folder.baseline, ignore_errors=True)
    return removed
