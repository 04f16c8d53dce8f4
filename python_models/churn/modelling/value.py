"""How often a customer buys once they have bought again, and for how much.

The hazard model says when the next purchase comes. Building on it keeps the expected purchases and
revenue consistent with the churn probability.
"""

from dataclasses import replace
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.special import expit, ndtri

from churn.modelling.buy_till_you_die import GammaGamma
from churn.modelling.buying import BuyingModel
from churn.modelling.data import Training, flags, numbers, thinned
from churn.modelling.encoding import signed_log
from churn.modelling.hazard import Inputs, hazards_of, silent_for
from churn.modelling.panel import Panel, PanelFit, fit_panel
from churn.modelling.periods import (
    event_period,
    outcomes,
    periods_ago,
    periods_in,
    periods_observed,
    share_within,
)
from churn.modelling.stored import Array, Stored
from churn.modelling.totals import FREAK_ORDER, Measure, Opinions, Total, todays
from churn.settings import PERIOD_DAYS

MOST_SNAPSHOTS = 25_000
MOST_MOVE = 3  # the factor by which a level may be moved to fit a total
REPEAT_SPREAD = 0.3  # the squared spread in a customer's own pace, as a share of it


def _since_first(periods_since: Array) -> Array:
    """Buying fades as customers drop out; the first purchase's own period is only part used."""
    return np.stack([periods_since == 0, periods_since / 3], axis=-1).astype(np.float32)


def _on_purchases(counts: Array, flows: Array) -> Array:
    """A refund may fall in a period with no purchase. It is spread over those that have one."""
    paid = np.where(counts > 0, np.maximum(flows, 0), 0)
    kept = np.maximum(flows.sum(axis=1), 0) / np.maximum(paid.sum(axis=1), 1e-300)
    return np.asarray(paid * kept[:, None])


def _shift_by(factor: float) -> float:
    return float(np.log(np.clip(factor, 1 / MOST_MOVE, MOST_MOVE)))


class ValueModel(Stored):
    repeats: PanelFit
    typical_order: GammaGamma | None
    order_size: PanelFit | None
    error: float = 0.15  # of the log of total revenue, apart from the customers' own luck

    @classmethod
    def fit(cls, data: Training, hazard: BuyingModel, *, of_lapsed: bool = False) -> Self:
        periods = hazard.periods
        rows = data.rows.filter(flags(data.rows, "is_active") != of_lapsed)
        known = np.minimum(periods_observed(rows), periods_in(max(360, hazard.window_days)))
        rows = thinned(rows.filter(event_period(rows) < known), MOST_SNAPSHOTS)
        known = np.minimum(periods_observed(rows), periods_in(max(360, hazard.window_days)))
        first, ahead = event_period(rows), np.arange(periods)
        snapshot, period = np.nonzero((ahead >= first[:, None]) & (ahead < known[:, None]))
        counts, flows = (grid * (ahead < known[:, None]) for grid in outcomes(data, rows, periods))
        purchases, spend = counts[snapshot, period], _on_purchases(counts, flows)[snapshot, period]
        since, ago = period - first[snapshot], periods_ago(rows, snapshot, period)
        panel = Panel(
            snapshots=hazard.scaler(signed_log(hazard.encoder.matrix(rows))),
            snapshot=snapshot,
            periods=_since_first(since),
            periods_ago=ago,
            offset=np.log(PERIOD_DAYS * hazard.base.daily_rate(rows))[snapshot]
            - np.log(2) * (since == 0),
            outcome=purchases - (since == 0),
            weight=0.5 ** (ago * PERIOD_DAYS / data.settings.hazard.half_life_days),
        )
        typical_order, order_size = GammaGamma.fit(data), None
        if typical_order:
            paid = np.flatnonzero(purchases > 0)
            # Gross sums would bring back the freak orders and the refunds that `usual` leaves out.
            money = {f.feature for f in data.features if f.unit == "money" or "spend" in f.feature}
            money |= {"refunded_share", "return_rate"}
            sources = np.array(hazard.encoder.sources)[hazard.scaler.origins]
            usual = typical_order.order_value(rows)[snapshot[paid]]
            sizes = replace(
                panel,
                snapshots=panel.snapshots * ~np.isin(sources, list(money)),
                snapshot=snapshot[paid],
                periods=np.log(usual / typical_order.typical, dtype=np.float32)[:, None],
                periods_ago=ago[paid],
                offset=np.zeros(len(paid)),
                outcome=np.minimum(spend[paid] / purchases[paid] / usual, FREAK_ORDER),
                # Large buyers make the total, so they count for more; in full, a few would rule.
                weight=panel.weight[paid] * purchases[paid] * np.sqrt(usual / usual.mean()),
            )
            order_size = fit_panel(sizes, "poisson", data.daily, periods)
        repeats = fit_panel(panel, "poisson", data.daily, periods)
        if repeats.per_period[1] > 0:
            # Buying cannot grow for ever; a rise belongs to the calendar.
            steady = replace(panel, periods=panel.periods * np.array([1, 0], np.float32))
            repeats = fit_panel(steady, "poisson", data.daily, periods)
        model = cls(repeats=repeats, typical_order=typical_order, order_size=order_size)
        return model if of_lapsed or not len(todays(data)) else model._anchored(data, hazard)

    def _anchored(self, data: Training, hazard: BuyingModel) -> Self:
        """Moves the levels to the purchases and the revenue that `totals` settles on."""
        rows, opinions = todays(data), Opinions(data, hazard.base, self.typical_order)
        inputs = hazard.inputs(rows)
        margins = hazard.margins(inputs)
        figures = self.expect(rows, hazard, inputs, margins)

        def settled(measure: Measure) -> Total:
            ours = figures[f"expected_{measure}_window"]
            return opinions.settle(measure, rows, ours, hazard.level_doubt)

        # The first purchases are the hazard model's, so only those after them can move.
        firsts = 1 - silent_for(hazards_of(margins), hazard.window_days).mean()
        purchases, window = settled("purchases"), periods_in(hazard.window_days)
        later = max(figures["expected_purchases_window"].mean() - firsts, 1e-9)
        shift = _shift_by((np.exp(purchases.value) - firsts) / later)
        repeats = self.repeats.moved(shift, window, purchases.lasting)
        model = self.model_copy(update={"repeats": repeats})
        if not self.order_size:
            return model
        revenue, moved = settled("revenue"), model.expect(rows, hazard, inputs, margins)
        shift = _shift_by(np.exp(revenue.value) / moved["expected_revenue_window"].mean())
        order_size = self.order_size.moved(shift, window, revenue.lasting)
        update = {"order_size": order_size, "error": revenue.error}
        return model.model_copy(update=update)

    def _spread(self, rows: pa.Table, figures: dict[str, Array], buys: Array) -> dict[str, Array]:
        """A customer's revenue is nothing, or else lognormal: its count times its order value."""
        if not self.typical_order:
            return {}
        buys, mean = np.maximum(buys, 1e-12), figures["expected_revenue_window"]
        count = np.maximum(figures["expected_purchases_window"] / buys, 1)
        shape, seen = self.typical_order.p, numbers(rows, "purchases_total")
        of_count = ((count - 1) + REPEAT_SPREAD * (count - 1) ** 2) / count**2
        of_usual_order = 1 / (shape * seen + self.typical_order.q)
        squares = (1 + of_count + 1 / (shape * count)) * (1 + of_usual_order)
        sigma = np.sqrt(np.log(squares) + self.error**2)

        def quantile(share: float) -> Array:
            z = ndtri(np.clip(1 - (1 - share) / buys, 0, 1))
            return np.asarray(mean / buys * np.exp(sigma * (z - sigma / 2)))

        return {
            "expected_revenue_window_low": quantile(0.05),
            "expected_revenue_window_high": quantile(0.95),
            "revenue_variance": mean**2 * (squares / buys - 1),
            "revenue_error": np.full(len(rows), self.error),
        }

    def expect(
        self, rows: pa.Table, hazard: BuyingModel, inputs: Inputs, margins: Array
    ) -> dict[str, Array]:
        periods = margins.shape[1]
        chance = expit(margins)
        first = chance * np.cumprod(
            np.column_stack([np.ones(len(rows)), 1 - chance[:, :-1]]), axis=1
        )
        # The window may end inside a period; within one, the hazard is constant.
        share = share_within(hazard.window_days, periods)
        first_in_window = first / chance * -np.expm1(-hazards_of(margins) * share)

        since = np.arange(periods) - np.arange(periods)[:, None]
        follows = np.exp(
            _since_first(since) @ self.repeats.per_period
            + self.repeats.levels(periods, hazard.days_since_fit)
        )
        follows *= (since >= 0) * np.where(since == 0, 0.5, 1)
        correction = np.exp(np.clip(inputs.scaled @ self.repeats.per_snapshot, -3, 3))
        rate = (PERIOD_DAYS * hazard.base.daily_rate(rows) * correction)[:, None]

        def by_period(starts: Array) -> Array:
            return np.asarray(starts + np.minimum(rate * (starts @ follows), PERIOD_DAYS - 1))

        order_value = np.full((len(rows), 1), np.nan)
        if self.typical_order and self.order_size:
            own = np.exp(np.clip(inputs.scaled @ self.order_size.per_snapshot, -2, 2))
            usual = self.typical_order.order_value(rows)
            order_value = np.outer(
                own * usual * (usual / self.typical_order.typical) ** self.order_size.per_period[0],
                np.exp(self.order_size.levels(periods, hazard.days_since_fit)),
            )
        in_window = first_in_window + (by_period(first_in_window) - first_in_window) * share
        every_period = by_period(first)
        in_year = every_period * share_within(365, periods)
        stays = first_in_window / first_in_window.sum(axis=1, keepdims=True)
        if_stays = by_period(stays) * share_within(365, periods)
        figures = {
            "revenue_by_period": every_period * order_value,
            "expected_purchases_window": in_window.sum(axis=1),
            "expected_purchases_year": in_year.sum(axis=1),
            "expected_revenue_window": (in_window * order_value).sum(axis=1),
            "expected_revenue_year": (in_year * order_value).sum(axis=1),
            "revenue_if_retained": (if_stays * order_value).sum(axis=1),
        }
        return figures | self._spread(rows, figures, first_in_window.sum(axis=1))
