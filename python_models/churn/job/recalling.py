"""The steps that read the history. None writes to it."""

import json

import pyarrow as pa

from churn.archive import campaigns, readings, runs
from churn.job.run import Run, step
from churn.warehouse import Relation, records, typed

_STORED_ROWS = {"table_name": "varchar", "content": "varchar"}


@step(_STORED_ROWS)
def stored_model(run: Run) -> pa.Table:
    tables = run.stored_model.tables if run.facts["is_scoring"] else {}
    rows = [
        {"table_name": name, "content": json.dumps(row)}
        for name, table in tables.items()
        if "stored" not in table["types"]  # the fitted models themselves are for Python alone
        for row in table["rows"]
    ]
    return typed(_STORED_ROWS, rows)


@step(campaigns.MEMBERS)
def campaign_members(run: Run) -> Relation:
    return run.db.relation(campaigns.members_so_far(run.db, run.store, run.as_of))


@step(runs.RUN_TYPES)
def earlier_runs(run: Run) -> pa.Table:
    return typed(runs.RUN_TYPES, runs.runs_before(run.store, run.as_of))


@step(runs.POINT_TYPES)
def risk_points(run: Run, plan: Relation) -> Relation:
    scores, is_replayed = run.db.name("todays_plan", plan), run.facts["is_replayed"]
    query = runs.risk_points(run.db, run.store, scores, run.as_of, is_replayed=is_replayed)
    return run.db.relation(query)


@step(readings.DUE_TYPES)
def due_scores(run: Run) -> Relation:
    return run.db.relation(readings.due_scores(run.db, run.store, run.as_of))


@step(readings.TYPES)
def track_record(run: Run, new_readings: Relation) -> pa.Table:
    return typed(readings.TYPES, readings.track_record(run.store, run.as_of, records(new_readings)))
