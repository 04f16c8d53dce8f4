"""Reads the published results for the terminal."""

import csv
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager

from churn.archive import people
from churn.archive.store import Store
from churn.cli import project
from churn.cli.terminal import render
from churn.errors import ChurnError
from churn.folder import SUBSET, Folder
from churn.publish.destination import Destination
from churn.publish.to_files import Files
from churn.warehouse import Warehouse, sql
from churn.warehouse.sql import literal

_SUMMARISED = (
    *("risk_tier_summary", "leaderboard", "data_account", "model_health", "track_record"),
    *("campaign_results", "action_summary"),
)


def destination(folder: Folder) -> Destination:
    if folder.engine == "duckdb":
        return Files(folder)
    try:
        from churn.publish.to_spark import SparkTables
        from churn.warehouse.on_spark import Spark
        from churn.warehouse.spark_session import Cluster
    except ImportError:
        raise ChurnError("Spark needs more packages. Use `uv run --extra spark ...`.") from None
    return SparkTables(folder, Spark(Cluster(folder, *project.spark_profile(folder)).session()))


@contextmanager
def published(folder: Folder) -> Iterator[Warehouse]:
    folder.require_results()
    with destination(folder).opened() as db:
        yield db


def summary(folder: Folder) -> str:
    with published(folder) as db:
        marts = {name: db.rows(f"select * from {name}") for name in _SUMMARISED}
        (run,) = db.rows("select * from run_summary")
    places = {"results": destination(folder).description}
    places["write_to"] = json.loads(run["all_settings"]).get("write_to")
    return render("summary", run=run, **places, **marts)


def subset(folder: Folder) -> str:
    with (folder.root / SUBSET).open(encoding="utf-8-sig", newline="") as file:
        customers = list(itertools.islice(csv.DictReader(file), 10))
    return render("subset", customers=customers, file=folder.root / SUBSET)


def health(folder: Folder) -> tuple[str, str]:
    with published(folder) as db:
        (found,) = db.rows("select * from model_health")
        (run,) = db.rows("select as_of, trained_on from run_summary")
    dates = f"The scores are of {run['as_of']}, and the model of {run['trained_on']}."
    return found["verdict"], f"{found['reason']}\n{dates}"


def person_named(db: Warehouse, folder: Folder, name: str) -> str:
    """An id or an email as it is stored, or the id behind one of the report's references."""
    name = name.strip().lower() if "@" in name else name.strip()
    return people.id_of_reference(db, Store(folder.history), name) or name


def explanation(folder: Folder, name: str) -> str:
    with published(folder) as db:
        wanted = people.names_of(db, Store(folder.history), person_named(db, folder, name))[0]
        where = f"where cast(customer_id as varchar) = {literal(wanted)}"
        found = db.rows(f"select * from customer_risk {where}")
        if not found:
            raise ChurnError(
                f"There is no customer {name.strip()!r} in {folder.root}. "
                "Give an id as it is in the file, an email, or a reference from the report. "
                "Someone with only free orders or refunds is no customer."
            )
        features = next(iter(db.rows(f"select * from customer_features {where}")), {})
        has_orders = features.get("purchases_365d") is not None and "purchases_90d" in features
        return render(
            "explain",
            if_ordering=has_orders and db.scalar(sql.render("risk_if_ordering", theirs=features)),
            customer=found[0],
            run=db.rows("select * from run_summary")[0],
            chances=db.rows(f"select * from purchase_chances {where} order by within_days"),
            past=db.rows(
                f"select * from customer_risk_history {where} order by as_of desc limit 6"
            ),
            features=features,
        )


def audit(folder: Folder) -> str:
    with published(folder) as db:
        return render("audit", checks=db.rows("select * from audit_checks order by position"))
