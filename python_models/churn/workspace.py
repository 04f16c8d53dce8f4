"""Sessions on a folder's working tables and on its published ones. Spark registers its own."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import singledispatch
from pathlib import Path

import duckdb

from churn.errors import ChurnError
from churn.folder import DATABASE, Folder
from churn.sql import Connection, Session


@contextmanager
def _connected(path: Path) -> Iterator[Connection]:
    try:
        with duckdb.connect(path) as db:
            yield db
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        if "lock" in str(error).lower().split() or "another process" in str(error):
            raise ChurnError(f"Another program has {path} open. Close it, and run again.") from None
        raise ChurnError(f"Cannot write {path}: {error}. Make room, and run again.") from None
    except duckdb.OutOfMemoryException:
        raise ChurnError("Out of memory while reading. Raise the setting `memory_limit`.") from None


@singledispatch
@contextmanager
def working(folder: Folder) -> Iterator[Session | None]:
    """The tables that dbt builds in, or None if nothing has landed."""
    if not folder.working_file.exists():
        yield None
        return
    with _connected(folder.working_file) as db:
        db.begin()
        yield (
            db if db.sql("from duckdb_schemas() where schema_name = 'landed'").fetchall() else None
        )
        db.commit()


@singledispatch
@contextmanager
def drafting(folder: Folder) -> Iterator[Session]:
    """Empty tables to land in. They replace the working ones only if all goes well."""
    draft = folder.fresh("landing") / folder.working_file.name
    try:
        with _connected(draft) as db:
            yield db
            db.execute("checkpoint")
            ((is_subset,),) = db.sql("select is_subset from landed.settings").fetchall()
        if is_subset:
            folder.fresh(folder.for_subset.root.name)
        (folder.for_subset if is_subset else folder).replace_working_file(draft)
    finally:
        shutil.rmtree(draft.parent, ignore_errors=True)


@singledispatch
@contextmanager
def published(folder: Folder) -> Iterator[Session]:
    folder.require_results()
    path = folder.root / DATABASE
    try:
        connection = duckdb.connect(path, read_only=True)
    except duckdb.IOException as error:
        raise ChurnError(
            f"Cannot open {path}. Close any program that is writing to it. {error}"
        ) from None
    with connection as db:
        yield db
