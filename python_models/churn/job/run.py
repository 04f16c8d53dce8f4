"""What every step knows of the build that it is in, from the `settings` model."""

import functools
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Concatenate

import pyarrow as pa

from churn.archive.models import ModelFile
from churn.archive.store import Store
from churn.folder import Folder
from churn.publish.destination import Destination
from churn.publish.to_files import Files
from churn.settings import Settings
from churn.warehouse import Relation, Session, Warehouse, records, typed
from churn.warehouse.on_duckdb import DuckDB

Step = Callable[..., Relation]


def warehouse_of(session: Session, landed_schema: str) -> Warehouse:
    if not hasattr(session, "sparkContext"):
        return DuckDB(session, landed_schema)
    from churn.warehouse.on_spark import Spark

    return Spark(session)


def destination_of(db: Warehouse, folder: Folder) -> Destination:
    if isinstance(db, DuckDB):
        return Files(folder)
    from churn.publish.to_spark import SparkTables
    from churn.warehouse.on_spark import Spark

    assert isinstance(db, Spark)
    return SparkTables(folder, db)


def seen_from(db: Warehouse, folder: Folder) -> str:
    """Relative if the two would be copied together, so that a copy never writes to the original."""
    home = db.directory
    is_together = home and (home.is_relative_to(folder.root) or folder.root.is_relative_to(home))
    return os.path.relpath(folder.root, home) if is_together else str(folder.root)


@dataclass(frozen=True)
class Run:
    db: Warehouse
    facts: dict[str, Any]

    @functools.cached_property
    def settings(self) -> Settings:
        return Settings.model_validate_json(self.facts["all_settings"])

    @property
    def as_of(self) -> date:
        return date.fromisoformat(str(self.facts["as_of"]))

    @functools.cached_property
    def folder(self) -> Folder:
        root = Path(self.db.directory or "", self.facts["folder"])
        return Folder(root.resolve(), self.db.engine)

    @property
    def store(self) -> Store:
        return Store(self.folder.history)

    @property
    def destination(self) -> Destination:
        return destination_of(self.db, self.folder)

    @property
    def stored_model(self) -> ModelFile:
        return ModelFile.of_day(self.store, self.facts["trained_on"])


def step(
    columns: pa.Schema | Mapping[str, str], *, stored_as: str | None = None, trains: bool = False
) -> Callable[[Callable[Concatenate[Run, ...], Relation]], Step]:
    """Makes a function of a `Run` one that a dbt Python model can call with its `settings`.

    Under `--empty` there are no settings, and it gives no rows. When scoring, a step that `trains`
    gives none either, and one that is `stored_as` a table of the model gives that table.
    """

    def decorate(work: Callable[Concatenate[Run, ...], Relation]) -> Step:
        @functools.wraps(work)
        def in_dbt(session: Session, settings: Relation, *inputs: Any) -> Relation:
            for facts in records(settings):
                run = Run(warehouse_of(session, facts["landed_schema"]), facts)
                if facts["is_scoring"] and stored_as:
                    table = run.stored_model.tables[stored_as]
                    # In today's columns: one that the model was stored without is null.
                    rows = typed(table["types"], table["rows"]).to_pylist()
                    return pa.Table.from_pylist(rows, columns)
                if not (facts["is_scoring"] and trains):
                    return work(run, *inputs)
            return columns.empty_table() if isinstance(columns, pa.Schema) else typed(columns, [])

        return in_dbt

    return decorate
