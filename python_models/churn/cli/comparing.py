"""`churn compare`: the project as edited, beside the last training run."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

from churn.cli.building import without_sweeping
from churn.cli.sandbox import build_edited
from churn.errors import ChurnError
from churn.folder import Folder
from churn.job.baseline import Baseline
from churn.job.comparing import FIXED, compared, replayed
from churn.warehouse.on_duckdb import DuckDB


def compare(folder: Folder, given: Mapping[str, Any]) -> dict[str, Any]:
    folder.require_results()
    if folder.engine != "duckdb":
        raise ChurnError("A comparison runs on DuckDB. Use `churn run` on an export, then compare.")
    if fixed := sorted(given.keys() & {"transactions", "as_of", "out", *FIXED}):
        raise ChurnError(f"A comparison is on the published run's data. Drop --set {fixed[0]}.")
    if not folder.baseline.exists():
        raise ChurnError(
            f"{folder.root} no longer has what its model learned from. "
            "Without your edit, use `churn run FILE` or `dbt build`. Then compare."
        )
    without_sweeping()
    with folder.locked(), folder.drafts() as scratch, DuckDB.connected() as db:
        published = Baseline(db, folder.baseline)
        facts = published.facts
        given = {**given, **FIXED, "as_of": facts["as_of"]}
        # dbt leaves a core idle, on which the published side is fitted meanwhile.
        with ThreadPoolExecutor(1) as beside:
            beside.submit(import_module, "churn.job.fitting")
            replays = beside.submit(replayed, published)
            edited = Baseline(db, build_edited(folder, scratch, given, facts["campaigns"]))
        return compared(published, replays.result(), edited)
