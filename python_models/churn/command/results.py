"""Reads the published database for the terminal."""

import duckdb

from churn.command.terminal import render
from churn.errors import ChurnError
from churn.folder import DATABASE, Folder
from churn.landing.sql import Connection, literal, rows


def _published(folder: Folder) -> Connection:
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
    with _published(folder) as db:
        marts = {
            name: rows(db, f"from {name}")
            for name in ("risk_tier_summary", "leaderboard", "data_account")
        }
        return render("summary", run=rows(db, "from run_summary")[0], folder=folder.root, **marts)


def explanation(folder: Folder, customer_id: str) -> str:
    wanted = customer_id.strip().lower() if "@" in customer_id else customer_id.strip()
    where = f"where customer_id = {literal(wanted)}"
    with _published(folder) as db:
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
            features=next(iter(rows(db, f"from customer_features {where}")), {}),
        )


def audit(folder: Folder) -> str:
    with _published(folder) as db:
        return render("audit", checks=rows(db, "from audit_checks order by position"))
