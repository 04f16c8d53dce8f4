"""A model on file: its card, and every table that scoring needs from training, as one JSON file."""

import json
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any, Self

import duckdb

from churn.engine import collect, identifier, landed, records
from churn.errors import ChurnError
from churn.history.store import Store
from churn.settings import Settings, layered, reach_days
from churn.sql import Relation, Session, create_table

_OF_ONE_RUN = ("transactions", "customers", "events", "as_of")


def save_model(db: Session, model_tables: Relation) -> Relation:
    tables = {}
    with duckdb.connect() as local:  # types go on file as DuckDB names them, whatever the engine
        for name in collect(model_tables)["table_name"].to_pylist():
            content = collect(db.table(name))
            types = map(str, local.from_arrow(content).types)
            tables[name] = {
                "types": dict(zip(content.column_names, types, strict=True)),
                "rows": content.to_pylist(),
            }
    (run,) = records(db.table(landed(db, "settings")))
    memory = json.loads(run["memory"])
    # What was set for one build is not inherited, unless the model cannot do without it.
    shaping = {k: v for k, v in memory["for_one_build"].items() if k in ("window_days", "horizons")}
    given = layered(memory["with_the_data"], shaping)
    content = {
        "card": tables["model_card"]["rows"][0],
        "is_replayed": run["is_replayed"],
        "inputs": run["inputs"],
        "given": {name: value for name, value in given.items() if name not in _OF_ONE_RUN},
        "tables": tables,
    }
    Store.of(db).write("models", run["as_of"], content)
    return db.sql(f"select date '{run['as_of']}' as trained_on")


@dataclass(frozen=True)
class ModelFile:
    card: dict[str, Any]
    is_replayed: bool
    inputs: list[str]  # the optional files and columns that it learned from
    given: dict[str, Any]  # the settings given with them
    tables: dict[str, Any]

    @classmethod
    def latest(cls, store: Store, until: date | None) -> Self:
        days = store.days("models", until)
        if not days:
            when = f" from {until} or before" if until else ""
            raise ChurnError(
                f"There is no model{when} in {store.root}. Train one with `churn run FILE`."
            )
        # A backfill's model never displaces one that was really in use.
        models = (cls(**store.read("models", day)) for day in reversed(days))
        newest = next(models)
        return next((model for model in chain([newest], models) if not model.is_replayed), newest)

    @property
    def attributes(self) -> dict[str, str]:
        """Each attribute's type in training. A small file could not tell by itself."""
        return {
            row["feature"]: "category" if row["is_category"] else row["unit"] or "number"
            for row in self.tables["trained_features"]["rows"]
            if row["feature"].startswith("attr_")
        }

    def require_like(
        self, settings: Settings, inputs: list[str], first_day: date | None, as_of: date
    ) -> None:
        """`first_day` is None for a file with only some of the customers."""
        model = f"The model of {self.card['trained_on']}"
        trained = json.loads(self.card["all_settings"])
        for name in ("window_days", "label"):
            if getattr(settings, name) != trained[name]:
                raise ChurnError(
                    f"{model} has {name}={trained[name]}. Keep that, or retrain with `churn run`."
                )
        reach = reach_days(trained["window_days"], trained["horizons"])
        if max(settings.horizons) > reach:
            raise ChurnError(f"{model} sees {reach} days ahead. Shorten `horizons`, or retrain.")
        for name in sorted(set(self.inputs) - set(inputs)):
            if name in ("customers", "events"):
                raise ChurnError(f"{model} was run with a file of {name} too. Add --{name} FILE.")
            if first_day or name == "amount":
                raise ChurnError(
                    f"{model} was run with a column for {name}, which this file lacks. "
                    "Add it, or retrain with `churn run`."
                )
        began, ended = (date.fromisoformat(self.card[end]) for end in ("first_day", "trained_on"))
        if first_day and not settings.label and as_of - first_day < 0.9 * (ended - began):
            raise ChurnError(
                f"{model} saw purchases from {began} on, but this file starts on {first_day}, "
                "so old customers would look new. Export the whole history."
            )

    def restore(self, db: Session) -> None:
        for name, table in self.tables.items():
            create_table(db, identifier(db, name), table["types"], table["rows"])
