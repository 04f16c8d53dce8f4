"""The warehouse on DuckDB, where the history's tables are Parquet files."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from churn.errors import ChurnError
from churn.folder import replacing
from churn.warehouse.interface import DRAFT, BatchWork, Relation, Session, Warehouse
from churn.warehouse.sql import file_literal, literal, render, typed_rows

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 32_768
LARGEST_POOL_MB = 1000
LEAST_MEMORY, LINE_BYTES, CUSTOMER_BYTES = 1_200_000_000, 65, 1000


@contextmanager
def out_of_room() -> Iterator[None]:
    """DuckDB's failures to write, as the system's own, which the folder knows how to word."""
    try:
        yield
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise OSError(str(error).splitlines()[0]) from None


class DuckDB(Warehouse):
    engine = "duckdb"
    row_number = "row_number() over ()"

    def __init__(self, session: Session, landed_schema: str = "landed") -> None:
        super().__init__(session, landed_schema)

    @classmethod
    @contextmanager
    def connected(cls, path: Path | None = None, config: Mapping[str, Any] = {}) -> Iterator[Self]:
        try:
            with duckdb.connect(path or ":memory:", config=dict(config)) as session:
                yield cls(session.execute("set enable_progress_bar = false"))
        except duckdb.IOException as error:
            is_held = "lock" in str(error).lower().split() or "another process" in str(error)
            remedy = "Close the program that has it open" if is_held else "Check the file and disk"
            raise ChurnError(f"{str(error).splitlines()[0]}. {remedy}, and run again.") from None
        except duckdb.OutOfMemoryException:
            raise ChurnError("Out of memory. Raise the setting `memory_limit`.") from None

    @property
    def directory(self) -> Path | None:
        here = "database_name = current_database()"
        path = self.scalar(f"select path from duckdb_databases() where {here}")
        return Path(path).resolve().parent if path and Path(path).is_file() else None

    def execute(self, statements: str) -> None:
        self.session.execute(statements)

    def tune(self, memory_limit: str | None, input_bytes: int | None) -> None:
        """`input_bytes` is None in a database that is not ours. A pool saves asking for memory."""
        if input_bytes is not None:
            pool_mb = min(LARGEST_POOL_MB, 6 * input_bytes // 10**6)
            self.execute("set global autoinstall_known_extensions = false")
            self.execute("set global timezone = 'UTC'")
            with suppress(duckdb.Error):  # older versions have no pool, and none can shrink it
                self.execute(f"set global block_allocator_memory = '{pool_mb}MB'")
        if memory_limit:
            self.execute(f"set global memory_limit = {literal(memory_limit)}")

    def fit_memory_to_the_data(self) -> None:
        """Left alone, DuckDB keeps every table in memory, which is no quicker than reading it."""
        tables = {name: self.landed(name) for name in ("transactions", "events", "outcomes")}
        (size,) = self.rows(render("landed_size", **tables))
        wanted = max(LEAST_MEMORY, LINE_BYTES * size["lines"], CUSTOMER_BYTES * size["customers"])
        allowed, unit = self.scalar("select current_setting('memory_limit')").split()
        if wanted < float(allowed) * 1024 ** ("KMGTP".find(unit[0]) + 1):
            self.execute(f"set global memory_limit = '{wanted} bytes'")

    def relation(self, query: str) -> Relation:
        return self.session.sql(query)

    def rows(self, query: str) -> list[dict[str, Any]]:
        result = self.session.execute(query)
        names = [column[0] for column in result.description or ()]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def columns(self, source: str) -> dict[str, str]:
        relation = self.relation(f"select * from {source}")
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def has_table(self, name: str) -> bool:
        try:
            return bool(self.columns(name))
        except duckdb.CatalogException:
            return False

    @staticmethod
    def batches(relation: Relation, rows: int) -> "pa.RecordBatchReader":
        is_recent = hasattr(relation, "to_arrow_reader")  # DuckDB 1.5 renamed it
        return (relation.to_arrow_reader if is_recent else relation.fetch_arrow_reader)(rows)

    def in_batches(self, relation: Relation, work: BatchWork, schema: "pa.Schema") -> Relation:
        import pyarrow as pa
        from joblib import Parallel, delayed

        # Results wait in a file with no name, which goes when its reader does.
        file = tempfile.TemporaryFile(dir=self.directory)  # noqa: SIM115
        # joblib draws batches only as workers come free.
        workers = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
        results = workers(map(delayed(work), self.batches(relation, BATCH_ROWS)))
        with pa.ipc.new_stream(file, schema) as writer:
            for table in chain.from_iterable(results):
                writer.write_table(table)
        file.seek(0)
        return pa.ipc.open_stream(file)

    def name(self, name: str, content: "Relation | pa.Table") -> str:
        self.session.register(name, content)
        return name

    def view(self, name: str, query: str) -> None:
        self.execute(f"create or replace temporary view {name} as {query}")

    def scratch(self, name: str, query: str) -> None:
        self.execute(f"create or replace temporary table {name} as {query}")

    def lookup(self, name: str, types: Mapping[str, str], values: Sequence[Any]) -> str:
        self.scratch(name, typed_rows(types, values))
        return name

    @contextmanager
    def landing(self) -> Iterator[None]:
        # A session of its own takes the scratch tables with it when it closes.
        dbts, zone = self.session, self.scalar("select current_setting('TimeZone')")
        self.session, self._drafts = dbts.cursor(), {}
        try:
            self.execute(f"set enable_progress_bar = false; set timezone = {literal(zone)}")
            self.execute(f"create schema if not exists {self.landed_schema}")
            yield
            swaps = (
                f"drop table if exists {self.landed_schema}.{name}; "
                f"alter table {draft} rename to {name};"
                for name, draft in self._drafts.items()
            )
            self.execute(f"begin; {' '.join(swaps)} commit")
        finally:
            with suppress(duckdb.Error):  # such as a full disk, which is being reported
                for draft in self._drafts.values():
                    self.execute(f"drop table if exists {draft}")
            self.session.close()
            self.session, self._drafts = dbts, None

    def land(self, name: str, query: str) -> None:
        if self._drafts is not None:
            self._drafts[name] = f"{self.landed_schema}.{DRAFT}{name}"
        self.execute(f"create or replace table {self.landed(name)} as {query}")

    def discard(self, name: str, condition: str) -> None:
        self.execute(f"delete from {self.landed(name)} where {condition}")

    def kept_names(self, folder: Path) -> list[str]:
        return sorted(path.stem for path in folder.glob("[!.]*.parquet"))

    def kept(self, paths: Iterable[Path]) -> str:
        return f"read_parquet([{', '.join(map(file_literal, paths))}], hive_partitioning = false)"

    def keep(self, path: Path, query: str) -> None:
        with replacing(path) as draft, out_of_room():
            self.execute(f"copy ({query}) to {literal(draft)} (format parquet, use_tmp_file false)")

    def drop_kept(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
