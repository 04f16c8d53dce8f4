"""How Spark does each thing that the engines do differently. Importing this registers them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.pandas.types import from_arrow_schema

from churn import engine, sql, workspace
from churn.history import tables
from churn.history.store import TABLE_KINDS, Store, TableKind
from churn.spark.session import SparkFolder, folder_in

_DRAFT_PREFIX = "spark.churn.draftPrefix"
DRAFT, _REPLACED = "draft__", "replaced__"


@engine.collect.register
def _collect(relation: DataFrame) -> pa.Table:
    return relation.toArrow()


@sql.rows.register
def _rows(db: SparkSession, query: str) -> list[dict[str, Any]]:
    return [row.asDict(recursive=True) for row in db.sql(query).collect()]


@engine.in_batches.register
def _in_batches(relation: DataFrame, work: engine.BatchWork, schema: pa.Schema) -> DataFrame:
    def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for result in work(batch):
                yield from result.to_batches()

    return relation.mapInArrow(on_executor, from_arrow_schema(schema))


@engine.text_literal.register
def text_literal(_db: SparkSession, text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


@engine.identifier.register
def identifier(_db: SparkSession, name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


engine.folder_of.register(SparkSession, folder_in)


@engine.landed.register
def _landed(db: SparkSession, table: str) -> str:
    return f"{folder_in(db).schema_of('landed')}.{db.conf.get(_DRAFT_PREFIX, '')}{table}"


@engine.relations.register
def _relations(db: SparkSession) -> dict[str, str]:
    views = {view["viewName"] for view in db.sql("show views").collect()}
    return {
        found["tableName"]: "view" if found["tableName"] in views else "table"
        for found in db.sql("show tables").collect()
        if not found["isTemporary"]
    }


def save(db: SparkSession, content: DataFrame | pa.Table, name: str) -> None:
    frame = db.createDataFrame(content).coalesce(1) if isinstance(content, pa.Table) else content
    frame.write.saveAsTable(name, mode="overwrite")


@sql.create_table.register
def _create_table(
    db: SparkSession, name: str, types: Mapping[str, str], records: list[Any]
) -> None:
    save(db, engine.typed(types, records), name)


def within(folder: SparkFolder, schema: str) -> SparkSession:
    """A session of its own, so that dbt's stays in the working schema."""
    db = folder.session().newSession()
    db.sql(f"use {schema}")
    return db


def _swap_in_drafts(db: SparkSession) -> None:
    """Spark has no transactions, so a swap that fails is undone step by step."""
    present = _relations(db)
    with ExitStack() as undo:

        def rename(kind: str, old: str, new: str) -> None:
            db.sql(f"alter {kind} {old} rename to {new}")
            undo.callback(db.sql, f"alter {kind} {new} rename to {old}")

        for draft in (name for name in present if name.startswith(DRAFT)):
            if (name := draft.removeprefix(DRAFT)) in present:
                rename(present[name], name, _REPLACED + name)
            rename(present[draft], draft, name)
        undo.pop_all()


@contextmanager
def drafts_in(db: SparkSession) -> Iterator[None]:
    """Tables named DRAFT + name take that name if all goes well, and are dropped otherwise."""

    def sweep() -> None:
        for name, kind in _relations(db).items():
            if name.startswith((DRAFT, _REPLACED)):
                db.sql(f"drop {kind} {name}")

    sweep()
    try:
        yield
        _swap_in_drafts(db)
    finally:
        sweep()


@workspace.working.register(SparkFolder)
@contextmanager
def _working(folder: SparkFolder) -> Iterator[SparkSession | None]:
    db = folder.session()
    yield db if db.catalog.tableExists(_landed(db, "settings")) else None


@workspace.drafting.register(SparkFolder)
@contextmanager
def _drafting(folder: SparkFolder) -> Iterator[SparkSession]:
    db = folder.session()
    with drafts_in(within(folder, folder.schema_of("landed"))):
        db.conf.set(_DRAFT_PREFIX, DRAFT)
        try:
            yield db
        finally:
            db.conf.unset(_DRAFT_PREFIX)
    for table in db.sql(f"show tables in {folder.schema_of('landed')}").collect():
        db.catalog.refreshTable(_landed(db, table["tableName"]))  # another session swapped them


@workspace.published.register(SparkFolder)
@contextmanager
def _published(folder: SparkFolder) -> Iterator[SparkSession]:
    folder.require_results()
    yield within(folder, folder.schema)


def history_table(db: SparkSession, kind: TableKind) -> str:
    """It has a partition, `kept_as`, for each file that DuckDB would write."""
    return f"{folder_in(db).schema_of('history')}.{kind}"


def write_partition(db: SparkSession, table: str, name: str, content: DataFrame) -> None:
    # Worked out first, as it may be read from the table that it goes into.
    rows = content.withColumn("kept_as", functions.lit(name)).localCheckpoint()
    if not db.catalog.tableExists(table):
        rows.write.saveAsTable(table, partitionBy="kept_as")
    elif rows.isEmpty():
        db.sql(f"alter table {table} drop if exists partition (kept_as = {text_literal(db, name)})")
    else:
        rows.write.insertInto(table, overwrite=True)


@tables.kept_names.register
def _kept_names(db: SparkSession, _store: Store, kind: TableKind) -> list[str]:
    table = history_table(db, kind)
    if not db.catalog.tableExists(table):
        return []
    return sorted(name for (name,) in db.table(table).select("kept_as").distinct().collect())


@tables.kept.register
def _kept(db: SparkSession, _store: Store, kind: TableKind, names: Iterable[object]) -> str:
    listed = ", ".join(text_literal(db, str(name)) for name in names)
    return f"(select * except (kept_as) from {history_table(db, kind)} where kept_as in ({listed}))"


@tables.keep.register
def _keep(
    db: SparkSession, _store: Store, kind: TableKind, name: object, content: DataFrame
) -> None:
    write_partition(db, history_table(db, kind), str(name), content)


@tables.clear.register
def _clear(db: SparkSession, store: Store) -> None:
    for kind in TABLE_KINDS:
        db.sql(f"drop table if exists {history_table(db, kind)}")
    store.clear()
