"""The model that scores order logs: the hazard of a purchase, on top of MBG/NBD's."""

from typing import ClassVar, Literal, Self

import pyarrow as pa
from scipy.optimize import brentq
from scipy.special import expit

from churn.modelling.buy_till_you_die import MbgNbd
from churn.modelling.data import Training
from churn.modelling.hazard import Hazard, Inputs, hazards_of, silent_for
from churn.modelling.level import PERIODS_A_YEAR
from churn.modelling.periods import PERIOD_COLUMNS, base_margin, period_features
from churn.modelling.stored import Array
from churn.modelling.totals import Opinions, todays

TRUSTED_AFTER_PERIODS, ALL_TREES_AFTER_PERIODS = 30, 42


class BuyingModel(Hazard):
    period_columns: ClassVar = PERIOD_COLUMNS
    base_sources: ClassVar = ("purchases_total",)
    too_few: ClassVar = "too few repeat purchases to learn from"

    kind: Literal["hazard_xgboost"] = "hazard_xgboost"
    base: MbgNbd
    level_doubt: float = 0  # by the past levels alone

    @staticmethod
    def _fit_base(data: Training, rows: pa.Table) -> MbgNbd:  # noqa: ARG004
        return MbgNbd.fit(data)

    @staticmethod
    def _timing(base: MbgNbd, rows: pa.Table, periods: int) -> Array:
        return period_features(base, rows, periods)

    @staticmethod
    def _tree_share(periods_seen: int) -> float:
        """In a short history, trees learn its accidents, and MBG/NBD is better left alone."""
        return min(1, max(0.25, (periods_seen / ALL_TREES_AFTER_PERIODS) ** 2))

    def _anchored(self, data: Training, usual_level: float) -> Self:
        """Moves everyone's level together, to the churn rate that `totals` settles on."""
        rows = todays(data)
        inputs = self.inputs(rows, self._window)
        margins = self.margins(inputs)

        def risk(its_margins: Array) -> Array:
            return silent_for(hazards_of(its_margins), self.window_days)

        def shift_to(rate: float) -> float:
            return float(brentq(lambda by: risk(margins + by).mean() - rate, -50, 50))

        # Learned from few periods, the corrections confuse the calendar with customers growing
        # older. That spoils their average, though not their ranking.
        plain = inputs.periods[:, :, 0] + self.linear.levels(self._window, 0) - usual_level
        trust = min(1, len(self.linear.past_levels) / TRUSTED_AFTER_PERIODS)
        first_shift = shift_to(trust * risk(margins).mean() + (1 - trust) * risk(plain).mean())
        own = margins + first_shift
        doubt = self._doubt(own)
        total = Opinions(data, self.base).settle("churn", rows, risk(own), doubt)
        shift = shift_to(expit(total.value))
        assert self.linear.coming_covariance is not None
        spread = self.linear.coming_covariance * (total.error / self._doubt(margins + shift)) ** 2
        linear = self.linear.moved(first_shift, self._window, 1)
        linear = linear.moved(shift - first_shift, self._window, total.lasting)
        linear = linear.model_copy(update={"coming_covariance": spread})
        return self.model_copy(update={"linear": linear, "level_doubt": doubt})

    def _doubt(self, margins: Array) -> float:
        """The standard error of these customers' churn rate, in log odds."""
        risk = silent_for(hazards_of(margins[:, : self._window]), self.window_days)
        spread = risk.mean() * (1 - risk.mean())
        return float((self.shared_error(margins, risk).mean() + 1e-9) / (spread + 1e-9))

    def _credit_base(self, parts: Array, rows: pa.Table, inputs: Inputs, pull: Array) -> None:
        sources, window = self._sources, self._window
        # The base margin is the customer's pace, had they just bought, less their silence since.
        pace = (base_margin(self.base, rows, window, just_bought=True) * pull).sum(axis=1)
        moved = pace * (1 + self.linear.per_period[0] * self.period_scaler.scale[0])
        parts[:, sources.index("purchases_total")] += moved
        parts[:, sources.index("recency_days")] += (inputs.periods[:, :window, 0] * pull).sum(
            axis=1
        ) - moved
        if len(self.linear.past_levels) <= PERIODS_A_YEAR:
            # No anniversary has been seen, so these columns can only have stood for old purchases.
            season = sources.index("same_season_purchases")
            parts[:, sources.index("purchases_total")] += parts[:, season]
            parts[:, season] = 0
