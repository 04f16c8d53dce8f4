"""Tells whether newly landed data is of the business whose history is on file."""

from churn.engine import landed
from churn.errors import ChurnError
from churn.history.store import Store
from churn.history.tables import clear, kept
from churn.settings import Settings
from churn.sql import Session, render, scalar


def _against_last_run(db: Session, store: Store, query: str, **context: object) -> float | None:
    tables = {name: landed(db, name) for name in ("transactions", "outcomes", "daily_purchases")}
    scores = kept(db, store, "scores", store.days("runs")[-1:])
    found: float | None = scalar(db, render(query, scores=scores, **tables, **context))
    return found


def _is_familiar(db: Session, store: Store, settings: Settings) -> bool:
    is_labelled = bool(settings.label)
    if store.read("runs", store.days("runs")[-1])["is_labelled"] != is_labelled:
        return False
    return (_against_last_run(db, store, "recognition", is_labelled=is_labelled) or 0) >= 0.5


def is_subset(db: Session, store: Store, settings: Settings) -> bool:
    """Whether a file to score holds only some customers, and so must not replace everyone's."""
    days = store.days("runs", settings.as_of) or store.days("runs")
    if not days:
        return False
    if settings.label and not _is_familiar(db, store, settings):
        return True
    table = landed(db, "outcomes" if settings.label else "transactions")
    customers = scalar(db, f"select count(distinct customer_id) from {table}")
    return bool(customers < 0.5 * store.read("runs", days[-1])["customers"])


def require_whole_histories(db: Session, store: Store, file: str) -> None:
    if _against_last_run(db, store, "histories_are_cut"):
        raise ChurnError(
            f"{file} lacks its customers' earlier purchases, so they would look new. "
            "Export each customer's whole history."
        )


def admit(db: Session, store: Store, settings: Settings, file: str, *, may_clear: bool) -> None:
    """A generated shop's history makes way for other data. A real one's never does."""
    days = store.days("runs")
    if not days:
        return
    was_generated = store.read("runs", days[-1])["is_generated"]
    if was_generated == (not settings.transactions) and _is_familiar(db, store, settings):
        return
    if not (was_generated and may_clear):
        raise ChurnError(
            f"{file} does not match the customers scored on {days[-1]} in {store.root.parent}, "
            "so it looks like another business, or only a part of this one. Choose another "
            f"folder with --out. To start afresh here, move {store.root} away."
        )
    clear(db, store)
