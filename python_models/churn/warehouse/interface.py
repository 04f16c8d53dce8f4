"""What the library asks of an engine. Queries are written once, in DuckDB's SQL."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import duckdb

from churn.warehouse.sql import typed_rows

if TYPE_CHECKING:
    import pyarrow as pa

# Of DuckDB or of Spark. Both kinds of relation have `filter`, `select` and `columns`.
Session = Any
Relation = Any
BatchWork = Callable[["pa.RecordBatch"], list["pa.Table"]]
DRAFT = "draft__"


def collect(relation: Relation) -> "pa.Table":
    """Brings a table into this process, so it is only for summaries and capped samples."""
    is_duckdbs = isinstance(relation, duckdb.DuckDBPyRelation)
    return relation.to_arrow_table() if is_duckdbs else relation.toArrow()


def records(relation: Relation) -> list[dict[str, Any]]:
    return list(collect(relation).to_pylist())


@functools.cache
def _in_memory() -> duckdb.DuckDBPyConnection:
    """Opening a database takes longer than typing a few records."""
    return duckdb.connect(config={"threads": 1})


def typed(types: Mapping[str, str], values: Sequence[Any]) -> "pa.Table":
    """Records as a table that either engine takes."""
    with _in_memory().cursor() as db:
        return collect(db.sql(typed_rows(types, values)))


class Warehouse(ABC):
    engine: ClassVar[str]
    row_number: ClassVar[str]  # an expression that differs on every row of a table

    def __init__(self, session: Session, landed_schema: str) -> None:
        self.session, self.landed_schema = session, landed_schema
        self._drafts: dict[str, str] | None = None  # while landing

    @property
    def directory(self) -> Path | None:
        """Where the database is, if it is a file."""
        return None

    # Reading

    @abstractmethod
    def relation(self, query: str) -> Relation: ...

    @abstractmethod
    def rows(self, query: str) -> list[dict[str, Any]]: ...

    def scalar(self, query: str) -> Any:
        return next(iter(self.rows(query)[0].values()))

    @abstractmethod
    def columns(self, source: str) -> dict[str, str]:
        """The columns of what follows `from`, with their types as DuckDB names them."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def in_batches(self, relation: Relation, work: BatchWork, schema: "pa.Schema") -> Relation:
        """The results of `work` on every batch of rows, done side by side and in no order."""

    # Names that last no longer than the session

    @abstractmethod
    def name(self, name: str, content: "Relation | pa.Table") -> str: ...

    @abstractmethod
    def view(self, name: str, query: str) -> None: ...

    @abstractmethod
    def scratch(self, name: str, query: str) -> None:
        """Works the rows out now, so the query may read the table that it replaces."""

    @abstractmethod
    def lookup(self, name: str, types: Mapping[str, str], values: Sequence[Any]) -> str: ...

    # The landed tables

    @abstractmethod
    def landing(self) -> AbstractContextManager[None]:
        """What lands within is a draft. The drafts replace the landed tables if all goes well."""

    def landed(self, name: str) -> str:
        return (self._drafts or {}).get(name, f"{self.landed_schema}.{name}")

    @abstractmethod
    def land(self, name: str, query: str) -> None: ...

    @abstractmethod
    def discard(self, name: str, condition: str) -> None:
        """Takes rows out of a table that has just landed."""

    # The history's tables, each known by the path that it has on DuckDB

    @abstractmethod
    def kept_names(self, folder: Path) -> list[str]: ...

    @abstractmethod
    def kept(self, paths: Iterable[Path]) -> str:
        """What follows `from` to read them."""

    @abstractmethod
    def keep(self, path: Path, query: str) -> None: ...

    @abstractmethod
    def drop_kept(self, folder: Path) -> None: ...
