"""One side of a comparison: what a training run learned from, and the plan that it made.

It is kept in files, because the next build replaces the tables, if only to score.
"""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from churn.errors import ChurnError
from churn.folder import Folder
from churn.settings import Settings
from churn.warehouse import Warehouse
from churn.warehouse.sql import render

if TYPE_CHECKING:
    from churn.modelling.data import Training


def keep_baseline(db: Warehouse, tables: Iterable[Mapping[str, str]], folder: Folder) -> None:
    """`tables` are the rows of `compared_tables`."""
    named = {row["table_name"]: row["relation"] for row in tables}
    with folder.drafts() as drafts:
        for name in ["data", *(name for name in named if not name.startswith("stg_"))]:
            query = render("compared", name=name, table=named.get(name), **named)
            db.keep(drafts / f"{name}.parquet", query)
        shutil.rmtree(folder.baseline, ignore_errors=True)
        drafts.rename(folder.baseline)


@dataclass(frozen=True)
class Baseline:
    db: Warehouse
    root: Path

    def table(self, name: str) -> str:
        return self.db.kept([self.root / f"{name}.parquet"])

    def rows(self, name: str) -> list[dict[str, Any]]:
        return self.db.rows(f"from {self.table(name)} order by all")

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.rows("settings")[0]

    @cached_property
    def settings(self) -> Settings:
        try:
            return Settings.model_validate_json(self.facts["all_settings"])
        except ValidationError:
            raise ChurnError("The last training run is of another version. Train again.") from None

    def training(self) -> "Training":
        from churn.modelling.data import Training

        names = ("training_set", "feature_catalog", "period_outcomes", "shop_days", "past_cohorts")
        rows, catalog, *shop = (self.db.relation(f"from {self.table(name)}") for name in names)
        return Training.read(rows, catalog, self.settings, *shop)
