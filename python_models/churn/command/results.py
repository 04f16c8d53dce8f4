"""Reads the published database for the terminal."""

import shutil

import duckdb

from churn.command.terminal import render
from churn.engine import text_literal
from churn.errors import ChurnError
from churn.folder import SUBSET, Folder
from churn.publishing.lists import write_list
from churn.sql import rows
from churn.workspace import published


def summary(folder: Folder) -> str:
    with published(folder) as db:
        marts = {
            name: rows(db, f"select * from {name}")
            for name in (
                "risk_tier_summary",
                "leaderboard",
                "data_account",
                "model_health",
                "track_record",
                "campaign_results",
            )
        }
        return render(
            "summary", run=rows(db, "select * from run_summary")[0], results=folder.results, **marts
        )


def subset(folder: Folder, scratch: Folder) -> str:
    order = "churn_probability desc, customer_id"
    with duckdb.connect(scratch.working_file) as db:
        # These depend on everyone else: on their ranks, the capacities and the campaigns' results.
        relative = "risk_percentile, rfm_segment, recommended_action, expected_profit"
        scores = f"select * exclude ({relative}) from customer_risk"
        write_list(db, scores, order, folder, SUBSET)
        customers = rows(db, f"{scores} order by {order} limit 10")
    shutil.rmtree(scratch.root)
    return render("subset", customers=customers, file=folder.root / SUBSET)


def health(folder: Folder) -> tuple[str, str]:
    with published(folder) as db:
        (found,) = rows(db, "select * from model_health")
    return found["verdict"], found["reason"]


def as_stored(customer_id: str) -> str:
    return customer_id.strip().lower() if "@" in customer_id else customer_id.strip()


def explanation(folder: Folder, customer_id: str) -> str:
    wanted = as_stored(customer_id)
    with published(folder) as db:
        where = f"where customer_id = {text_literal(db, wanted)}"
        found = rows(db, f"select * from customer_risk {where}")
        if not found:
            raise ChurnError(
                f"There is no customer {wanted!r} in {folder.root}. Ids are text, as in the file."
            )
        return render(
            "explain",
            customer=found[0],
            run=rows(db, "select * from run_summary")[0],
            chances=rows(db, f"select * from purchase_chances {where} order by within_days"),
            past=rows(
                db, f"select * from customer_risk_history {where} order by as_of desc limit 6"
            ),
            features=next(iter(rows(db, f"select * from customer_features {where}")), {}),
        )


def audit(folder: Folder) -> str:
    with published(folder) as db:
        return render("audit", checks=rows(db, "select * from audit_checks order by position"))
