"""How right each past run was. A reading is kept, so that daily runs do not all redo it."""

from itertools import groupby
from typing import Any

from duckdb import DuckDBPyRelation

from churn.history.runs import runs_in
from churn.history.store import Store, read_parquet
from churn.sql import Connection, render, rows, typed_rows

FIRST_READING_DAYS = 30
REDONE = 2  # the newest readings at each horizon, as late orders may still arrive
TYPES = {
    "as_of": "date",
    "trained_on": "date",
    "is_replayed": "boolean",
    "within_days": "integer",
    "risk_tier": "varchar",
    "customers": "bigint",
    **dict.fromkeys(
        ("effective_customers", "predicted_rate", "actual_rate", "brier", "roc_auc"), "double"
    ),
}


def _closed(run_history: DuckDBPyRelation) -> list[tuple[int, dict[str, Any]]]:
    """Each horizon of each run that has passed by the latest run's day."""
    runs = runs_in(run_history)
    return [
        (days, run)
        for run in runs
        for days in {FIRST_READING_DAYS, run["window_days"]}
        if (runs[-1]["as_of"] - run["as_of"]).days >= days and not run["is_labelled"]
    ]


def due_scores(db: Connection, run_history: DuckDBPyRelation) -> DuckDBPyRelation:
    store, closed = Store.of(db), _closed(run_history)
    due = [
        {
            "scores": read_parquet([store.path("scores", run["as_of"])]),
            "days": days,
            "is_window": days == run["window_days"],
        }
        for at, (days, run) in enumerate(closed)
        if not store.path("readings", f"{run['as_of']}_{days}").exists()
        or sum(later == days for later, _ in closed[at:]) <= REDONE
    ]
    return db.sql(render("due_scores", due=due))


def track_record(
    db: Connection, new_readings: DuckDBPyRelation, run_history: DuckDBPyRelation
) -> DuckDBPyRelation:
    store, new = Store.of(db), rows(db, new_readings.order("as_of, within_days").sql_query())
    for name, tiers in groupby(new, key=lambda row: f"{row['as_of']}_{row['within_days']}"):
        store.write("readings", name, list(tiers))
    readings = [
        {**run, **row}
        for days, run in _closed(run_history)
        if store.path("readings", name := f"{run['as_of']}_{days}").exists()
        for row in store.read("readings", name)
    ]
    return db.sql(typed_rows(TYPES, [{name: row[name] for name in TYPES} for row in readings]))
