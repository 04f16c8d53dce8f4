"""The model that scores subscribers: the hazard of leaving, on top of their renewal dates'.

Fitted on former subscribers, it is the hazard of coming back.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np
import pyarrow as pa
from scipy.special import logit

from churn.modelling.data import Training, numbers, require_both_outcomes
from churn.modelling.hazard import Hazard, Inputs, hazards_of, silent_for
from churn.modelling.model import Explained
from churn.modelling.periods import at_risk, periods_in, periods_observed, share_within
from churn.modelling.stored import Array, StoredArray
from churn.settings import MONTH_DAYS, PERIOD_DAYS

VALUED_YEARS = 5
PRICE_DOUBT = 0.03  # assumed, for the upgrades and changes of price that are not forecast
MONTHLY, TRIAL_ENDS, RENEWS, LOCKED_IN = range(4)
_CONTRACT = ("days_to_renewal", "is_in_trial", "billing_months")


def _states(rows: pa.Table, periods: int) -> Array:
    """What each period holds for each customer's contract."""
    months = np.nan_to_num(numbers(rows, "billing_months"), nan=1)[:, None]
    first = numbers(rows, "days_to_renewal")[:, None]
    edges = PERIOD_DAYS * np.arange(periods + 1)
    so_far = np.maximum(0, np.floor((edges - first) / (months * MONTH_DAYS)) + 1)
    is_long = (months > 1.5) & ~np.isnan(first)
    states = np.where(is_long, np.where(np.diff(so_far) > 0, RENEWS, LOCKED_IN), MONTHLY)
    is_trying = (numbers(rows, "is_in_trial") == 1)[:, None] & (edges[:-1] < first)
    return np.where(is_trying, np.where(edges[1:] >= first, TRIAL_ENDS, MONTHLY), states)


def _margins_by_state(rows: pa.Table, periods: int) -> Array:
    snapshot, period, left = at_risk(rows, periods)
    state, usual = _states(rows, periods)[snapshot, period], (left.sum() + 1) / (len(left) + 2)
    # With no renewal seen yet, one is taken to lose what monthly plans lose in half a year.
    prior = np.array([usual, usual, 1 - (1 - usual) ** 6, usual / 4])
    events, size = (np.bincount(state, each, 4) for each in (left, np.ones(len(left))))
    return np.asarray(logit((events + 20 * prior) / (size + 20)))


class LeavingModel(Hazard):
    period_columns: ClassVar = {
        "base_margin": "days_to_renewal",
        "period": None,
        "tenure": "subscribed_days",
        "is_new": "subscribed_days",
        "tenure_if_monthly": "subscribed_days",
        "first_renewal": "days_to_renewal",
        "renews": "days_to_renewal",
        "trial_ends": "is_in_trial",
        "absence": "days_since_leaving",
        "price_shock": "days_since_price_rise",
    }
    # The effect of a price rise fades, which a business that has just made its first cannot show.
    by_period_alone: ClassVar = ("days_since_price_rise",)
    shocks: ClassVar = (0, 0.15, 0.4)
    base_sources: ClassVar = ("billing_months",)
    too_few: ClassVar = "too few subscribers have left, or come back, to learn from"

    kind: Literal["leaving"] = "leaving"
    base: StoredArray

    @staticmethod
    def _fit_base(data: Training, rows: pa.Table) -> Array:
        return _margins_by_state(rows, periods_in(data.settings.window_days))

    @staticmethod
    def _undisturbed_periods(rows: pa.Table) -> Array:
        """What a later price rise did is no part of what a snapshot foretold."""
        return np.asarray(np.ceil(numbers(rows, "days_to_price_rise") / PERIOD_DAYS))

    @staticmethod
    def _timing(base: Array, rows: pa.Table, periods: int) -> Array:
        states, middles = _states(rows, periods), PERIOD_DAYS * (np.arange(periods) + 0.5)
        tenure = numbers(rows, "subscribed_days")[:, None] + middles
        term = numbers(rows, "billing_months")[:, None] * MONTH_DAYS
        columns = [
            base[states],
            np.broadcast_to(np.log1p(np.arange(1, periods + 1)), states.shape),
            np.log(tenure / 365),
            np.exp(-tenure / 90),
            np.log(tenure / 365) * (states == MONTHLY),
            (states == RENEWS) & (tenure < 1.5 * term),
            states == RENEWS,
            states == TRIAL_ENDS,
            np.log(numbers(rows, "days_since_leaving")[:, None] + middles),
            np.exp(-(((numbers(rows, "days_since_price_rise")[:, None] + middles) / 100) ** 2)),
        ]
        return np.nan_to_num(np.stack(columns, axis=-1, dtype=np.float32))

    def _credit_base(self, parts: Array, rows: pa.Table, inputs: Inputs, pull: Array) -> None:  # noqa: ARG002
        sources = self._sources
        # Whether a renewal falls in the window matters, and not in which period.
        rate = np.exp(inputs.periods[:, : self._window, 0]).mean(axis=1)
        timing, trial, interval = map(sources.index, _CONTRACT)
        contract = np.log(rate) + parts[:, timing] + parts[:, trial] + parts[:, interval]
        parts[:, [timing, trial, interval]] = 0
        to = np.where(numbers(rows, "billing_months") > 1.5, timing, interval)
        to = np.where(numbers(rows, "is_in_trial") == 1, trial, to)
        parts[np.arange(len(rows)), to] = contract

    def _centred_on(self, rows: pa.Table) -> Self:
        model = super()._centred_on(rows)
        # Each customer's contract is credited to one feature, so it is measured from the usual sum.
        typical, sources = model.typical_parts.copy(), self._sources
        of_contract = list(map(sources.index, _CONTRACT))
        typical[of_contract] = typical[of_contract].sum()
        return model.model_copy(update={"typical_parts": typical})

    def explain(
        self, rows: pa.Table, inputs: Inputs | None = None, margins: Array | None = None
    ) -> Explained:
        found = super().explain(rows, inputs, margins)
        effects = np.where(found.effects == self.typical_parts, 0, found.effects)
        if "billing_months" not in self.encoder.sources:  # it is the same for everyone
            effects[:, found.features.index("billing_months")] = 0
        is_former = ~np.isnan(numbers(rows, "days_since_leaving"))[:, None]
        of_contract = np.isin(found.features, _CONTRACT)
        return Explained(found.features, np.where(is_former, effects * ~of_contract, -effects))

    def predict(self, rows: pa.Table) -> Array:
        return 1 - super().predict(rows)

    def forecast(self, rows: pa.Table) -> tuple[dict[str, Array], Explained]:
        inputs = self.inputs(rows)
        margins = self.margins(inputs)
        hazards, price = hazards_of(margins), numbers(rows, "value_monthly_price")
        stays, a_year = silent_for(hazards, self.window_days), silent_for(hazards, 365)
        in_window = share_within(self.window_days, self.periods)

        def by_period(its_hazards: Array, days: int) -> Array:
            midway = np.exp(its_hazards / 2 - np.cumsum(its_hazards, axis=1))
            trial = np.where(numbers(rows, "is_in_trial") == 1, numbers(rows, "days_to_renewal"), 0)
            free = np.clip(trial[:, None] / PERIOD_DAYS - np.arange(self.periods), 0, 1)
            paid = np.maximum(0, share_within(days, self.periods) - free) * PERIOD_DAYS
            return np.asarray(price[:, None] * midway * paid / MONTH_DAYS)

        def revenue(its_hazards: Array, days: int) -> Array:
            return np.asarray(by_period(its_hazards, days).sum(axis=1))

        this_year, if_kept = revenue(hazards, 365), revenue(hazards * (1 - in_window), 365)
        # Later years are taken to lose the same share as the coming one.
        years = (a_year[:, None] ** np.arange(VALUED_YEARS)).sum(axis=1)
        # Someone who leaves is taken to be as likely to go on any day of the window.
        risk, in_full = np.maximum(1 - stays, 1e-12), revenue(0 * hazards, self.window_days)
        mean, shared_error = revenue(hazards, self.window_days), self.shared_error(margins, stays)
        figures = {
            "churn_probability": 1 - stays,
            "shared_error": shared_error,
            "revenue_by_period": by_period(hazards, self.periods * PERIOD_DAYS),
            "expected_revenue_window_low": np.minimum(mean, in_full * 0.05 / risk),
            "expected_revenue_window_high": in_full,
            "revenue_variance": in_full**2 * (risk / 3 - risk**2 / 4),
            "revenue_error": np.hypot(PRICE_DOUBT, shared_error / 2),
            "purchase_probability_30d": silent_for(hazards, 30),
            "one_year_survival": a_year,
            "expected_revenue_window": mean,
            "expected_revenue_year": this_year,
            "revenue_if_retained": if_kept,
            "remaining_revenue": this_year * years,
        }
        return figures, self.explain(rows, inputs, margins)

    def revenue_on_return(self, rows: pa.Table) -> Array:
        """Within the year, on their last price, from the middle of the window on."""
        days = np.arange(max(0, 365 - self.window_days // 2))
        stays = np.exp(-hazards_of(self.base)[MONTHLY] * days / PERIOD_DAYS)
        return np.asarray(numbers(rows, "value_monthly_price") * stays.sum() / MONTH_DAYS)


@dataclass(frozen=True)
class RenewalDates:
    """One rate each for monthly plans, trials' ends, renewals and the time between."""

    training_rows: int
    margins: Array
    window_days: int

    @classmethod
    def fit(cls, data: Training) -> Self:
        rows = data.active.rows.filter(periods_observed(data.active.rows) > 0)
        periods = periods_in(data.settings.window_days)
        require_both_outcomes(at_risk(rows, periods)[2], LeavingModel.too_few)
        return cls(len(rows), _margins_by_state(rows, periods), data.settings.window_days)

    def predict(self, rows: pa.Table) -> Array:
        margins = self.margins[_states(rows, periods_in(self.window_days))]
        return 1 - silent_for(hazards_of(margins), self.window_days)
