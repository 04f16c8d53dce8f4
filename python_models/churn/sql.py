"""Runs the SQL in the `queries/` folders. Users' text enters only through `literal`."""

import glob
import json
from collections.abc import Mapping
from functools import cache, singledispatch
from pathlib import Path
from typing import Any

import duckdb
import jinja2

Connection = duckdb.DuckDBPyConnection
# Of DuckDB or of Spark. Both have `sql` and `table`; `filter`, `select`, `limit` and `columns`.
Session = Any
Relation = Any


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.ChoiceLoader(
        [
            jinja2.PackageLoader("churn", f"{part}/queries")
            for part in ("landing", "history", "publishing", "spark")
        ]
    )
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined)


def render(name: str, /, **context: Any) -> str:
    return _templates().get_template(f"{name}.sql").render(**context)


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """For DuckDB's readers, which would take `[` or `*` in a name as a pattern."""
    return literal(glob.escape(str(path)))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@singledispatch
def rows(db: Session, query: str) -> list[dict[str, Any]]:
    result = db.execute(query)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def scalar(db: Session, query: str) -> Any:
    return next(iter(rows(db, query)[0].values()))


def typed_rows(types: Mapping[str, str], records: list[Any]) -> str:
    """JSON carries the values: bound parameters would import pandas, half of `check`'s time."""
    values = literal(json.dumps(records, default=str))
    return f"select unnest(from_json({values}, {literal(json.dumps([types]))}), max_depth := 2)"


@singledispatch
def create_table(db: Session, name: str, types: Mapping[str, str], records: list[Any]) -> None:
    db.execute(f"create or replace table {name} as {typed_rows(types, records)}")
