"""Settles the shop's totals for the coming window, and how sure they are. See docs/models.md.

A model of customers ranks them well, but all of its errors in the calendar fall the same way. So
its total is one of three opinions, and customers are then moved together to the middle one.
The constants are from scripts/accuracy.py.
"""

import math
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
DRIFT_THAT_LASTS = 0.4
ALONE_ERROR = 0.33  # of the rate, where the model's is the only opinion
FREAK_ORDER = 10  # times the usual; one such must not set the level for everyone


@dataclass(frozen=True)
class Total:
    """In log odds for the churn rate; for the others, the log of the mean per customer."""

    value: float
    error: float  # its standard error, apart from the customers' own luck
    # How much of a move to it holds after the window. The rest is the season's.
    lasting: float = 0.5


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
        most = FREAK_ORDER * purchases * np.reshape(self._order_value(measure, rows), (-1, 1))
        return _scaled(
            measure, (purchases if measure == "purchases" else np.minimum(spend, most)).sum(1)
        )

    def _miss(self, measure: Measure, cutoff_index: int) -> float:
        """By how much MBG/NBD fell short after that cutoff; NaN if that is not known."""
        rows, window_days = self.data.rows, self.data.settings.window_days
        periods = periods_in(window_days)
        is_then = flags(rows, "is_active") & (numbers(rows, "cutoff_index") == cutoff_index)
        then = rows.filter(is_then & (periods_observed(rows) >= periods))
        if not len(then) or len(self.data.daily) - cutoff_index * PERIOD_DAYS <= 0.9 * window_days:
            return np.nan
        expected = self._of_mbg_nbd(measure, then, periods * PERIOD_DAYS)
        return self._as_it_was(measure, then, periods) - expected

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
        window_days = self.data.settings.window_days
        plain = self._of_mbg_nbd(measure, rows, window_days)
        if len(self.data.daily) < YOUNG_DAYS and np.isfinite(plain):
            error = np.hypot(0.23, 1.27 * (own - plain)) if is_rate else 0.75 * doubt
            value = TRUST_WHEN_YOUNG * own + (1 - TRUST_WHEN_YOUNG) * plain
            return Total(value, float(error), lasting=1)

        usual_miss = _mean([(YEAR_WEIGHT**n, self._miss(measure, 12 * n)) for n in (1, 2, 3)])
        # How the latest window compares with the same one a year before: a decline, or growth.
        latest = periods_in(window_days)
        drift = np.clip(self._miss(measure, latest) - self._miss(measure, latest + 12), -0.5, 0.5)
        by_other_years = np.array([plain + usual_miss, self._of_cohorts(measure, rows)])
        opinions = np.r_[own, by_other_years + DRIFT_THAT_LASTS * np.nan_to_num(drift)]
        opinions = opinions[np.isfinite(opinions)]
        if len(opinions) < 2:  # only the model has seen this season
            return Total(own, ALONE_ERROR if is_rate else 0.75 * doubt)

        middle, surprise = np.median(opinions), np.nan_to_num(drift, nan=0.18)
        mean = opinions.mean()
        if window_days >= 365:
            # A whole year has no season to correct, so the others only say how sure we are.
            middle = mean = own
        if is_rate:
            return Total(float(middle), math.hypot(0.04, 0.45 * doubt, 0.6 * surprise))
        # Sums are noisier than a rate, and gain more from an average.
        error = math.hypot(0.04, 0.77 * min(opinions.std(ddof=1), 0.5), 0.35 * surprise)
        return Total(float(middle + mean) / 2, error)
