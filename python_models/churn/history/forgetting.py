"""Removes one person from everything in a results folder."""

import shutil
from functools import singledispatch
from pathlib import Path

import duckdb

from churn.folder import CAMPAIGNS, DATABASE, SUBSET, Folder
from churn.history.store import TABLE_KINDS, Store
from churn.history.tables import keep, kept, kept_names
from churn.publishing.lists import drop_from_list
from churn.publishing.publish import republish
from churn.sql import Connection, literal, quoted, scalar


def _copy_landed(db: Connection, source: Path, is_them: str) -> int:
    """Into a new file, since DuckDB leaves deleted rows in the old one's free space."""
    db.execute(f"attach {literal(source)} as source (read_only); create schema landed")
    removed = 0
    its = "database_name = 'source' and schema_name = 'landed'"
    tables = f"select table_name from duckdb_tables() where {its}"
    for (name,) in db.execute(tables).fetchall():
        table = f"landed.{quoted(name)}"
        where = is_them if "customer_id" in db.sql(f"from source.{table}").columns else "false"
        removed += scalar(db, f"select count(*) from source.{table} where {where}")
        db.execute(f"create table {table} as from source.{table} where ({where}) is not true")
    db.execute("detach source")
    return removed


def _from_working_file(folder: Folder, is_them: str, *, is_known: bool) -> int:
    for scratch in ("landing", "publishing", "subset"):
        shutil.rmtree(folder.work / scratch, ignore_errors=True)
    if not folder.working_file.exists():
        return 0
    draft = folder.fresh("landing") / folder.working_file.name
    with duckdb.connect(draft) as db:
        removed = _copy_landed(db, folder.working_file, is_them)
    if removed or is_known:  # the built tables hold past scores too
        folder.replace_working_file(draft)
    shutil.rmtree(draft.parent)
    return removed


def _from_lists(folder: Folder, customer_id: str) -> int:
    removed = 0
    for name in folder.claimed:
        if (name == SUBSET or name.startswith(f"{CAMPAIGNS}/")) and (folder.root / name).exists():
            removed += drop_from_list(folder, name, customer_id)
    return removed


@singledispatch
def forget(folder: Folder, customer_id: str) -> int:
    """The number of rows removed."""
    store, is_them = Store(folder.history), f"customer_id = {literal(customer_id)}"
    removed = _from_lists(folder, customer_id)
    (store.root / ".draft").unlink(missing_ok=True)
    with duckdb.connect() as db:
        db.execute("set enable_progress_bar = false")
        for kind in TABLE_KINDS:
            for name in kept_names(db, store, kind):
                source = kept(db, store, kind, [name])
                if found := scalar(db, f"select count(*) from {source} where {is_them}"):
                    keep(db, store, kind, name, db.sql(f"from {source} where not {is_them}"))
                    removed += found
        if (folder.root / DATABASE).exists():
            removed += republish(db, folder, without=is_them)
    return removed + _from_working_file(folder, is_them, is_known=removed > 0)
