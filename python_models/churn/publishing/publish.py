"""Writes every result beside the work, then renames each into place. A reader never sees half."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyRelation

from churn.errors import ChurnError
from churn.folder import CONTACTS, DATABASE, PARQUET, REPORT, Folder
from churn.landing.sql import Connection, scalar
from churn.publishing.database import copy_marts, read_marts, using, write_contacts, write_parquet
from churn.publishing.report import write_report


def _folder_of(db: Connection) -> Folder:
    query = "select path from duckdb_databases() where database_name = current_database()"
    return Folder.of_working_file(scalar(db, query))


@contextmanager
def _drafts(folder: Folder) -> Iterator[Path]:
    drafts = folder.work / "publishing"
    try:
        yield folder.fresh(drafts.name)
    except (
        OSError,
        duckdb.IOException,
        duckdb.TransactionException,
        duckdb.FatalException,
    ) as error:
        shutil.rmtree(drafts, ignore_errors=True)
        raise ChurnError(
            f"Cannot write to {folder.root}: {error}. Make room, and run again."
        ) from None


def _move_into_place(folder: Folder, drafts: Path, names: Sequence[str], *, is_real: bool) -> None:
    folder.claim(list(names), real_results=is_real)
    for name in names:
        with (drafts / name).open("r+b") as file:
            os.fsync(file.fileno())
    for name in names:
        (folder.root / name).parent.mkdir(exist_ok=True)
        try:
            (drafts / name).replace(folder.root / name)
        except PermissionError:
            raise ChurnError(
                f"Cannot replace {folder.root / name}: another program has it open. "
                f"The new results are in {drafts}. Close it, and run again."
            ) from None
        if name == DATABASE:
            # A log left by a reader that wrote to the old file would be replayed into the new.
            (folder.root / f"{DATABASE}.wal").unlink(missing_ok=True)
    shutil.rmtree(drafts)


def publish(session: Connection, dictionary: DuckDBPyRelation) -> pa.Table:
    marts, folder = read_marts(dictionary), _folder_of(session)
    tables = {f"{PARQUET}/{mart.name}.parquet": mart.name for mart in marts if not mart.is_view}
    names = [DATABASE, REPORT, CONTACTS, *tables]
    with _drafts(folder) as drafts, session.cursor() as db:
        (drafts / PARQUET).mkdir()
        with using(db, drafts / DATABASE) as working:
            copy_marts(db, working, marts)
            for name, mart in tables.items():
                write_parquet(db, mart, drafts / name)
            write_contacts(db, drafts / CONTACTS)
            write_report(db, drafts / REPORT)
            is_real = scalar(db, "select not is_generated from run_summary")
        _move_into_place(folder, drafts, names, is_real=is_real)
    return pa.table({"file_name": names})


def require_a_build(session: Connection) -> None:
    query = "select count(*) from duckdb_tables() where table_name = 'published'"
    if not scalar(session, query) or not (_folder_of(session).root / DATABASE).exists():
        raise ChurnError(
            "There is no finished build to audit. Run `dbt build` or `churn run` first."
        )


def publish_audit(session: Connection, checks: pa.Table) -> pa.Table:
    """Failed checks are published too, and then fail the build."""
    folder = _folder_of(session)
    with _drafts(folder) as drafts, session.cursor() as db:
        shutil.copyfile(folder.root / DATABASE, drafts / DATABASE)
        with using(db, drafts / DATABASE):
            db.execute("drop table if exists audit_checks")
            db.from_arrow(checks).create("audit_checks")
            write_report(db, drafts / REPORT)
        _move_into_place(folder, drafts, [DATABASE, REPORT], is_real=False)
    if failed := [check["check_name"] for check in checks.to_pylist() if not check["has_passed"]]:
        raise ChurnError(f"The audit failed: {'; '.join(failed)}. See audit_checks in {DATABASE}.")
    return checks
