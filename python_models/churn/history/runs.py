"""Keeps each run's scores, and who changed tier since the run before."""

from datetime import date
from typing import Any

import pyarrow as pa

from churn.engine import records, typed
from churn.history.store import Store
from churn.history.tables import keep, kept
from churn.sql import Relation, Session, render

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


def _record_changes(db: Session, store: Store, before: date, day: date) -> None:
    earlier, later = (kept(db, store, "scores", [its_day]) for its_day in (before, day))
    keep(db, store, "changes", day, db.sql(render("tier_changes", earlier=earlier, later=later)))


def record_run(db: Session, scores: Relation, summary: Relation) -> pa.Table:
    """Replaces this day's record, and returns every run up to it."""
    store, (run,) = Store.of(db), records(summary.select(*RUN_TYPES))
    day = run["as_of"]
    store.drop_readings(day)
    keep(db, store, "scores", day, scores)
    earlier = [other for other in store.days("runs") if other < day]
    later = [other for other in store.days("runs") if other > day]
    # Changes are kept apart, so that a year of daily runs costs no more to publish than twelve.
    _record_changes(db, store, earlier[-1] if earlier else day, day)
    if later:
        _record_changes(db, store, day, later[0])
    store.write("runs", day, run)
    return typed(RUN_TYPES, [store.read("runs", its_day) for its_day in (*earlier, day)])


def runs_in(run_history: Relation) -> list[dict[str, Any]]:
    return sorted(records(run_history), key=lambda run: run["as_of"])


def risk_history(db: Session, run_history: Relation) -> Relation:
    store, runs = Store.of(db), runs_in(run_history)
    days = [run["as_of"] for run in runs]
    monthly = {(day.year, day.month): day for day in reversed(days)}.values()
    return db.sql(
        render(
            "risk_history",
            monthly=kept(db, store, "scores", monthly),
            monthly_changes=kept(db, store, "changes", monthly),
            changes=kept(db, store, "changes", days),
            replayed=[run["as_of"] for run in runs if run["is_replayed"]],
        )
    )
