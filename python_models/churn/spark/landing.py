"""Lands on Spark. Tables are read where they lie; files are read as ever, and copied in."""

from collections.abc import Collection

import duckdb
import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from churn.engine import landed
from churn.errors import ChurnError
from churn.landing.land import Landed, configure, land, match_ids, summarise
from churn.settings import Settings, is_table_name
from churn.spark import user_tables
from churn.spark.engine import save
from churn.spark.session import in_short
from churn.sql import Connection, render

_ROWS_AT_ONCE = 500_000


def _copy(local: Connection, db: SparkSession, but: Collection[str] = ()) -> None:
    tables = "select table_name from duckdb_tables() where schema_name = 'landed'"
    for name in {name for (name,) in local.sql(tables).fetchall()} - set(but):
        reader = local.table(f"landed.{name}").to_arrow_reader(_ROWS_AT_ONCE)
        batches = map(pa.table, reader)
        save(db, next(batches, reader.schema.empty_table()), landed(db, name))
        for batch in batches:
            db.createDataFrame(batch).write.insertInto(landed(db, name))


def _land_tables(db: SparkSession, local: Connection, settings: Settings) -> Landed:
    if settings.label:
        raise ChurnError(f"There is no file {settings.transactions[0]}. Labelled data is a file.")
    configure(local, settings)
    local.execute(render("schema"))
    tables = [user_tables.orders(db, settings)]
    if settings.customers:
        tables.append(user_tables.customers(db, local, settings))
    if settings.events:
        tables.append(user_tables.events(db, settings))
    views = {table.account.role: table.accepted for table in tables}
    views["set_aside_rows"] = " union all ".join(table.set_aside for table in tables)
    if contacts := [table.contacts for table in tables if table.contacts]:
        views["contacts"] = " union all ".join(contacts)
    _copy(local, db, but=views)
    for name, query in views.items():
        db.sql(f"create view {landed(db, name)} as {query}")
    accounts = [table.account for table in tables]
    for companion in accounts[1:]:
        match_ids(db, settings, accounts[0], companion)
    summarise(db, accounts)
    return Landed(accounts)


@land.register
def _land(db: SparkSession, settings: Settings) -> Landed:
    with duckdb.connect() as local:
        if settings.transactions and is_table_name(settings.transactions[0]):
            try:
                return _land_tables(db, local, settings)
            except (PySparkException, Py4JError) as error:
                raise ChurnError(
                    f"Spark cannot read the tables. Check them: {in_short(error)}"
                ) from None
        found = land(local, settings)
        _copy(local, db)
        return found
