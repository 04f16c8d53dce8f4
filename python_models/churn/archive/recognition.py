"""Tells whether newly landed data is the whole of the business whose history is on file."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from churn.archive.runs import scores_of
from churn.archive.store import Store
from churn.errors import ChurnError
from churn.settings import Settings
from churn.warehouse import Warehouse
from churn.warehouse.sql import render

WHOLE_SHARE = 0.95  # a few percent go for good reasons: forgotten, merged, or cancelled since


@dataclass(frozen=True)
class Likeness:
    """The landed data beside the last run's customers."""

    run: dict[str, Any]
    settings: Settings
    present: float  # its customers who are there, as a share
    matching: float  # the share of its purchases within the data's own days that are there
    kept: float  # the share of all its purchases that are
    are_cut: bool  # whether most customers have lost their first purchase

    @classmethod
    def of(cls, db: Warehouse, store: Store, settings: Settings) -> Self | None:
        days = store.days("runs", date.today())
        if not days:
            return None
        run, is_labelled = store.read("runs", days[-1]), bool(settings.label)
        tables = {name: db.landed(name) for name in ("transactions", "outcomes", "daily_purchases")}
        scores = scores_of(db, store, days[-1])
        query = render(
            "recognition", scores=scores, is_labelled=is_labelled, as_of=settings.as_of, **tables
        )
        (found,) = db.rows(query)
        is_alike = run["is_labelled"] == is_labelled
        matching, kept = ((found[name] or 0) * is_alike for name in ("matching", "kept"))
        present = found["present"] or 0
        if is_labelled:  # it goes by counts, as those who have left since may rightly be left out
            present, kept = (present / max(1, run[n]) for n in ("customers", "active_customers"))
        return cls(run, settings, present, matching, kept, bool(found["are_cut"]))

    @property
    def is_subset(self) -> bool:
        """Whether a file to score holds only some customers, and so must not replace everyone's."""
        return self.present < 0.5 or bool(self.settings.label and self.matching < 0.5)

    @property
    def is_same_business(self) -> bool:
        return self.run["is_generated"] == (not self.settings.transactions) and self.matching >= 0.5

    def require_whole_histories(self, file: str) -> None:
        if self.are_cut:
            raise ChurnError(
                f"{file} lacks its customers' earlier purchases, so they would look new. "
                "Export each customer's whole history."
            )

    def require_whole_business(self, store: Store, file: str) -> None:
        day, place = self.run["as_of"], store.root.parent
        if not self.is_same_business:
            raise ChurnError(
                f"{file} does not match the customers scored on {day} in {place}, so it looks like "
                "another business, or only a part of this one. Choose another folder with --out. "
                "If the ids have changed, map them with --set id_map=FILE. "
                f"To start afresh here, move {store.root} away."
            )
        if self.kept < WHOLE_SHARE and not self.settings.allow_fewer_customers:
            raise ChurnError(
                f"{file} lacks {1 - self.kept:.0%} of the customers or purchases that were scored "
                f"on {day} in {place}, so it looks like only a part of the history. Export all of "
                "it. For an earlier day, use --as-of. If they are gone for good, use "
                "--set allow_fewer_customers=true."
            )
