"""How right each past run was. A reading is kept, so that daily runs do not all redo it."""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from churn.engine import records, typed
from churn.history.runs import runs_in
from churn.history.store import Store
from churn.history.tables import kept
from churn.sql import Relation, Session, render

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


def _name(run: dict[str, Any], days: int) -> str:
    return f"{run['as_of']}_{days}"


def _closed(run_history: Relation) -> list[tuple[int, dict[str, Any]]]:
    """Each horizon of each run that has passed by the latest run's day."""
    runs = runs_in(run_history)
    return [
        (days, run)
        for run in runs
        for days in {FIRST_READING_DAYS, run["window_days"]}
        if (runs[-1]["as_of"] - run["as_of"]).days >= days and not run["is_labelled"]
    ]


def due_scores(db: Session, run_history: Relation) -> Relation:
    store, closed = Store.of(db), _closed(run_history)
    due = [
        {
            "scores": kept(db, store, "scores", [run["as_of"]]),
            "days": days,
            "is_window": days == run["window_days"],
        }
        for at, (days, run) in enumerate(closed)
        if not store.path("readings", _name(run, days)).exists()
        or sum(later == days for later, _ in closed[at:]) <= REDONE
    ]
    return db.sql(render("due_scores", due=due))


def track_record(db: Session, new_readings: Relation, run_history: Relation) -> pa.Table:
    store, new = Store.of(db), defaultdict(list)
    for row in records(new_readings):
        new[_name(row, row["within_days"])].append(row)
    for name, tiers in new.items():
        store.write("readings", name, tiers)
    readings = [
        {**run, **row}
        for days, run in _closed(run_history)
        if store.path("readings", _name(run, days)).exists()
        for row in store.read("readings", _name(run, days))
    ]
    return typed(TYPES, [{name: row[name] for name in TYPES} for row in readings])
