"""Reads the published database for the terminal."""

import shutil

import duckdb

from churn.command.terminal import render
from churn.errors import ChurnError
from churn.folder import DATABASE, SUBSET, Folder
from churn.publishing.lists import write_list
from churn.sql import Connection, literal, rows


def published(folder: Folder) -> Connection:
    path = folder.root / DATABASE
    if not path.exists():
        raise ChurnError(
            f"There are no results in {folder.root}. Use `churn run FILE` first, or --out."
        )
    try:
        return duckdb.connect(path, read_only=True)
    except duckdb.IOException as error:
        raise ChurnError(
            f"Cannot open {path}. Close any program that is writing to it. {error}"
        ) from None


def summary(folder: Folder) -> str:
    with published(folder) as db:
        marts = {
            name: rows(db, f"from {name}")
            for name in (
                "risk_tier_summary",
                "leaderboard",
                "data_account",
                "model_health",
                "track_record",
                "campaign_results",
            )
        }
        return render("summary", run=rows(db, "from run_summary")[0], folder=folder.root, **marts)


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
        ((verdict, reason),) = db.execute("select verdict, reason from model_health").fetchall()
    return verdict, reason


def as_stored(customer_id: str) -> str:
    return customer_id.strip().lower() if "@" in customer_id else customer_id.strip()


def explanation(folder: Folder, customer_id: str) -> str:
    wanted = as_stored(customer_id)
    where = f"where customer_id = {literal(wanted)}"
    with published(folder) as db:
        found = rows(db, f"from customer_risk {where}")
        if not found:
            raise ChurnError(
                f"There is no customer {wanted!r} in {folder.root}. Ids are text, as in the file."
            )
        return render(
            "explain",
            customer=found[0],
            run=rows(db, "from run_summary")[0],
            chances=rows(db, f"from purchase_chances {where} order by within_days"),
            past=rows(db, f"from customer_risk_history {where} order by as_of desc limit 6"),
            features=next(iter(rows(db, f"from customer_features {where}")), {}),
        )


def audit(folder: Folder) -> str:
    with published(folder) as db:
        return render("audit", checks=rows(db, "from audit_checks order by position"))
