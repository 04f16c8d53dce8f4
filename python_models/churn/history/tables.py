"""The parts of the history that have a row per customer. On DuckDB they are Parquet files."""

from collections.abc import Iterable
from functools import singledispatch

from churn.history.store import Store, TableKind
from churn.sql import Relation, Session, file_literal, literal


@singledispatch
def kept_names(_db: Session, store: Store, kind: TableKind) -> list[str]:
    return [path.stem for path in store.paths(kind)]


@singledispatch
def kept(_db: Session, store: Store, kind: TableKind, names: Iterable[object]) -> str:
    """What follows `from` to read the rows kept under these names."""
    files = ", ".join(file_literal(store.path(kind, name)) for name in names)
    return f"read_parquet([{files}], hive_partitioning = false)"


@singledispatch
def keep(db: Session, store: Store, kind: TableKind, name: object, content: Relation) -> None:
    with store.replacing(store.path(kind, name)) as draft:
        options = "format parquet, use_tmp_file false"
        db.execute(f"copy ({content.sql_query()}) to {literal(draft)} ({options})")


@singledispatch
def clear(_db: Session, store: Store) -> None:
    store.clear()
