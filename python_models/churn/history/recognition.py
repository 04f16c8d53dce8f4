"""Tells whether newly landed data is of the business whose history is on file."""

from churn.errors import ChurnError
from churn.history.store import Store, read_parquet
from churn.settings import Settings
from churn.sql import Connection, render, scalar


def _is_familiar(db: Connection, store: Store, settings: Settings) -> bool:
    day = store.days("runs")[-1]
    if store.read("runs", day)["is_labelled"] != bool(settings.label):
        return False
    scores = read_parquet([store.path("scores", day)])
    found = db.execute(
        render("recognition", scores=scores, is_labelled=bool(settings.label))
    ).fetchall()
    return any(share >= 0.5 for (share,) in found)


def is_subset(db: Connection, store: Store, settings: Settings) -> bool:
    """Whether a file to score holds only some customers, and so must not replace everyone's."""
    days = store.days("runs", settings.as_of) or store.days("runs")
    if not days:
        return False
    ids = " union all ".join(
        f"select customer_id from landed.{t}" for t in ("transactions", "outcomes")
    )
    customers = scalar(db, f"select count(distinct customer_id) from ({ids})")
    if settings.label and not _is_familiar(db, store, settings):
        return True
    return bool(customers < 0.5 * store.read("runs", days[-1])["customers"])


def require_whole_histories(db: Connection, store: Store, file: str) -> None:
    scores = read_parquet([store.path("scores", store.days("runs")[-1])])
    if scalar(db, render("histories_are_cut", scores=scores)):
        raise ChurnError(
            f"{file} lacks its customers' earlier purchases, so they would look new. "
            "Export each customer's whole history."
        )


def admit(db: Connection, store: Store, settings: Settings, file: str, *, may_clear: bool) -> None:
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
    store.clear()
