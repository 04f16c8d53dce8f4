"""Sets two baselines side by side: what differs, which forecasts better, and the two plans."""

import math
from dataclasses import asdict
from typing import Any

from churn.job.baseline import Baseline
from churn.warehouse.sql import render

Replayed = tuple[list[int], list[Any]]  # cutoffs, and the forecasts at those that had a model
FIXED = {"train": True, "is_replayed": True, "write_to": None}
# With another of these, churn means something else, and no model of it is the better.
_THE_QUESTION = ("window_days", "grace_days", "label", "churned_value", "kind")


def _changes(published: Baseline, edited: Baseline) -> dict[str, Any]:
    old, new = (side.settings.model_dump(mode="json") for side in (published, edited))
    described = "select feature, checksum, upstream_checksum from {} where is_model_input"
    before, after = (
        {
            row["feature"]: row
            for row in side.db.rows(described.format(side.table("feature_catalog")))
        }
        for side in (published, edited)
    )
    return {
        "settings": {
            name: {"published": old[name], "edited": new[name]}
            for name in sorted(old.keys() - {*FIXED, "transactions", "as_of"})
            if old[name] != new[name]
        },
        "seeds_edited": [
            name
            for name, table in (("tiers", "tiers"), ("actions", "assumed_actions"))
            if published.rows(table) != edited.rows(table)
        ],
        "features_added": sorted(after.keys() - before.keys()),
        "features_removed": sorted(before.keys() - after.keys()),
        "features_edited": sorted(n for n in before.keys() & after.keys() if before[n] != after[n]),
    }


def replayed(side: Baseline, cutoffs: list[int] | None = None) -> Replayed:
    from churn.modelling import replays

    data = side.training()
    cutoffs = replays.cutoffs_of(data) if cutoffs is None else cutoffs
    return cutoffs, replays.replayed(data, cutoffs)


def _accuracy(published: Replayed, edited: Baseline) -> dict[str, Any]:
    from churn.modelling import comparison

    cutoffs, forecasts = published
    pairs = comparison.paired(forecasts, replayed(edited, cutoffs)[1])
    found = comparison.differences(pairs, edited.settings.seed)
    return {
        "verdict": comparison.verdict_of(found),
        "reason": comparison.reason_for(found),
        "cutoffs": sorted(set(pairs.cutoff_date)),
        "customers": pairs.customer_id.nunique(),
        "differences": [asdict(each) | {"verdict": each.verdict} for each in found],
    }


def _plans(published: Baseline, edited: Baseline) -> dict[str, Any]:
    db, sides = published.db, {"published": published, "edited": edited}
    plans = {name: side.table("customer_risk_plan") for name, side in sides.items()}

    def moves(column: str, otherwise: str) -> list[dict[str, Any]]:
        return db.rows(render("moves_compared", column=column, otherwise=otherwise, **plans))

    return {
        "tier_moves": moves("risk_tier", "Churned"),
        "action_moves": moves("recommended_action", "no action"),
        "plans": {
            name: db.rows(render("totals_compared", plan=plan))[0]
            | {"actions": db.rows(render("plans_compared", plan=plan))}
            for name, plan in plans.items()
        },
    }


def _why_not_judged(published: Baseline, edited: Baseline) -> str | None:
    for name in _THE_QUESTION:
        if getattr(published.settings, name) != getattr(edited.settings, name):
            return f"With another {name}, churn means something else, so accuracy is not compared."
    (old,), (new,) = published.rows("data"), edited.rows("data")
    for name in old:
        # A few late or corrected rows are ordinary.
        if not math.isclose(old[name], new[name], rel_tol=0.005):
            return (
                f"The data up to that day has changed ({name}: {old[name]:,.0f} becomes "
                f"{new[name]:,.0f}), so accuracy is not compared. "
                "Train on it without your edit first."
            )
    return None


def compared(published: Baseline, its_replays: Replayed, edited: Baseline) -> dict[str, Any]:
    accuracy = {"verdict": "unclear", "cutoffs": [], "customers": 0, "differences": []}
    reason = _why_not_judged(published, edited)
    return {
        **(accuracy | {"reason": reason} if reason else _accuracy(its_replays, edited)),
        **{name: published.facts[name] for name in ("as_of", "currency", "is_labelled")},
        "changes": _changes(published, edited),
        **_plans(published, edited),
    }
