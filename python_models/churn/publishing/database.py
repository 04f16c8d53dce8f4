"""Copies the marts out of the working file, in forms that older tools can read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from churn.engine import records
from churn.sql import Connection, Relation, literal, quoted, render, scalar


@dataclass(frozen=True)
class Mart:
    name: str
    is_view: bool
    order_by: str | None
    descriptions: dict[str | None, str]  # by column; under None, the mart's own


def read_marts(dictionary: Relation) -> list[Mart]:
    marts: dict[str, Mart] = {}
    for entry in sorted(records(dictionary), key=lambda entry: entry["position"]):
        mart = Mart(entry["mart"], entry["is_view"], entry["order_by"], {})
        marts.setdefault(mart.name, mart).descriptions[entry["column_name"]] = entry["description"]
    return list(marts.values())


def published_marts(db: Connection) -> Relation:
    """The dictionary again, from the comments of a published database."""
    return db.sql(render("published_marts"))


@contextmanager
def using(db: Connection, path: Path) -> Iterator[str]:
    """Makes `path` the default database, and yields the name of the one that was."""
    working = scalar(db, "select current_database()")
    # The drivers in BI tools cannot open DuckDB 2.0's own format.
    db.execute(f"attach {literal(path)} as draft (storage_version 'v1.0.0'); use draft")
    try:
        yield working
        db.execute("checkpoint draft")
    finally:
        db.execute(f"use {quoted(working)}; detach draft")


@contextmanager
def beside(db: Connection) -> Iterator[Connection]:
    """A connection to the draft for another thread."""
    with db.cursor() as other:
        yield other.execute("set enable_progress_bar = false; use draft")


def copy_view(db: Connection, working: str, mart: Mart) -> None:
    is_it = f"database_name = {literal(working)} and view_name = {literal(mart.name)}"
    db.execute(scalar(db, f"select sql from duckdb_views() where {is_it}"))


def copy_table(db: Connection, working: str, mart: Mart, without: str | None) -> None:
    name = quoted(mart.name)
    order = f"order by {mart.order_by}" if mart.order_by else ""
    source = f"from {quoted(working)}.main.{name}"
    if without and "customer_id" in db.sql(source).columns:
        source += f" where not {without}"
    db.execute(f"create table {name} as {source} {order}")


def describe(db: Connection, marts: Sequence[Mart]) -> None:
    db.begin()
    for mart in marts:
        name, kind = quoted(mart.name), "view" if mart.is_view else "table"
        db.execute(f"comment on {kind} {name} is {literal(mart.descriptions.get(None) or '')}")
        for column in db.table(name).columns:
            if text := mart.descriptions.get(column):
                db.execute(f"comment on column {name}.{quoted(column)} is {literal(text)}")
    db.commit()


def write_parquet(db: Connection, mart: str, path: Path) -> None:
    # Large dictionaries would take a third of the time, for little.
    options = "format parquet, preserve_order true, dictionary_size_limit 2048"
    db.execute(f"copy {quoted(mart)} to {literal(path)} ({options})")
