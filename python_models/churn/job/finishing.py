"""The last steps of a build, which alone write results: to the history, and for people to open."""

import json
from typing import Any

import pyarrow as pa

from churn.archive import readings, runs
from churn.archive.models import ModelFile, as_stored
from churn.errors import ChurnError
from churn.folder import SUBSET
from churn.job.baseline import keep_baseline
from churn.job.run import Run, step
from churn.job.writing_back import write_back
from churn.modelling import audit
from churn.modelling.data import Training
from churn.modelling.training import backtested
from churn.publish.destination import marts_in
from churn.warehouse import Relation, collect, records, typed

_DONE = {"outcome": "varchar"}
# These depend on everyone else: on their ranks, the capacities and the campaigns' results.
_RELATIVE = (
    "risk_percentile, rfm_segment, "
    "recommended_action, expected_profit, churn_reduction, contact_cost"
)


def _done(outcome: str) -> pa.Table:
    return typed(_DONE, [{"outcome": outcome}])


def _is_deferred(run: Run, meta: dict[str, Any]) -> bool:
    """Under `--defer` the settings may be another target's, whose results are not ours to touch."""
    return bool(run.facts["target"] != meta["target"])


@step(_DONE)
def record(
    run: Run,
    meta: dict[str, Any],
    model_tables: Relation,
    plan: Relation,
    summary: Relation,
    new_readings: Relation,
    _dictionary: Relation,  # a run is kept only once every mart has passed its tests
) -> pa.Table:
    if _is_deferred(run, meta) or run.facts["is_subset"]:
        return _done("Nothing was kept.")
    db, store = run.db, run.store
    with run.folder.locked():
        if store.names(db, "campaigns") != run.facts["campaigns"]:
            raise ChurnError(
                "A campaign has started since `landing` was built, and its control group would be "
                "listed. Run one whole `dbt build` first."
            )
        if not run.facts["is_scoring"]:
            named = {row["table_name"]: row["relation"] for row in records(model_tables)}
            tables = as_stored(
                {n: collect(db.session.sql(f"select * from {r}")) for n, r in named.items()}
            )
            ModelFile(
                card=tables["model_card"]["rows"][0],
                is_replayed=run.facts["is_replayed"],
                inputs=run.facts["inputs"],
                tables=tables,
                **json.loads(run.facts["model_settings"]),
            ).save(store)
        runs.record_run(db, store, db.name("kept_plan", plan), records(summary)[0])
        readings.record_readings(store, records(new_readings))
    return _done(f"Kept in {store.root}")


@step(_DONE)
def publish(
    run: Run,
    meta: dict[str, Any],
    dictionary: Relation,
    risk: Relation,
    compared: Relation,
    _recorded: Relation,
) -> pa.Table:
    if _is_deferred(run, meta) or run.facts["is_replayed"]:
        return _done("Nothing was published.")
    with run.folder.locked():
        if run.facts["is_subset"]:
            scores = f"select * exclude ({_RELATIVE}) from {run.db.name('subset_risk', risk)}"
            order = "listed.churn_probability desc, listed.customer_id"
            return _done(run.destination.write_list(run.db, scores, order, SUBSET))
        run.destination.publish(run.db, marts_in(records(dictionary)))
        if run.db.engine == "duckdb" and not run.facts["is_scoring"]:
            keep_baseline(run.db, records(compared), run.folder)
        if run.settings.write_to:
            write_back(run.folder, run.settings.write_to, run.facts["id_type"])
    return _done(run.destination.description)


@step(audit.SCHEMA)
def audit_checks(
    run: Run,
    meta: dict[str, Any],
    request: Relation,
    training_set: Relation,
    catalog: Relation,
    backtest: Relation,
    predictions: Relation,
    leaderboard: Relation,
    _published: Relation,
) -> pa.Table:
    """Failed checks are published too, and then fail the build."""
    if not records(request)[0]["is_requested"]:
        return audit.SCHEMA.empty_table()
    if run.facts["is_scoring"]:
        raise ChurnError(
            "The last build only scored, so there is no training to audit. "
            "Use `churn run FILE` or a whole `dbt build` first."
        )
    checks = audit.audit(
        Training.read(training_set, catalog, run.settings),
        backtested(backtest, "logistic_regression"),
        collect(predictions.filter("split = 'test' and is_active")),
        collect(leaderboard),
    )
    if not _is_deferred(run, meta):
        with run.folder.locked():
            run.folder.require_results()
            run.destination.add_audit(checks)
    if failed := [check["check_name"] for check in checks.to_pylist() if not check["has_passed"]]:
        raise ChurnError(f"The audit failed: {'; '.join(failed)}. See the table audit_checks.")
    return checks
