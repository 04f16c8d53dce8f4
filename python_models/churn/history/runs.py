"""Keeps each run's scores, and who changed tier since the run before."""

from datetime import date
from typing import Any

from duckdb import DuckDBPyRelation

from churn.history.store import Store, read_parquet
from churn.sql import Connection, render, rows, typed_rows

RUN_TYPES = {
    "as_of": "date",
    "trained_on": "date",
    "is_replayed": "boolean",
    "is_generated": "boolean",
    "is_labelled": "boolean",
    "window_days": "integer",
    "customers": "bigint",
    "active_customers": "bigint",
    "expected_churners": "double",
    "all_settings": "varchar",
}


def _record_changes(db: Connection, store: Store, before: date, day: date) -> None:
    earlier, later = (read_parquet([store.path("scores", its_day)]) for its_day in (before, day))
    store.write_rows(
        db, store.path("changes", day), render("tier_changes", earlier=earlier, later=later)
    )


def record_run(
    db: Connection, scores: DuckDBPyRelation, summary: DuckDBPyRelation
) -> DuckDBPyRelation:
    """Replaces this day's record, and returns every run up to it."""
    store, (run,) = Store.of(db), rows(db, summary.select(*RUN_TYPES).sql_query())
    day = run["as_of"]
    for reading in (store.root / "readings").glob(f"{day}_*"):
        reading.unlink()
    store.write_rows(db, store.path("scores", day), scores.sql_query())
    earlier = [other for other in store.days("runs") if other < day]
    later = [other for other in store.days("runs") if other > day]
    # Changes are kept apart, so that a year of daily runs costs no more to publish than twelve.
    _record_changes(db, store, earlier[-1] if earlier else day, day)
    if later:
        _record_changes(db, store, day, later[0])
    store.write("runs", day, run)
    return db.sql(
        typed_rows(RUN_TYPES, [store.read("runs", its_day) for its_day in (*earlier, day)])
    )


def runs_in(run_history: DuckDBPyRelation) -> list[dict[str, Any]]:
    names = run_history.columns
    return [dict(zip(names, row, strict=True)) for row in run_history.order("as_of").fetchall()]


def risk_history(db: Connection, run_history: DuckDBPyRelation) -> DuckDBPyRelation:
    store, days = Store.of(db), [run["as_of"] for run in runs_in(run_history)]
    monthly = {(day.year, day.month): day for day in reversed(days)}.values()
    return db.sql(
        render(
            "risk_history",
            monthly=read_parquet(store.path("scores", day) for day in monthly),
            changes=read_parquet(store.path("changes", day) for day in days),
            runs=run_history.sql_query(),
        )
    )
