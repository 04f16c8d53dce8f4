"""Publishes the marts as Spark tables, and removes a person from them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from churn.engine import drop_all, relations
from churn.folder import REPORT
from churn.history import forgetting
from churn.publishing import lists, publish
from churn.publishing.database import Mart, read_marts
from churn.spark.engine import (
    DRAFT,
    drafts_in,
    identifier,
    save,
    text_literal,
    within,
    write_partition,
)
from churn.spark.session import SparkFolder, folder_in

CAMPAIGN_LISTS = "campaign_lists"
_SIDE_BY_SIDE = 4


def _copy(db: SparkSession, working: str, mart: Mart) -> None:
    order = f"order by {mart.order_by}" if mart.order_by else ""
    content = db.sql(f"select * from {working}.{mart.name} {order}")
    if "customer_id" not in content.columns:
        content = content.coalesce(1)  # one file is read back in its order
    described = [
        content[identifier(db, name)].alias(name, metadata={"comment": text} if text else {})
        for name in content.columns
        for text in [mart.descriptions.get(name)]
    ]
    save(db, content.select(described), DRAFT + mart.name)
    comment = text_literal(db, mart.descriptions.get(None) or "")
    db.sql(f"alter table {DRAFT}{mart.name} set tblproperties ('comment' = {comment})")


def _copy_view(db: SparkSession, working: str, mart: Mart) -> None:
    def comment(column: str | None) -> str:
        return f"comment {text_literal(db, mart.descriptions.get(column) or '')}"

    source = f"{working}.{mart.name}"
    facts = {row[0]: row[1] for row in db.sql(f"describe extended {source}").collect()}
    columns = ", ".join(f"{identifier(db, c)} {comment(c)}" for c in db.table(source).columns)
    db.sql(
        f"create or replace view {mart.name} ({columns}) {comment(None)} as {facts['View Text']}"
    )


def _copy_marts(db: SparkSession, working: str, marts: Sequence[Mart]) -> None:
    with drafts_in(db), ThreadPoolExecutor(_SIDE_BY_SIDE) as threads:
        list(
            threads.map(lambda mart: _copy(db, working, mart), (m for m in marts if not m.is_view))
        )
    for view in (mart for mart in marts if mart.is_view):
        _copy_view(db, working, view)
    db.sql("drop table if exists audit_checks")  # of an earlier model


@publish.publish.register
def _publish(session: SparkSession, dictionary: DataFrame) -> pa.Table:
    folder = folder_in(session)
    db = within(folder, folder.schema)
    _copy_marts(db, folder.schema_of("work"), read_marts(dictionary))
    publish.publish_report(db, folder)
    return pa.table({"file_name": [REPORT]})


@publish.add_audit.register
def _add_audit(session: SparkSession, checks: pa.Table) -> None:
    folder = folder_in(session)
    db = within(folder, folder.schema)
    save(db, checks, "audit_checks")
    publish.publish_report(db, folder)


@lists.write_list.register
def _write_list(db: SparkSession, query: str, _order: str, folder: SparkFolder, name: str) -> str:
    table, campaign = f"{folder.schema}.{CAMPAIGN_LISTS}", PurePosixPath(name).stem
    write_partition(db, table, campaign, db.sql(query))
    return f"{table} where kept_as = {text_literal(db, campaign)}"


def _remove(db: SparkSession, is_them: str) -> int:
    """From each table of the session's schema. A view of the user's own table is theirs."""
    removed = 0
    with drafts_in(db):
        for name, kind in relations(db).items():
            if kind == "view" or "customer_id" not in (table := db.table(name)).columns:
                continue
            theirs, others = table.filter(is_them), table.filter(f"({is_them}) is not true")
            removed += (found := theirs.count())
            if "kept_as" in table.columns:
                for (part,) in theirs.select("kept_as").distinct().collect():
                    write_partition(db, name, part, others.filter(table["kept_as"] == part))
            elif found:
                save(db, others, DRAFT + name)
    return removed


@forgetting.forget.register
def _forget(folder: SparkFolder, customer_id: str) -> int:
    marts = within(folder, folder.schema)
    is_them = f"customer_id = {text_literal(marts, customer_id)}"
    others = (within(folder, folder.schema_of(part)) for part in ("history", "landed"))
    removed = sum(_remove(db, is_them) for db in (marts, *others))
    if removed:
        drop_all(folder.session())
        if (folder.root / REPORT).exists():
            publish.publish_report(within(folder, folder.schema), folder)
    return removed
