"""The training set, and what of it was known on a given day."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from churn.errors import ChurnError
from churn.modelling import screening
from churn.modelling.stored import Array
from churn.modelling.wording import SEGMENT_FEATURES, Feature
from churn.settings import PERIOD_DAYS, Settings
from churn.warehouse import Relation, collect, records

FEWEST_PER_CLASS = 5
# What a segment must add to.
BASICS: dict[str | None, tuple[str, ...]] = {
    "orders": ("recency_days", "purchases_total", "tenure_days"),
    "subscriptions": ("subscribed_days", "billing_months", "days_to_renewal"),
}
Rows = TypeVar("Rows", pa.Table, Array)


class TooLittleDataError(Exception):
    """A model cannot be fitted. The message says why, and the run goes on without it."""


def numbers(rows: pa.Table, name: str) -> Array:
    """A column as floats, with NaN for anything missing or infinite."""
    column = rows[name]
    if column.type != pa.float32():  # as features are, which NumPy widens the quicker
        column = column.cast(pa.float64(), safe=False)
    values = column.to_numpy().astype(np.float64)
    values[np.isinf(values)] = np.nan
    return np.asarray(values)


def without_blanks(rows: pa.Table) -> pa.Table:
    """Features with no value, as when there are no events, take a type that needs no memory."""
    columns = [
        pa.nulls(len(rows)) if its.type == pa.float32() and its.null_count == len(rows) else its
        for its in rows.columns
    ]
    return pa.table(columns, names=rows.column_names)


def flags(rows: pa.Table, name: str) -> Array:
    return np.asarray(rows[name].fill_null(False).to_numpy())


def in_split(rows: pa.Table, *splits: str) -> pa.Table:
    return rows.filter(pc.is_in(rows["split"], pa.array(splits)))


def thinned(rows: Rows, most: int) -> Rows:
    """At most so many rows, evenly spaced, so the same rows come out every time."""
    if len(rows) <= most:
        return rows
    return rows.take(np.linspace(0, len(rows) - 1, most).astype(np.int64))


def untreated(rows: pa.Table, cutoff_index: int = 0) -> pa.Table:
    """Drops those contacted before that cutoff, and repeats their control group instead."""
    days, weights = (rows[name].combine_chunks() for name in ("campaign_days", "campaign_weights"))
    if days.null_count == len(rows):
        return rows
    row = pc.list_parent_indices(days).to_numpy()
    has_begun = (
        days.flatten().to_numpy()
        < (numbers(rows, "cutoff_index")[row] - cutoff_index) * PERIOD_DAYS
    )
    copies = np.ones(len(rows))
    np.multiply.at(copies, row[has_begun], weights.flatten().to_numpy()[has_begun])
    rounding = numbers(rows, "draw") * 1e4 % 1
    return rows.take(np.repeat(np.arange(len(rows)), (copies + rounding).astype(np.int64)))


def class_weight(outcome: Array, settings: Settings) -> float:
    """The weight of a positive row. Models take its log off their odds to stay calibrated."""
    return float((1 - outcome.mean()) / outcome.mean()) if settings.class_weights else 1.0


def require_both_outcomes(outcome: Array, reason: str) -> None:
    if min(outcome.sum(), len(outcome) - outcome.sum()) < FEWEST_PER_CLASS:
        raise TooLittleDataError(reason)


def read_features(catalog: Relation) -> list[Feature]:
    listed = collect(catalog).sort_by("position").select(list(Feature.__annotations__))
    return [Feature(**record) for record in listed.to_pylist() if record["is_model_input"]]


def require_same_features(catalog: Relation, trained: Relation, used: Collection[str]) -> None:
    """A segment or a type of event that the model has not `used` may come or go."""
    today, stored = (
        [
            f
            for f in records(its)
            if f["is_model_input"]
            and (
                f["model_name"] not in (SEGMENT_FEATURES, "event_features") or f["feature"] in used
            )
        ]
        for its in (catalog, trained)
    )
    compared = ["feature", "is_category", "checksum"]
    compared += ["upstream_checksum"] * any(f["upstream_checksum"] for f in stored)  # format 2 on
    now, then = ({tuple(f[name] for name in compared) for f in its} for its in (today, stored))
    if changed := sorted({feature for feature, *_ in now ^ then}):
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        raise ChurnError(
            "These features have changed since training, or something that they read has: "
            f"{', '.join(changed[:3])}{more}. "
            "Retrain with `churn run FILE` or `dbt build`."
        )


@dataclass(frozen=True)
class Training:
    """Snapshots with their features and outcomes, in a fixed order."""

    rows: pa.Table
    features: list[Feature]
    settings: Settings
    period_outcomes: pa.Table | None = None
    daily: Array = field(default_factory=lambda: np.zeros(0))  # the shop's purchases, by days ago
    cohorts: list[dict[str, float]] = field(default_factory=list)  # rows of `past_cohorts`

    @classmethod
    def read(
        cls,
        training_set: Relation,
        catalog: Relation,
        settings: Settings,
        period_outcomes: Relation | None = None,
        shop_days: Relation | None = None,
        past_cohorts: Relation | None = None,
    ) -> Self:
        rows = without_blanks(collect(training_set)).sort_by("snapshot_id")
        data = cls(rows, read_features(catalog), settings)
        if period_outcomes is None or shop_days is None or settings.kind != "orders":
            return data
        daily = numbers(collect(shop_days).sort_by("days_ago"), "purchases")
        cohorts = sorted(records(past_cohorts), key=lambda cohort: cohort["years_back"])
        return replace(data, period_outcomes=collect(period_outcomes), daily=daily, cohorts=cohorts)

    def where(self, keep: Array) -> Self:
        return replace(self, rows=self.rows.filter(keep))

    @cached_property
    def active(self) -> Self:
        return self.where(flags(self.rows, "is_active"))

    @property
    def plain(self) -> Self:
        """For models that people read: one feature a topic, as near-copies garble each other."""
        names = {feature.feature for feature in self.features}
        leading = [f for f in self.features if f.counts_toward not in names and not f.is_on_trial]
        return replace(self, features=leading)

    @cached_property
    def unseen(self) -> pa.Table:
        """The rows that no backtest model is fitted on."""
        return untreated(in_split(self.rows, "validation", "test"))

    @cached_property
    def test_rows(self) -> pa.Table:
        """Active customers that no backtest model has seen."""
        return in_split(self.unseen, "test").filter(pc.field("is_active"))

    def known_at(self, cutoff_index: int) -> Self:
        """As a run on that cutoff's day would have found it: every later outcome is blanked."""
        rows = self.rows.filter(
            (numbers(self.rows, "cutoff_index") >= cutoff_index)
            & ~np.isnan(numbers(self.rows, "training_weight"))
        )
        rows = untreated(rows, cutoff_index)
        age = numbers(rows, "cutoff_index") - cutoff_index
        observed = np.minimum(
            numbers(rows, "observed_days"), age * PERIOD_DAYS - self.settings.lag_days
        )
        observed = np.maximum(observed, 0)
        wait = numbers(rows, "days_to_event")
        is_mature = observed >= self.settings.window_days
        known = {
            "cutoff_index": pa.array(age),
            "observed_days": pa.array(observed),
            "days_to_event": pa.array(wait, mask=~(wait <= observed)),
            "is_churned": pa.array(flags(rows, "is_churned"), mask=~is_mature),
        }
        later = [
            "is_label_mature",
            "purchases_in_window",
            "revenue_in_window",
            "duration",
            "has_lapsed",
        ]
        rows = rows.drop_columns([*known, *later])
        for name, column in known.items():
            rows = rows.append_column(name, column)
        daily = self.daily[cutoff_index * PERIOD_DAYS :]
        cohorts = [
            its | {"cutoff_index": its["cutoff_index"] - cutoff_index} for its in self.cohorts
        ]
        return replace(self, rows=rows, daily=daily, cohorts=cohorts)._screened()

    def _screened(self) -> Self:
        """Less the features on trial that have not proved useful in these rows."""
        kept = [feature for feature in self.features if not feature.is_on_trial]
        days = min(self.settings.window_days, 3 * PERIOD_DAYS)
        is_known = flags(self.rows, "is_active") & (numbers(self.rows, "observed_days") >= days)
        if len(kept) < len(self.features) and is_known.any():
            rows = self.rows.filter(is_known)
            residual = screening.residuals(
                np.column_stack([numbers(rows, name) for name in BASICS[self.settings.kind]]),
                1.0 * (numbers(rows, "days_to_event") <= days),
            )
            customer = rows["customer_key"].to_numpy()
            kept += [
                f
                for f in self.features
                if f.is_on_trial and screening.proves_useful(rows[f.feature], customer, residual)
            ]
        return replace(self, features=kept)

    def before_the_test(self) -> Self:
        if self.settings.label:
            return replace(self, rows=in_split(self.rows, "fit"))
        test = in_split(self.rows, "test")
        if not len(test):
            raise TooLittleDataError("no cutoff has a whole window after it")
        if not len(self.test_rows):
            raise TooLittleDataError("nobody was active on the day of the backtest")
        if numbers(self.rows, "cutoff_index").max() == test["cutoff_index"][0].as_py():
            raise TooLittleDataError("there is no history before the day of the backtest")
        return self.known_at(test["cutoff_index"][0].as_py())

    @cached_property
    def labelled(self) -> tuple[pa.Table, Array]:
        """What a classifier learns from: closed windows, and on order logs a year of cutoffs."""
        known = np.flatnonzero(
            flags(self.rows, "is_active") & ~np.isnan(numbers(self.rows, "is_churned"))
        )
        if len(known) and not self.settings.label:
            age = numbers(self.rows, "cutoff_index")[known]
            known = thinned(known[age < age.min() + 12], self.settings.challenger_rows)
        rows = self.rows.take(known)
        outcome = numbers(rows, "is_churned")
        require_both_outcomes(
            outcome, "too few churners or stayers in windows closed before the backtest"
        )
        return rows, outcome
