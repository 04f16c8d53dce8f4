"""The commands."""

import errno
import io
import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from churn.cli import options
from churn.errors import ChurnError
from churn.folder import Folder

RETRAIN_EXIT_CODE = 3


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a terminal may lack a user's letters
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ChurnError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            is_full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
            remedy = " Make room, and run again." * is_full
            raise click.ClickException(f"{where}{error.strerror or error}.{remedy}") from None


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="churn")
def main() -> None:
    """Who is about to stop buying, when, why, and whom it pays to contact."""


@main.command()
@click.argument("transactions", metavar="FILE... | URL", nargs=-1)
@options.out
@options.settings
@options.reading
@options.writing
def run(folder: Folder, **given: Any) -> None:
    """Learn from orders, subscriptions or a labelled table, and publish the results."""
    from churn.cli import building, results

    settings = options.naming_data(given)
    with building.building_in(folder) as builder:
        builder.build(settings)
    click.echo(results.summary(folder))


@main.command()
@options.out
@options.settings
@options.writing
@click.option("--subscriptions", is_flag=True, help="Generate a subscription business instead.")
def demo(folder: Folder, subscriptions: bool, **given: Any) -> None:
    """Do the whole job on a generated shop."""
    from churn.cli import building, results

    kind = {"kind": "subscriptions"} if subscriptions else {}
    with building.building_in(folder) as builder:
        builder.build(options.given_settings(**given) | {"transactions": None} | kind)
    click.echo(results.summary(folder))


@main.command()
@click.argument("transactions", metavar="FILE... | URL", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.settings
@options.reading
def check(as_json: bool, **given: Any) -> None:
    """Show how a file would be read. Nothing is trained or written."""
    from churn.cli import checking, terminal

    facts = checking.check(options.naming_data(given))
    click.echo(json.dumps(facts, default=str) if as_json else terminal.render("check", **facts))


@main.command()
@click.argument("customer")
@options.results
def explain(customer: str, folder: Folder) -> None:
    """Show one customer's score, reasons, history and action.

    CUSTOMER is an id, an email, or a reference from the report.
    """
    from churn.cli import results

    click.echo(results.explanation(folder, customer))


@main.command()
@click.argument("transactions", metavar="[FILE]...", nargs=-1)
@options.out
@options.settings
@options.reading
def audit(folder: Folder, **given: Any) -> None:
    """Check the logistic model and the metrics against independent answers.

    It audits the last run. With a FILE or a setting, or if there was no run, it does one first.
    """
    from churn.cli import building, results

    settings = options.given_settings(**given)
    with building.building_in(folder) as builder:
        if settings or not (folder.has_results and builder.has_built()):
            builder.build(settings)
        builder.say("Auditing")
        builder.build({}, ("--selector", "audit"))
    click.echo(results.audit(folder))


@main.command()
@click.argument("transactions", metavar="[FILE... | URL]", nargs=-1)
@options.out
@options.settings
@options.reading
@options.writing
def score(folder: Folder, **given: Any) -> None:
    """Score new data with the stored model. Without a FILE, it reads the last one again."""
    from churn.cli import building, results

    with building.building_in(folder) as builder:
        is_subset = builder.score(options.given_settings(**given))
    click.echo(results.subset(folder) if is_subset else results.summary(folder))


@main.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.results
@options.assigning
def compare(folder: Folder, as_json: bool, assigned: tuple[str, ...]) -> None:
    """Set the project as edited, or with --set, beside the published run. Nothing is changed."""
    from churn.cli import comparing, terminal

    facts = comparing.compare(folder, options.given_settings(assigned))
    click.echo(json.dumps(facts, default=str) if as_json else terminal.render("compare", **facts))


@main.command()
@options.results
def health(folder: Folder) -> None:
    """Say whether the model is fine. The exit code is 3 if it should be retrained."""
    from churn.cli import results

    verdict, reason = results.health(folder)
    click.echo(f"{verdict}: {reason}")
    sys.exit(RETRAIN_EXIT_CODE if verdict == "retrain" else 0)


@main.command()
@click.argument("transactions", metavar="[FILE]...", nargs=-1)
@click.option(
    "--months",
    type=click.IntRange(1, 120),
    default=12,
    show_default=True,
    help="How far back to go.",
)
@options.out
@options.settings
@options.reading
def backfill(folder: Folder, months: int, **given: Any) -> None:
    """Replay earlier days, for a track record now. Without a FILE, it uses the last run's data."""
    from churn.cli import building, results, upkeep

    with building.building_in(folder) as builder:
        upkeep.backfill(builder, options.given_settings(**given), months)
    click.echo(results.summary(folder))


@main.command()
@click.argument("name", required=False)
@click.option(
    "--holdout",
    type=click.FloatRange(0.02, 0.5),
    help="The share of each action's customers to leave alone. [default: as many as it needs]",
)
@click.option("--no-trials", is_flag=True, help="Try no action outside the plan.")
@click.option(
    "--members",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Take in a campaign that was run elsewhere: customer_id, and an action or `control`.",
)
@click.option(
    "--started", metavar="DAY", type=click.DateTime(["%Y-%m-%d"]), help="The day that it was sent."
)
@options.results
def campaign(
    name: str | None,
    holdout: float | None,
    no_trials: bool,
    members: Path | None,
    started: datetime | None,
    folder: Folder,
) -> None:
    """Freeze today's contact list, and hold out a control group. NAME defaults to the as-of."""
    from churn.cli import campaigning

    if not (members or started):
        click.echo(campaigning.draw(folder, name, holdout, with_trials=not no_trials))
    elif members and started and not (holdout or no_trials):
        click.echo(
            campaigning.take_in(folder, name or str(started.date()), members, started.date())
        )
    else:
        raise click.UsageError("--members and --started go together, without the other options.")


@main.command()
@click.argument("customer")
@options.results
def forget(customer: str, folder: Folder) -> None:
    """Remove one person, named by an id or an email, from everything stored."""
    from churn.cli import upkeep

    click.echo(upkeep.forget(folder, customer))


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Copy the dbt project into DIR, to edit its features, seeds and settings."""
    from churn.cli import project

    project.copy_to(folder)
    click.echo(
        f"The project is in {folder}. There, `churn run FILE` and `dbt build` use your edits."
    )
