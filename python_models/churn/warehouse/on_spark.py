"""The warehouse on Spark. sqlglot translates each query, so the library has no second SQL."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa
import sqlglot
from pyspark.sql import DataFrame, SparkSession, functions
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from churn.warehouse.interface import DRAFT, BatchWork, Warehouse, typed
from churn.warehouse.sql import listed, literal

SCHEMA_SETTING = "spark.churn.schema"
_REPLACED = "replaced__"


def translated(query: str) -> str:
    return sqlglot.transpile(query, read="duckdb", write="spark", comments=False)[0]


def _frame(spark: SparkSession, content: DataFrame | pa.Table) -> DataFrame:
    return spark.createDataFrame(content).coalesce(1) if isinstance(content, pa.Table) else content


def save(spark: SparkSession, content: DataFrame | pa.Table, name: str) -> None:
    _frame(spark, content).write.saveAsTable(name, mode="overwrite")


class Spark(Warehouse):
    engine = "spark"
    row_number = "monotonically_increasing_id() + 1"

    def __init__(self, session: SparkSession) -> None:
        self.schema = str(session.conf.get(SCHEMA_SETTING))  # where the marts are published
        super().__init__(session, f"{self.schema}_landed")

    def within(self, schema: str) -> Self:
        """A session of its own, so that dbt's stays in the working schema."""
        session = self.session.newSession()
        session.sql(f"use {schema}")
        return type(self)(session)

    def relation(self, query: str) -> DataFrame:
        frame: DataFrame = self.session.sql(translated(query))
        return frame

    def rows(self, query: str) -> list[dict[str, Any]]:
        return [row.asDict(recursive=True) for row in self.relation(query).collect()]

    def columns(self, source: str) -> dict[str, str]:
        empty = to_arrow_schema(self.relation(f"select * from {source}").schema, timezone="UTC")
        with duckdb.connect() as local:
            types = map(str, local.from_arrow(empty.empty_table()).types)
        return dict(zip(empty.names, types, strict=True))

    def has_table(self, name: str) -> bool:
        return bool(self.session.catalog.tableExists(name))

    def tables(self) -> dict[str, str]:
        """Whether each name in the session's schema is a "table" or a "view"."""
        views = {view["viewName"] for view in self.session.sql("show views").collect()}
        return {
            found["tableName"]: "view" if found["tableName"] in views else "table"
            for found in self.session.sql("show tables").collect()
            if not found["isTemporary"]
        }

    def in_batches(self, relation: DataFrame, work: BatchWork, schema: pa.Schema) -> DataFrame:
        def on_executor(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                for result in work(batch):
                    yield from result.to_batches()

        return relation.mapInArrow(on_executor, from_arrow_schema(schema))

    def name(self, name: str, content: DataFrame | pa.Table) -> str:
        _frame(self.session, content).createOrReplaceTempView(name)
        return name

    def view(self, name: str, query: str) -> None:
        self.name(name, self.relation(query))

    def scratch(self, name: str, query: str) -> None:
        self.name(name, self.relation(query).localCheckpoint())

    def lookup(self, name: str, types: Mapping[str, str], values: Sequence[Any]) -> str:
        return self.name(name, typed(types, values))

    def recover(self) -> None:
        """Finishes a swap that was killed halfway, and clears away what else a run has left."""
        if any(name.startswith(_REPLACED) for name in self.tables()):
            self._swap_in_drafts()  # they were all complete before it began
        for name, kind in self.tables().items():
            if name.startswith((DRAFT, _REPLACED)):
                self.session.sql(f"drop {kind} {name}")

    def _swap_in_drafts(self) -> None:
        """Spark has no transactions, so a swap that fails is undone step by step."""
        present = self.tables()
        with ExitStack() as undo:

            def rename(kind: str, old: str, new: str) -> None:
                self.session.sql(f"alter {kind} {old} rename to {new}")
                undo.callback(self.session.sql, f"alter {kind} {new} rename to {old}")

            for draft in (name for name in present if name.startswith(DRAFT)):
                if (name := draft.removeprefix(DRAFT)) in present:
                    rename(present[name], name, _REPLACED + name)
                rename(present[draft], draft, name)
            undo.pop_all()

    @contextmanager
    def drafts(self) -> Iterator[None]:
        """Tables named DRAFT + name take that name if all goes well, and are dropped otherwise."""
        self.recover()
        try:
            yield
            self._swap_in_drafts()
        finally:
            self.recover()

    @contextmanager
    def landing(self) -> Iterator[None]:
        dbts, landed = self.session, self.within(self.landed_schema)
        self.session, self._drafts = landed.session, {}
        try:
            with landed.drafts():
                yield
                for name, draft in self._drafts.items():
                    save(self.session, self.session.table(draft), DRAFT + name)
            for name in self._drafts:
                dbts.catalog.refreshTable(f"{self.landed_schema}.{name}")
        finally:
            self.session, self._drafts = dbts, None

    def _draft(self, name: str, rows: DataFrame) -> None:
        assert self._drafts is not None
        self._drafts[name] = self.name(f"landing__{name}", rows)

    def land(self, name: str, query: str) -> None:
        self._draft(name, self.relation(query).localCheckpoint())

    def land_batches(self, name: str, batches: pa.RecordBatchReader) -> None:
        """Rows from this machine, which need not fit in its memory all at once."""
        parts = [
            _frame(self.session, pa.Table.from_batches([batch])).localCheckpoint()
            for batch in batches
        ]
        empty = _frame(self.session, batches.schema.empty_table())
        self._draft(name, reduce(DataFrame.unionAll, parts) if parts else empty)

    def discard(self, name: str, condition: str) -> None:
        self.land(name, f"select * from {self.landed(name)} where not ({condition})")

    def _history_table(self, folder: Path) -> str:
        """It has a partition, `kept_as`, for each file that DuckDB would write."""
        return f"{self.schema}_history.{folder.name}"

    def write_partition(self, table: str, name: str, query: str) -> None:
        # Worked out first, as it may be read from the table that it goes into.
        rows = self.relation(query).withColumn("kept_as", functions.lit(name)).localCheckpoint()
        if not self.has_table(table):
            rows.write.saveAsTable(table, partitionBy="kept_as")
        elif rows.isEmpty():
            partition = f"partition (kept_as = {translated(literal(name))})"
            self.session.sql(f"alter table {table} drop if exists {partition}")
        else:
            rows.write.insertInto(table, overwrite=True)

    def _fresh(self, table: str) -> str:
        self.session.catalog.refreshTable(table)  # another session may have written to it
        return table

    def kept_names(self, folder: Path) -> list[str]:
        if not self.has_table(table := self._history_table(folder)):
            return []
        found = self.rows(f"select distinct kept_as from {self._fresh(table)}")
        return sorted(row["kept_as"] for row in found)

    def kept(self, paths: Iterable[Path]) -> str:
        paths = list(paths)
        table, names = self._history_table(paths[0].parent), listed(path.stem for path in paths)
        return f"(select * exclude (kept_as) from {self._fresh(table)} where kept_as in ({names}))"

    def keep(self, path: Path, query: str) -> None:
        self.write_partition(self._history_table(path.parent), path.stem, query)

    def drop_kept(self, folder: Path) -> None:
        self.session.sql(f"drop table if exists {self._history_table(folder)}")
