"""Settles the as-of, and writes the settings as a table for the SQL models to join."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from churn.engine import drop_all, landed
from churn.errors import ChurnError
from churn.history.models import ModelFile
from churn.history.store import Store
from churn.landing.calendar import Calendar, require_history
from churn.landing.land import calendar_of
from churn.settings import PERIOD_DAYS, Settings
from churn.sql import Session, create_table, rows

# A whole build trains, replays a past day or scores. The others go on from the last whole build.
Purpose = Literal["train", "replay", "score", "rebuild", "inspect"]
_OPTIONAL_COLUMNS = ("amount", "category", "channel", "discount")
_FLAGS = (
    *("is_generated", "is_labelled", "is_scoring", "is_subset", "is_replayed"),
    *("is_split_by_time", "has_amounts"),
)
_COUNTS = ("window_days", "period_days", "max_cutoffs", "training_rows", "backtest_rows", "seed")
_FIGURES = ("margin_rate", "customer_value", "budget", "contact_cost", "save_rate")
_TYPES = {
    **dict.fromkeys(("as_of", "first_day"), "date"),
    **dict.fromkeys(_COUNTS, "integer"),
    **dict.fromkeys(_FIGURES, "double"),
    **dict.fromkeys(_FLAGS, "boolean"),
    **dict.fromkeys(("tier_scheme", "all_settings", "memory"), "varchar"),
    "horizons": "integer[]",
    "inputs": "varchar[]",
}


@dataclass
class Memory:
    """What the working tables remember, so that a plain `dbt build` repeats the last run."""

    with_the_data: dict[str, Any] = field(default_factory=dict)
    for_one_build: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    purpose: Purpose = "train"


def _account(db: Session) -> list[dict[str, Any]]:
    return rows(db, f"select * from {landed(db, 'account')} order by position")


def file_name(db: Session) -> str:
    return str(_account(db)[0]["detail"].partition(": ")[0])


def _inputs(db: Session, settings: Settings, days: list[dict[str, Any]]) -> list[str]:
    """The optional files and columns that were given."""
    account = _account(db)
    files = {line["input"] for line in account}
    opt_outs = ("do_not_contact: ", "accepts_marketing: ")
    given = {
        "customers": "customers" in files and not settings.label,
        "do_not_contact": any(line["detail"].startswith(opt_outs) for line in account),
        "events": "events" in files,
        **{name: any(day[f"with_{name}"] for day in days) for name in _OPTIONAL_COLUMNS},
    }
    return [name for name, is_given in given.items() if is_given]


def _subset_calendar(
    days: list[dict[str, Any]], store: Store, settings: Settings, file: str
) -> Calendar:
    """A few customers' silence says nothing of the date, so the last run's stands."""
    dates = [day["order_date"] for day in days]
    as_of = settings.as_of or max([*dates, *store.days("runs")])
    if not settings.label and not (dates and min(dates) <= as_of):
        raise ChurnError(f"{file} has no purchase up to {as_of}. Run `churn check` on it.")
    return Calendar(min(dates, default=as_of), as_of, [])


@dataclass(frozen=True)
class Settled:
    facts: dict[str, Any]
    calendar: Calendar
    model: ModelFile | None

    def write(self, db: Session) -> None:
        """For scoring, it also restores the tables that training would have built."""
        drop_all(db)  # tables built under other settings must not mix with new ones
        if self.model:
            self.model.restore(db)
        ends = {"first_day": "date", "last_day": "date"}
        holes = [dict(zip(ends, hole, strict=True)) for hole in self.calendar.holes]
        create_table(db, landed(db, "holes"), ends, holes)
        create_table(db, landed(db, "settings"), _TYPES, [self.facts])


def settle(
    db: Session, store: Store, settings: Settings, memory: Memory, *, is_subset: bool = False
) -> Settled:
    file, days = file_name(db), rows(db, f"select * from {landed(db, 'daily_purchases')}")
    if is_subset:
        calendar = _subset_calendar(days, store, settings, file)
    else:
        calendar = calendar_of(db, settings, file)
        if not settings.label:
            require_history(calendar, settings.window_days, file)
    inputs, model = _inputs(db, settings, days), None
    if memory.purpose == "score":
        model = ModelFile.latest(store, calendar.as_of)
        model.require_like(
            settings, inputs, None if is_subset else calendar.first_day, calendar.as_of
        )
    facts = {
        **settings.model_dump(mode="json"),
        "as_of": calendar.as_of,
        "first_day": calendar.first_day,
        "period_days": PERIOD_DAYS,
        "horizons": sorted(set(settings.horizons)),
        "inputs": inputs,
        "has_amounts": "amount" in inputs,
        "is_generated": not settings.transactions,
        "is_labelled": bool(settings.label),
        "is_split_by_time": bool(settings.snapshot_date),
        "is_scoring": memory.purpose == "score",
        "is_replayed": memory.purpose == "replay",
        "is_subset": is_subset,
        "all_settings": settings.model_copy(update={"as_of": calendar.as_of}).model_dump_json(),
        "memory": json.dumps(asdict(memory), default=str),
    }
    return Settled({name: facts[name] for name in _TYPES}, calendar, model)
