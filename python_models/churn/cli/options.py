"""The options that commands share, and how they become settings."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from churn.errors import ChurnError
from churn.folder import Folder
from churn.urls import scheme_of, split_password

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _all_of(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _own_folder(path: str | None, target: str | None) -> Folder:
    from churn.cli import project

    if target not in (None, "duckdb", "spark"):
        raise ChurnError(f"There are no results of a target `{target}`. Use duckdb or spark.")
    default = (project.enclosing() or Path.cwd()) / "warehouse" / ("spark" * (target == "spark"))
    root = (Path(path).expanduser() if path else default).resolve()
    return Folder(root, target or Folder(root).used_engine or "duckdb")


_placing = _all_of(
    click.option("--out", metavar="DIR", help="The results' folder. [default: warehouse]"),
    click.option(
        "--target",
        metavar="NAME",
        help="duckdb or spark; in a host project, one of its targets. [default: the folder's]",
    ),
)


def results(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command the `folder` whose results it works on, which may be a host's."""

    @_placing
    @functools.wraps(command)
    def with_folder(out: str | None, target: str | None, **given: Any) -> None:
        from churn.cli import project

        hosts = None if out else project.host_results(target)
        command(folder=Folder(hosts.resolve()) if hosts else _own_folder(out, target), **given)

    return with_folder


def out(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command the `folder` to build in."""

    @_placing
    @functools.wraps(command)
    def with_folder(out: str | None, target: str | None, **given: Any) -> None:
        from churn.cli import project

        names_nothing = given.get("transactions") == () and not (out or given.get("query"))
        if names_nothing and project.host_results(target):
            raise ChurnError(
                "This project builds churn as a package, so use `dbt build`: with --vars "
                "'{train: false}' to score, or '{audit: true}' to audit. Or name a file."
            )
        command(folder=_own_folder(out, target), **given)

    return with_folder


assigning = click.option(
    "--set",
    "assigned",
    metavar="NAME=VALUE",
    multiple=True,
    help="Any setting, such as window_days=90.",
)
settings = _all_of(
    click.option(
        "--as-of", metavar="DAY", help="The day to score on. [default: the last of ordinary trade]"
    ),
    assigning,
)
writing = click.option(
    "--write-to", metavar="URL", help="Put the business marts in this database's schema `churn`."
)
reading = _all_of(
    click.option(
        "--column",
        "columns",
        metavar="ROLE=HEADER",
        multiple=True,
        help="Such as customer_id=Kundennummer.",
    ),
    click.option(
        "--customers",
        metavar="FILE",
        multiple=True,
        help="Customer attributes. Beside a database, also a table or a query.",
    ),
    click.option(
        "--events",
        metavar="FILE",
        multiple=True,
        help="Emails, sessions, carts, support and points.",
    ),
    click.option("--table", metavar="NAME", help="A database's table, or a workbook's sheet."),
    click.option("--query", metavar="SQL", help="A query on the database, or on the files."),
    click.option("--label", metavar="HEADER", help="For one row per customer: who churned."),
    click.option("--duration", metavar="HEADER", help="With --label: how long they stayed."),
    click.option("--treatment", metavar="HEADER", help="With --label: the arm of an experiment."),
    click.option("--control", metavar="VALUE", help="With --treatment: the arm left alone."),
    click.option("--snapshot-date", metavar="HEADER", help="With --label: the date of each row."),
)


def naming_data(given: dict[str, Any]) -> dict[str, Any]:
    settings = given_settings(**given)
    if not settings.get("transactions"):
        raise click.UsageError("Name a FILE, a folder or a URL.")
    return settings


def _pairs(option: str, texts: Iterable[str], example: str) -> Iterable[tuple[str, str]]:
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals:
            raise ChurnError(f"{option} {text} has no `=`. Write it as {option} {example}.")
        yield name.strip(), value.strip()


def _without_passwords(given: dict[str, Any]) -> dict[str, Any]:
    """They go into this process's environment, which is neither stored nor logged."""
    from churn.databases import PASSWORD, WRITE_TO_PASSWORD
    from churn.settings import INPUTS

    def bare(name: object, variable: str) -> object:
        url, password = split_password(str(name))
        if password is None:
            return name
        if scheme_of(url) == "s3":
            key, _, rest = url.partition("://")[2].partition("@")
            url, variable = f"s3://{rest}", "AWS_SECRET_ACCESS_KEY"
            os.environ["AWS_ACCESS_KEY_ID"] = key
        os.environ[variable] = password
        return url

    found: dict[str, Any] = {}
    for role in filter(given.get, INPUTS):
        names = given[role] if isinstance(given[role], list | tuple) else [given[role]]
        found[role] = [bare(name, PASSWORD) for name in names]
    if given.get("write_to"):
        found["write_to"] = bare(given["write_to"], WRITE_TO_PASSWORD)
    return found


def given_settings(
    assigned: Iterable[str] = (), columns: Iterable[str] = (), **named: Any
) -> dict[str, Any]:
    """A value of --set is YAML, as in dbt_project.yml; `xgboost.depth=8` sets part of a group."""
    import yaml

    from churn.settings import layered

    layers: list[dict[str, Any]] = []
    for name, text in _pairs("--set", assigned, "window_days=90"):
        try:
            value = text if text == "," else yaml.safe_load(text)
        except (yaml.YAMLError, ValueError):
            raise ChurnError(f"--set {name}: cannot read '{text}'. Write it as in YAML.") from None
        group, _, part = name.partition(".")
        layers.append({group: {part: value} if part else value})
    if roles := {
        role: header or None for role, header in _pairs("--column", columns, "amount=Total")
    }:
        layers.append({"columns": roles})
    given = layered(
        *layers, {name: value for name, value in named.items() if value not in (None, ())}
    )
    if given.get("query"):
        given.setdefault("transactions", ".")
    return given | _without_passwords(given)
