"""Keeps each run's scores, and who changed tier since the run before."""

from datetime import date
from typing import Any

from churn.archive.people import as_known_now
from churn.archive.store import Store
from churn.warehouse import Warehouse
from churn.warehouse.sql import render

RUN_TYPES = {
    "as_of": "date",
    "trained_on": "date",
    **dict.fromkeys(("is_replayed", "is_generated", "is_labelled"), "boolean"),
    "window_days": "integer",
    "customers": "bigint",
    "active_customers": "bigint",
    "expected_churners": "double",
    "all_settings": "varchar",
}
POINT_TYPES = {
    "customer_id": "varchar",
    "as_of": "date",
    "churn_probability": "double",
    "risk_tier": "varchar",
    "previous_tier": "varchar",
    "is_tier_change": "boolean",
    "is_replayed": "boolean",
}
_KEPT = (
    "customer_id, as_of, churn_probability, purchase_probability_30d, risk_tier, "
    "recommended_action, first_purchase_date, last_purchase_date"
)


def runs_before(store: Store, day: date) -> list[dict[str, Any]]:
    return [
        store.read("runs", other) | {"as_of": other} for other in store.days("runs") if other < day
    ]


def scores_of(db: Warehouse, store: Store, day: date) -> str:
    scores = store.table(db, "scores", [day])
    return as_known_now(db, scores, per="as_of", prefer="last_purchase_date desc")


def _changes(db: Warehouse, store: Store, later: str, day: date) -> str:
    """Who in `later` has another tier than at the last run before that day."""
    before = [other for other in store.days("runs") if other < day]
    earlier = scores_of(db, store, before[-1]) if before else None
    return render("tier_changes", earlier=earlier, later=later)


def risk_points(db: Warehouse, store: Store, scores: str, day: date, *, is_replayed: bool) -> str:
    """Each customer at each month's first run and at each change of tier, up to these `scores`."""
    runs = runs_before(store, day)
    days = [run["as_of"] for run in runs]
    monthly = {(its.year, its.month): its for its in reversed([*days, day])}.values()
    past_months = [its for its in monthly if its != day]
    past = None
    if days:
        parts = {
            "monthly": store.table(db, "scores", past_months),
            "monthly_changes": store.table(db, "changes", past_months),
            "changes": store.table(db, "changes", days),
        }
        past = as_known_now(db, f"({render('risk_points', **parts)})", "as_of", "churn_probability")
    changes = f"({_changes(db, store, scores, day)})"
    monthly_today = scores if day in monthly else None
    today = render("risk_points", monthly=monthly_today, monthly_changes=changes, changes=changes)
    replayed = [run["as_of"] for run in runs if run["is_replayed"]] + [day] * is_replayed
    return render("risk_history", past=past, today=today, replayed=replayed)


def record_run(db: Warehouse, store: Store, scores: str, summary: dict[str, Any]) -> None:
    """Replaces this day's record."""
    day = summary["as_of"]
    for reading in (store.root / "readings").glob(f"{day}_*"):
        reading.unlink()
    store.keep(db, "scores", day, f"select {_KEPT} from {scores}")
    # Changes are kept apart, so that a year of daily runs costs no more to publish than twelve.
    store.keep(db, "changes", day, _changes(db, store, scores, day))
    store.write("runs", day, {name: summary[name] for name in RUN_TYPES})
    for later in [other for other in store.days("runs") if other > day][:1]:
        store.keep(db, "changes", later, _changes(db, store, scores_of(db, store, later), later))
