"""Publishes the marts as Spark tables, and the report as a file."""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import PurePosixPath

import pyarrow as pa
from pyspark.sql import DataFrame

from churn.errors import ChurnError
from churn.folder import REPORT, SUBSET, Folder
from churn.publish.destination import Destination, Mart, Revision, Whose, unqualified
from churn.warehouse import Warehouse
from churn.warehouse.interface import DRAFT
from churn.warehouse.on_spark import Spark, save, translated
from churn.warehouse.sql import literal, quoted

CAMPAIGN_LISTS = "campaign_lists"
_SIDE_BY_SIDE = 4


def _save_draft(db: Spark, content: DataFrame, mart: Mart) -> None:
    if "customer_id" not in content.columns:
        content = content.coalesce(1)  # one file is read back in its order
    described = [
        content[translated(quoted(name))].alias(name, metadata={"comment": text} if text else {})
        for name in content.columns
        for text in [mart.descriptions.get(name)]
    ]
    save(db.session, content.select(described), DRAFT + mart.name)
    comment = translated(literal(mart.descriptions.get(None) or ""))
    db.session.sql(f"alter table {DRAFT}{mart.name} set tblproperties ('comment' = {comment})")


def _copy_view(db: Spark, mart: Mart, marts: Sequence[Mart]) -> None:
    def comment(column: str | None) -> str:
        return f"comment {translated(literal(mart.descriptions.get(column) or ''))}"

    spark = db.session
    facts = {row[0]: row[1] for row in spark.sql(f"describe extended {mart.source}").collect()}
    columns = ", ".join(f"`{name}` {comment(name)}" for name in spark.table(mart.source).columns)
    query = unqualified(facts["View Text"], marts)
    spark.sql(f"create or replace view {mart.name} ({columns}) {comment(None)} as {query}")


def _rewrite(db: Spark, revision: Revision, but: Collection[str] = ()) -> None:
    """Each table of the session's schema that the revision has a query for."""
    with db.drafts():
        for name in (name for name, kind in db.tables().items() if kind == "table"):
            if name not in but and (query := revision(name, db.columns(name), name)):
                catalog = db.session.catalog
                comments = {column.name: column.description for column in catalog.listColumns(name)}
                comments[None] = catalog.getTable(name).description
                _save_draft(db, db.relation(query), Mart(name, name, False, None, comments))


class SparkTables(Destination):
    def __init__(self, folder: Folder, db: Spark) -> None:
        super().__init__(folder)
        self.db = db

    @property
    def description(self) -> str:
        return f"Spark's schema {self.db.schema}, and {self.folder.root / REPORT}"

    @contextmanager
    def connected(self) -> Iterator[Spark]:
        yield self.db

    @contextmanager
    def opened(self) -> Iterator[Spark]:
        self.folder.require_results()
        published = self.db.within(self.db.schema)
        with self.folder.locked():
            published.recover()
        yield published

    def publish(self, db: Warehouse, marts: Sequence[Mart]) -> None:  # noqa: ARG002
        published = self.db.within(self.db.schema)

        def copy(mart: Mart) -> None:
            order = f"order by {mart.order_by}" if mart.order_by else ""
            _save_draft(
                published, published.session.sql(f"select * from {mart.source} {order}"), mart
            )

        with published.drafts(), ThreadPoolExecutor(_SIDE_BY_SIDE) as threads:
            list(threads.map(copy, (mart for mart in marts if not mart.is_view)))
        for view in (mart for mart in marts if mart.is_view):
            _copy_view(published, view, marts)
        published.session.sql("drop table if exists audit_checks")  # of an earlier model
        self.folder.claim(
            [REPORT], real_results=published.scalar("select not is_generated from run_summary")
        )
        self.publish_report(published)

    def revise(self, revision: Revision, people: pa.Table) -> None:
        with self.opened() as db:
            db.name("people", people)
            _rewrite(db, revision, but=[CAMPAIGN_LISTS])
            self.publish_report(db)

    def add_audit(self, checks: pa.Table) -> None:
        with self.opened() as db:
            save(db.session, checks, "audit_checks")
            self.publish_report(db)

    def write_list(self, db: Warehouse, query: str, order_by: str, name: str) -> str:  # noqa: ARG002
        if name == SUBSET or not isinstance(db, Spark):
            raise ChurnError("The data holds only some of the customers. On Spark, score them all.")
        table, campaign = f"{db.schema}.{CAMPAIGN_LISTS}", PurePosixPath(name).stem
        db.write_partition(table, campaign, query)
        return f"{table} where kept_as = {literal(campaign)}"

    def drop_from_lists(self, names: Collection[str], *, of_campaigns: bool = False) -> int:  # noqa: ARG002
        db, removed = self.db.within(self.db.schema), 0
        if CAMPAIGN_LISTS not in db.tables():
            return 0
        db.name("people", pa.table({"customer_id": pa.array(list(names), pa.string())}))
        theirs = f"{CAMPAIGN_LISTS} semi join people using (customer_id)"
        for part in db.rows(f"select kept_as, count(*) as found from {theirs} group by kept_as"):
            others = f"{CAMPAIGN_LISTS} as l anti join people on l.customer_id = people.customer_id"
            in_part = f"kept_as = {literal(part['kept_as'])}"
            query = f"select * exclude (kept_as) from {others} where {in_part}"
            db.write_partition(CAMPAIGN_LISTS, part["kept_as"], query)
            removed += part["found"]
        return removed

    def drop_from_work(self, whose: Callable[[Warehouse], Whose]) -> int:
        condition, removed = whose(self.db), 0
        for part in ("landed", "work"):
            db = self.db.within(f"{self.db.schema}_{part}")

            def without(_: str, columns: Collection[str], table: str, db: Spark = db) -> str | None:
                nonlocal removed
                is_theirs = condition(columns)
                found = is_theirs and db.scalar(f"select count(*) from {table} where {is_theirs}")
                removed += found or 0
                return f"select * from {table} where ({is_theirs}) is not true" if found else None

            _rewrite(db, without)
        return removed
