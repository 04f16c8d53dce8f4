"""Tables on either engine. Like a dbt macro, each function here is dispatched: this is how DuckDB
does it, and `churn.spark.engine` registers how Spark does.
"""

from collections.abc import Callable, Mapping
from functools import singledispatch
from itertools import chain
from typing import TYPE_CHECKING, Any

import duckdb

from churn.folder import Folder
from churn.sql import Relation, Session, literal, quoted, rows, scalar, typed_rows

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 16_384
BatchWork = Callable[["pa.RecordBatch"], list["pa.Table"]]


@singledispatch
def collect(relation: Relation) -> "pa.Table":
    """Brings a table into this process, so it is only for summaries and capped samples."""
    return relation.to_arrow_table()


def records(relation: Relation) -> list[dict[str, Any]]:
    return list(collect(relation).to_pylist())


def typed(types: Mapping[str, str], values: list[Any]) -> "pa.Table":
    """Records as a table that either engine takes. The types are DuckDB's."""
    with duckdb.connect() as db:
        return collect(db.sql(typed_rows(types, values)))


@singledispatch
def in_batches(relation: Relation, work: BatchWork, schema: "pa.Schema") -> Relation:
    """The results of `work` on every batch of rows, done side by side and in no order."""
    import pyarrow as pa
    from joblib import Parallel, delayed

    # joblib draws batches only as workers come free.
    workers = Parallel(n_jobs=-1, prefer="threads")
    results = workers(map(delayed(work), relation.to_arrow_reader(BATCH_ROWS)))
    return pa.concat_tables([schema.empty_table(), *chain.from_iterable(results)])


@singledispatch
def text_literal(_db: Session, text: str) -> str:
    return literal(text)


@singledispatch
def folder_of(db: Session) -> Folder:
    query = "select path from duckdb_databases() where database_name = current_database()"
    return Folder.of_working_file(scalar(db, query))


@singledispatch
def landed(_db: Session, table: str) -> str:
    """The full name of a landed table."""
    return f"landed.{table}"


@singledispatch
def relations(db: Session) -> dict[str, str]:
    """Whether each name in the current schema is a "table" or a "view"."""
    here = "table_catalog = current_database() and table_schema = current_schema()"
    return {
        found["table_name"]: "view" if found["table_type"] == "VIEW" else "table"
        for found in rows(db, f"from information_schema.tables where {here}")
    }


@singledispatch
def identifier(_db: Session, name: str) -> str:
    return quoted(name)


def drop_all(db: Session) -> None:
    for name, kind in relations(db).items():
        db.sql(f"drop {kind} {identifier(db, name)}")
