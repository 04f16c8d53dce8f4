"""`churn compare`: the project as edited, beside the run that trained the published model."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from churn.cli.building import without_sweeping
from churn.cli.sandbox import build_edited
from churn.errors import ChurnError
from churn.folder import Folder
from churn.job.baseline import Baseline
from churn.warehouse.on_duckdb import DuckDB
from churn.warehouse.sql import render

_FIXED = {"train": True, "is_replayed": True, "write_to": None}
_NAMING_DATA = ("transactions", "customers", "events", "as_of")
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
            for name in sorted(old.keys() - {*_FIXED, *_NAMING_DATA})
            if old[name] != new[name]
        },
        "features_added": sorted(after.keys() - before.keys()),
        "features_removed": sorted(before.keys() - after.keys()),
        "features_edited": sorted(n for n in before.keys() & after.keys() if before[n] != after[n]),
    }


def _accuracy(published: Baseline, edited: Baseline) -> dict[str, Any]:
    from churn.modelling import comparison, replays

    old, new = published.training(), edited.training()
    cutoffs = replays.cutoffs_of(old)
    pairs = comparison.paired(replays.replayed(old, cutoffs), replays.replayed(new, cutoffs))
    found = comparison.differences(pairs, old.settings.seed)
    return {
        "verdict": comparison.verdict_of(found),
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


def compare(folder: Folder, given: Mapping[str, Any]) -> dict[str, Any]:
    folder.require_results()
    if folder.engine != "duckdb":
        raise ChurnError("A comparison runs on DuckDB. Use `churn run` on an export, then compare.")
    if fixed := sorted(given.keys() & {"transactions", "as_of", "out", *_FIXED}):
        raise ChurnError(f"A comparison is on the published run's data. Drop --set {fixed[0]}.")
    if not folder.baseline.exists():
        raise ChurnError(
            f"{folder.root} no longer has what its model learned from. "
            "Without your edit, use `churn run FILE` or `dbt build`. Then compare."
        )
    without_sweeping()
    with folder.locked(), folder.drafts() as scratch, DuckDB.connected() as db:
        published = Baseline(db, folder.baseline)
        facts = published.facts
        given = {**given, **_FIXED, "as_of": facts["as_of"]}
        edited = Baseline(db, build_edited(folder, scratch, given, facts["campaigns"]))
        changes = _changes(published, edited)
        question = [name for name in _THE_QUESTION if name in changes["settings"]]
        unjudged = {"verdict": "unclear", "cutoffs": [], "customers": 0, "differences": []}
        return {
            **(unjudged if question else _accuracy(published, edited)),
            **{name: facts[name] for name in ("as_of", "currency", "is_labelled")},
            "other_question": question,
            "changes": changes,
            **_plans(published, edited),
        }
