"""The commands that look after a folder's history: backfill, campaign and forget."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from churn.command.building import Builder
from churn.command.results import as_stored
from churn.command.terminal import render
from churn.errors import ChurnError
from churn.folder import CAMPAIGNS, Folder
from churn.history import campaigns
from churn.history.store import Store
from churn.landing.calendar import history_needed
from churn.preparation import recall
from churn.publishing.lists import write_list
from churn.settings import PERIOD_DAYS
from churn.sql import rows, scalar
from churn.workspace import published


def backfill(builder: Builder, given: Mapping[str, Any], months: int) -> None:
    """Replays days 30 apart, oldest first. A day that was really run is left as it is."""
    folder, store = builder.folder, Store(builder.folder.history)
    if given or not store.days("runs"):
        builder.build(given, "train")
    with published(folder) as db:
        (run,) = rows(db, "select * from run_summary")
    if run["is_labelled"]:
        raise ChurnError(
            "Only an order log can be replayed: a labelled table has no past to score."
        )
    last = recall(folder)
    earliest = run["first_day"] + timedelta(history_needed(run["window_days"]))
    real = {day for day in store.days("runs") if not store.read("runs", day)["is_replayed"]}
    for day in (run["as_of"] - timedelta(PERIOD_DAYS * back) for back in range(months, 0, -1)):
        if day >= earliest and day not in real:
            builder.say(f"Replaying {day}")
            try:
                builder.build({**last.for_one_build, "as_of": day}, "replay")
            except ChurnError as error:
                builder.say(f"Skipped. {error}")
    # Today's record keeps the model that made it.
    builder.build(
        {**last.for_one_build, "as_of": run["as_of"]},
        "train" if run["trained_on"] == run["as_of"] else "score",
    )


def campaign(folder: Folder, name: str | None, holdout: float) -> str:
    folder.require_results()
    with folder.lock(), published(folder) as db:
        store, name = (
            Store(folder.history),
            name or str(scalar(db, "select as_of from run_summary")),
        )
        file = f"{CAMPAIGNS}/{name}.csv"
        folder.refuse_foreign([file])
        drawn = campaigns.draw(db, store, name, holdout)
        # The list comes first: a campaign on record that nobody got would measure as useless.
        contacted = f"select customer_id from ({drawn}) where not is_control"
        chosen = f"select * from contact_list semi join ({contacted}) using (customer_id)"
        place = write_list(db, chosen, "contact_rank", folder, file)
        groups = campaigns.record(db, store, name, drawn)
    return render("campaign", name=name, groups=groups, file=place)


def forget(folder: Folder, customer_id: str) -> str:
    from churn.history.forgetting import forget as remove

    if not folder.claimed:
        raise ChurnError(f"There are no results in {folder.root}. Name their folder with --out.")
    with folder.lock():
        removed = remove(folder, as_stored(customer_id))
    if not removed:
        raise ChurnError(
            f"There is no customer {customer_id!r} in {folder.root}. Ids are text, as in the file."
        )
    return (
        f"Removed {removed:,} rows from {folder.root}. "
        "Remove them from your exports too, or the next run reads them again."
    )
