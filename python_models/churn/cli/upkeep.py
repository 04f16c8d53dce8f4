"""The commands that look after a folder's history: backfill and forget."""

import json
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from churn.archive.store import Store
from churn.cli.building import is_hosts
from churn.cli.results import destination, person_named, published
from churn.errors import ChurnError
from churn.folder import Folder
from churn.ingest.calendar import history_needed
from churn.job import forgetting
from churn.settings import PERIOD_DAYS, Reading

if TYPE_CHECKING:
    from churn.cli.building import Builder


def _as_last_time(run: Mapping[str, Any]) -> dict[str, Any]:
    """The data is read as it was saved, and modelled as the last build did."""
    used = json.loads(run["all_settings"]).items()
    return {n: v for n, v in used if n not in Reading.model_fields or n == "customer_value"}


def build_again(builder: "Builder", run: Mapping[str, Any]) -> None:
    """Its record keeps the model that made it."""
    is_trained = run["trained_on"] == run["as_of"]
    builder.build(_as_last_time(run) | {"as_of": run["as_of"], "train": is_trained})


def backfill(builder: "Builder", given: Mapping[str, Any], months: int) -> None:
    """Replays days 30 apart, oldest first. A day that was really run is left as it is."""
    folder, store = builder.folder, Store(builder.folder.history)
    if given or not store.days("runs"):
        builder.build(given)
    with published(folder) as db:
        (run,) = db.rows("select * from run_summary")
    if run["is_labelled"]:
        raise ChurnError(
            "Only an order log can be replayed: a labelled table has no past to score."
        )
    last = _as_last_time(run)
    earliest = run["first_day"] + timedelta(history_needed(run["window_days"]))
    real = {day for day in store.days("runs") if not store.read("runs", day)["is_replayed"]}
    for day in (run["as_of"] - timedelta(PERIOD_DAYS * back) for back in range(months, 0, -1)):
        if day >= earliest and day not in real:
            builder.say(f"Replaying {day}")
            try:
                builder.build(last | {"as_of": day, "train": True, "is_replayed": True})
            except ChurnError as error:
                builder.say(f"Skipped. {error}")
    build_again(builder, run)


def forget(folder: Folder, name: str) -> str:
    if not folder.claimed:
        raise ChurnError(f"There are no results in {folder.root}. Name their folder with --out.")
    results = destination(folder)
    with folder.locked(), results.connected() as db:
        removed = forgetting.forget(db, results, person_named(db, folder, name))
    if not removed:
        raise ChurnError(
            f"There is no customer {name!r} in {folder.root}. "
            "Give an id as it is in the file, or an email."
        )
    return f"Removed {removed:,} rows from {folder.root}. " + (
        "Remove them from your own tables too, and run `dbt build` to clear the package's."
        if is_hosts(folder)
        else "Remove them from your exports too, or the next run reads them again."
    )
