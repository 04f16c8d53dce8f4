"""Renders what the commands print."""

import re
from typing import Any

import jinja2

from churn.templating import FILTERS


def _as_text(value: Any) -> Any:
    """A control character in a user's id or header must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", value) if isinstance(value, str) else value


def render(name: str, /, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS
    return environment.get_template(f"{name}.txt").render(**context).rstrip()
