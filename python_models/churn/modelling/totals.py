"""Settles the shop's totals for the coming window, and how sure they are. See docs/models.md.

A model of customers ranks them well, but all of its errors in the calendar fall the same way. So
its total is one of three opinions, and customers are then moved together to the middle one.
The constants are from scripts/accuracy.py.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
from scipy.special import logit

from churn.modelling.buy_till_you_die import GammaGamma, MbgNbd
from churn.modelling.data import Training, flags, numbers
from churn.modelling.periods import event_period, outcomes, periods_in, periods_observed
from churn.modelling.stored import Array
from churn.settings import PERIOD_DAYS

Measure = Literal["churn", "purchases", "revenue"]
# With less history, old customers still look new, and a trend cannot be told from a season.
YOUNG_DAYS, TRUST_WHEN_YOUNG = 400, 0.25
YEAR_WEIGHT = 0.5  # of each earlier year, against the next


@dataclass(frozen=True)
class Total:
    """In log odds for the churn rate; for the others, the log of the mean per customer."""

    value: float
    error: float  # its standard error, apart from the customers' own luck


def todays(data: Training) -> pa.Table:
    return data.rows.filter(
        flags(data.rows, "is_active") & (numbers(data.rows, "cutoff_index") == 0)
    )


def _scaled(measure: Measure, values: Array) -> float:
    if measure == "churn":
        return float(logit((values.sum() + 0.5) / (len(values) + 1)))
    return float(np.log(values.mean())) if values.mean() > 0 else np.nan


def _mean(values: list[tuple[float, float]]) -> float:
    """Of (weight, value) pairs; NaN if none is known."""
    known = np.array([pair for pair in values if np.isfinite(pair[1])]).reshape(-1, 2)
    return float(np.average(known[:, 1], weights=known[:, 0])) if len(known) else np.nan


@dataclass(frozen=True)
class Opinions:
    data: Training
    base: MbgNbd
    typical_order: GammaGamma | None = None

    def _order_value(self, measure: Measure, rows: pa.Table) -> Array | float:
        if measure == "revenue" and self.typical_order:
            return self.typical_order.order_value(rows)
        return 1.0

    def _of_mbg_nbd(self, measure: Measure, rows: pa.Table, days: int) -> float:
        if measure == "churn":
            return _scaled(measure, self.base.silent_for(rows, np.array([days])))
        purchases = self.base.expected_purchases(rows, days)
        return _scaled(measure, purchases * self._order_value(measure, rows))

    def _as_it_was(self, measure: Measure, rows: pa.Table, periods: int) -> float:
        if measure == "churn":
            return _scaled(measure, event_period(rows) >= periods)
        purchases, spend = outcomes(self.data, rows, periods)
        # One freak order must not set the level for everyone.
        most = 10 * purchases * np.reshape(self._order_value(measure, rows), (-1, 1))
        return _scaled(
            measure, (purchases if measure == "purchases" else np.minimum(spend, most)).sum(1)
        )

    def _usual_miss(self, measure: Measure) -> float:
        """By how much MBG/NBD fell short at this time of earlier years."""
        rows, window_days = self.data.active.rows, self.data.settings.window_days
        age, periods = numbers(rows, "cutoff_index"), periods_in(window_days)
        is_whole = len(self.data.daily) - age * PERIOD_DAYS > 0.9 * window_days
        is_known, misses = is_whole & (periods_observed(rows) >= periods), []
        for cutoff in np.unique(age[is_known & (age % 12 == 0)]):
            then = rows.filter(is_known & (age == cutoff))
            expected = self._of_mbg_nbd(measure, then, periods * PERIOD_DAYS)
            miss = self._as_it_was(measure, then, periods) - expected
            misses.append((YEAR_WEIGHT ** (cutoff / 12), miss))
        return _mean(misses)

    def _of_cohorts(self, measure: Measure, rows: pa.Table) -> float:
        """Today's customers do what those of the same date did in earlier years."""

        def change(cohort: dict[str, float]) -> float:
            if measure == "churn":
                return float(logit((cohort["churners"] + 0.5) / (cohort["customers"] + 1)))
            before, after = (cohort[f"{measure}_{when}"] or 0 for when in ("before", "after"))
            return float(np.log(after / before)) if min(before, after) > 0 else np.nan

        cohorts = (cohort for cohort in self.data.cohorts if cohort["cutoff_index"] == 0)
        usual = _mean([(YEAR_WEIGHT ** its["years_back"], change(its)) for its in cohorts])
        if measure == "churn":
            return usual
        return usual + _scaled(measure, np.nan_to_num(numbers(rows, f"value_window_{measure}")))

    def settle(self, measure: Measure, rows: pa.Table, ours: Array, doubt: float) -> Total:
        """`doubt` is the standard error of the churn rate's log odds, by the shop's past levels."""
        own, is_rate = _scaled(measure, ours), measure == "churn"
        plain = self._of_mbg_nbd(measure, rows, self.data.settings.window_days)
        if len(self.data.daily) < YOUNG_DAYS and np.isfinite(plain):
            error = 0.76 * doubt if is_rate else np.hypot(0.16, 0.86 * (own - plain))
            return Total(TRUST_WHEN_YOUNG * own + (1 - TRUST_WHEN_YOUNG) * plain, float(error))
        opinions = np.array(
            [own, plain + self._usual_miss(measure), self._of_cohorts(measure, rows)]
        )
        opinions = opinions[np.isfinite(opinions)]
        if len(opinions) < 2:  # only the model has seen this season
            return Total(own, 0.24 if is_rate else 0.21)
        middle = np.median(opinions)
        if is_rate:
            return Total(float(middle), float(np.hypot(0.03, 0.5 * doubt)))
        # Sums are noisier than a rate, and gain more from an average.
        error = np.linalg.norm([0.03, 0.3 * doubt, 0.4 * opinions.std(ddof=1)])
        return Total(float(middle + opinions.mean()) / 2, float(error))
