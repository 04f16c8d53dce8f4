"""Renders the SQL in the `queries/` folders. Users' text enters only through `literal`."""

import glob
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def listed(texts: Iterable[object]) -> str:
    return ", ".join(map(literal, texts))


def file_literal(path: Path) -> str:
    """For DuckDB's readers, which would take `[` or `*` in a name as a pattern."""
    return literal(glob.escape(str(path)))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def no_rows(types: Mapping[str, str]) -> str:
    columns = ", ".join(f"cast(null as {kind}) as {quoted(name)}" for name, kind in types.items())
    return f"select {columns} where false"


def typed_rows(types: Mapping[str, str], records: Sequence[Any]) -> str:
    """JSON carries the values: bound parameters would import pandas, half of `check`'s time."""
    values = literal(json.dumps(records, default=str))
    return f"select unnest(from_json({values}, {literal(json.dumps([types]))}), max_depth := 2)"


@cache
def _templates() -> jinja2.Environment:
    folders = sorted(Path(__file__).parent.parent.glob("*/queries"))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders), undefined=jinja2.StrictUndefined
    )
    environment.filters |= {"literal": literal, "listed": listed}
    return environment


def render(name: str, /, **context: Any) -> str:
    return _templates().get_template(f"{name}.sql").render(**context)
