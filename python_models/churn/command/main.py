"""The commands."""

import json
from pathlib import Path
from typing import Any

import click

from churn import project
from churn.command import options
from churn.errors import ChurnError
from churn.folder import Folder


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ChurnError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="churn")
def main() -> None:
    """Who is about to stop buying, when, why, and whom it pays to contact."""


@main.command()
@click.argument("transactions", metavar="FILE...", nargs=-1, required=True)
@options.out
@options.settings
@options.reading
def run(folder: Folder, **given: Any) -> None:
    """Learn from an order log or a labelled table, and publish the results."""
    from churn.command import building, results

    building.build(folder, options.given_settings(**given))
    click.echo(results.summary(folder))


@main.command()
@options.out
@options.settings
def demo(folder: Folder, **given: Any) -> None:
    """Do the whole job on a generated shop."""
    from churn.command import building, results

    building.build(folder, options.given_settings(**given) | {"transactions": None})
    click.echo(results.summary(folder))


@main.command()
@click.argument("transactions", metavar="FILE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.settings
@options.reading
def check(as_json: bool, **given: Any) -> None:
    """Show how a file would be read. Nothing is trained or written."""
    from churn.command import checking, terminal

    facts = checking.check(options.given_settings(**given))
    click.echo(json.dumps(facts, default=str) if as_json else terminal.render("check", **facts))


@main.command()
@click.argument("customer_id")
@options.out
def explain(customer_id: str, folder: Folder) -> None:
    """Show one customer's score, reasons, history and action."""
    from churn.command import results

    click.echo(results.explanation(folder, customer_id))


@main.command()
@click.argument("transactions", metavar="[FILE]...", nargs=-1)
@options.out
@options.settings
@options.reading
def audit(folder: Folder, **given: Any) -> None:
    """Check the logistic model and the metrics against independent answers.

    It audits the last run. With a FILE or a setting, or if there was no run, it does one first.
    """
    from churn.command import building, results

    settings = options.given_settings(**given)
    if settings or not folder.working_file.exists():
        building.build(folder, settings)
    building.build(folder, {}, selector="audit")
    click.echo(results.audit(folder))


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Copy the dbt project into DIR, to edit its features, seeds and settings."""
    project.copy_to(folder)
    click.echo(
        f"The project is in {folder}. There, `churn run FILE` and `dbt build` use your edits."
    )
