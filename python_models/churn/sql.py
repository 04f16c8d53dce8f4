"""Runs the SQL in the `queries/` folders. Users' text enters only through `literal`."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

import duckdb
import jinja2

Connection = duckdb.DuckDBPyConnection


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.ChoiceLoader(
        [
            jinja2.PackageLoader("churn", f"{part}/queries")
            for part in ("landing", "history", "publishing")
        ]
    )
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)


def render(name: str, /, **context: Any) -> str:
    return _templates().get_template(f"{name}.sql").render(**context)


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def rows(db: Connection, query: str) -> list[dict[str, Any]]:
    result = db.execute(query)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(db: Connection, query: str) -> Any:
    return db.execute(query).fetchall()[0][0]


def typed_rows(types: Mapping[str, str], records: list[Any]) -> str:
    """JSON carries the values: bound parameters would import pandas, half of `check`'s time."""
    values = literal(json.dumps(records, default=str))
    return f"select unnest(from_json({values}, {literal(json.dumps([types]))}), max_depth := 2)"


def create_table(db: Connection, name: str, types: Mapping[str, str], records: list[Any]) -> None:
    kind = "table" if "." in name else "temp table"
    db.execute(f"create or replace {kind} {name} as {typed_rows(types, records)}")
