"""Lands the data in memory, to say what a run would make of it."""

import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import duckdb

from churn import project
from churn.errors import ChurnError
from churn.landing.calendar import abilities, require_history
from churn.landing.land import calendar_of, land
from churn.settings import project_defaults, validated
from churn.sql import render, rows


def check(given: Mapping[str, Any]) -> dict[str, Any]:
    settings = validated(project_defaults(project.enclosing() or project.shipped()), given)
    with (
        tempfile.TemporaryDirectory() as spill,
        duckdb.connect(config={"temp_directory": spill}) as db,
    ):
        landed = land(db, settings)
        facts = rows(db, render("labelled_totals" if settings.label else "order_totals"))[0]
        if facts.get("net_amount") is not None:
            facts["net_amount"] = round(facts["net_amount"] - landed.undated_refunds, 4)
        facts |= {
            "inputs": [asdict(account) | {"lines": account.lines()} for account in landed.accounts],
            "missing_days": [],
            "abilities": [],
            "obstacle": None,
        }
        file = landed.accounts[0].file
        try:
            calendar = calendar_of(db, settings, file)
            if not settings.label:
                require_history(calendar, settings.window_days, file)
                if facts["customers"] == facts["purchase_days"]:
                    facts["obstacle"] = (
                        "Nobody buys twice. If the id is one per order, name another with "
                        "--column customer_id=HEADER."
                    )
                facts |= {
                    "missing_days": calendar.holes,
                    "abilities": abilities(calendar, settings.window_days),
                }
        except ChurnError as error:
            facts["obstacle"] = str(error)
    return facts
