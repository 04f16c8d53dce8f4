"""Writes every result beside the work, then renames each into place. A reader never sees half."""

import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import singledispatch
from pathlib import Path

import duckdb
import pyarrow as pa

from churn.engine import folder_of, relations
from churn.errors import ChurnError
from churn.folder import CONTACTS, DATABASE, PARQUET, REPORT, Folder
from churn.publishing.database import (
    Mart,
    beside,
    copy_table,
    copy_view,
    describe,
    published_marts,
    read_marts,
    using,
    write_parquet,
)
from churn.publishing.lists import write_csv
from churn.publishing.report import write_report
from churn.sql import Connection, Relation, Session, literal, quoted, scalar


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


def _parquet(mart: Mart) -> str:
    return f"{PARQUET}/{mart.name}.parquet"


def _write(
    db: Connection, source: str, marts: Sequence[Mart], drafts: Path, without: str | None
) -> None:
    def write_table(mart: Mart) -> None:
        with beside(db) as own:
            copy_table(own, source, mart, without)
            write_parquet(own, mart.name, drafts / _parquet(mart))
            if mart.name == "contact_list":
                write_csv(own, "from contact_list", "contact_rank", drafts / CONTACTS)

    (drafts / PARQUET).mkdir()
    # Each copy ends on one core, so the next one starts beside it.
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(write_table, (mart for mart in marts if not mart.is_view)))
    for view in (mart for mart in marts if mart.is_view):
        copy_view(db, source, view)
    describe(db, marts)
    write_report(db, drafts / REPORT)


def _publish(
    db: Connection, folder: Folder, marts: Sequence[Mart], without: str | None = None
) -> list[str]:
    names = [DATABASE, REPORT, CONTACTS, *(_parquet(mart) for mart in marts if not mart.is_view)]
    with _drafts(folder) as drafts:
        with using(db, drafts / DATABASE) as source:
            _write(db, source, marts, drafts, without)
            is_real = scalar(db, "select not is_generated from run_summary")
        if without:
            db.execute("use memory; detach published")
        _move_into_place(folder, drafts, names, is_real=is_real)
    for name in folder.claimed:
        if name.startswith(f"{PARQUET}/") and name not in names:
            (folder.root / name).unlink(missing_ok=True)  # of a mart that is no more
    return names


@singledispatch
def publish(session: Session, dictionary: Relation) -> pa.Table:
    with session.cursor() as db:
        return pa.table({"file_name": _publish(db, folder_of(session), read_marts(dictionary))})


def publish_report(db: Session, folder: Folder) -> None:
    with _drafts(folder) as drafts:
        write_report(db, drafts / REPORT)
        is_real = scalar(db, "select not is_generated from run_summary")
        _move_into_place(folder, drafts, [REPORT], is_real=is_real)


def republish(db: Connection, folder: Folder, without: str) -> int:
    """Publishes the same results less some customers' rows, and says how many."""
    db.execute(f"attach {literal(folder.root / DATABASE)} as published (read_only); use published")
    marts = read_marts(published_marts(db))
    tables = [quoted(m.name) for m in marts if "customer_id" in m.descriptions and not m.is_view]
    if found := sum(int(scalar(db, f"select count(*) from {t} where {without}")) for t in tables):
        _publish(db, folder, marts, without)
    return found


def require_a_build(session: Session) -> None:
    if "published" not in relations(session) or not folder_of(session).has_results:
        raise ChurnError(
            "There is no finished build to audit. Run `dbt build` or `churn run` first."
        )


@singledispatch
def add_audit(session: Session, checks: pa.Table) -> None:
    folder = folder_of(session)
    with _drafts(folder) as drafts, session.cursor() as db:
        shutil.copyfile(folder.root / DATABASE, drafts / DATABASE)
        with using(db, drafts / DATABASE):
            db.execute("drop table if exists audit_checks")
            db.from_arrow(checks).create("audit_checks")
            write_report(db, drafts / REPORT)
        _move_into_place(folder, drafts, [DATABASE, REPORT], is_real=False)


def publish_audit(session: Session, checks: pa.Table) -> pa.Table:
    """Failed checks are published too, and then fail the build."""
    add_audit(session, checks)
    if failed := [check["check_name"] for check in checks.to_pylist() if not check["has_passed"]]:
        raise ChurnError(f"The audit failed: {'; '.join(failed)}. See the table audit_checks.")
    return checks
