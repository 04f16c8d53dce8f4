"""Lands the data and runs dbt, saying how far it has got."""

import atexit
import gc
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import click

from churn import project
from churn.folder import Folder
from churn.preparation import prepare
from churn.settling import Purpose

_SELECTORS: dict[Purpose, str] = {
    "train": "job",
    "replay": "replay",
    "score": "score",
    "rebuild": "audit",  # the one partial build that the command does
}
# The dbt model that starts each stage.
_STAGES = {
    "stg_customers": "Building snapshots",
    "rfm_features": "Building features",
    "backtest_models": "Fitting and backtesting the models",
    "scores": "Scoring customers",
    "customer_stakes": "Choosing actions",
    "published": "Publishing",
    "audit_checks": "Auditing",
}


@dataclass
class Builder:
    folder: Folder
    started: float = field(default_factory=time.monotonic)

    def say(self, stage: str) -> None:
        click.echo(f"{time.monotonic() - self.started:4.0f}s  {stage}", err=True)

    def build(self, given: Mapping[str, Any], purpose: Purpose) -> Folder | None:
        """Returns the scratch folder of a file that held only some of the customers."""

        def on_step(model: str) -> None:
            if model == "purchase_days" and purpose != "rebuild":
                # Python is idle while SQL runs, and would later keep a core idle as it imports.
                threading.Thread(target=import_module, args=["churn.learning.scoring"]).start()
            if model in _STAGES and purpose != "replay":
                self.say(_STAGES[model])

        if "transactions" in given:
            self.say("Reading the data")
        root = project.enclosing() or project.shipped()

        manifest = None

        def load_dbt() -> None:
            nonlocal manifest
            from churn import dbt_bridge

            if not loader.finished.is_set():
                manifest = dbt_bridge.parse(root, self.folder)

        # Large files take long enough to land that dbt can load and parse meanwhile.
        loader = threading.Timer(0.5, load_dbt)
        loader.start()
        try:
            ready = prepare(self.folder, root, given, purpose)
        finally:
            loader.cancel()
            loader.join()

        if ready.dropped:
            self.say(f"Unlike the last run, this one is without: {', '.join(ready.dropped)}")

        from churn import dbt_bridge

        selector = "subset" if ready.subset else _SELECTORS[purpose]
        dbt_bridge.build(root, ready.subset or self.folder, ready, selector, on_step, manifest)
        return ready.subset


@contextmanager
def building_in(folder: Folder) -> Iterator[Builder]:
    # dbt makes millions of objects that last. Sweeping them, and again at exit, takes seconds.
    gc.set_threshold(200_000, 20, 100)
    atexit.register(gc.freeze)
    with folder.lock():
        yield Builder(folder)
