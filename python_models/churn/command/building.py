"""Lands the data and runs dbt, saying how far it has got."""

import importlib
import threading
import time
from collections.abc import Mapping
from typing import Any

import click

from churn import project
from churn.folder import Folder
from churn.preparation import prepare

# The dbt model that starts each stage.
_STAGES = {
    "stg_customers": "Building snapshots",
    "rfm_features": "Building features and labels",
    "backtest_models": "Fitting and backtesting the models",
    "scores": "Scoring customers",
    "customer_stakes": "Choosing actions",
    "published": "Publishing",
    "audit_checks": "Auditing",
}


def build(folder: Folder, given: Mapping[str, Any], selector: str | None = None) -> None:
    started = time.monotonic()

    def say(stage: str) -> None:
        click.echo(f"{time.monotonic() - started:4.0f}s  {stage}", err=True)

    def on_step(model: str) -> None:
        if model in _STAGES:
            say(_STAGES[model])

    root = project.enclosing() or project.shipped()
    with folder.lock() as lock:
        if not selector:
            say("Reading the data")
        # Large files take long enough to land that dbt can load meanwhile.
        loader = threading.Timer(0.5, importlib.import_module, ["churn.dbt_bridge"])
        loader.start()
        try:
            settings = prepare(folder, root, given, is_partial=bool(selector))
        finally:
            loader.cancel()
        loader.join()

        from churn import dbt_bridge

        dbt_bridge.prepared[folder] = lock, settings
        dbt_bridge.build(root, folder, on_step, ("--selector", selector) if selector else ())
