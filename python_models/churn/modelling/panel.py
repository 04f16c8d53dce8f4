"""Ridge regression over (snapshot, period) rows, with a level for each calendar period."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from churn.modelling.level import forecast
from churn.modelling.stored import Array, Stored, StoredArray
from churn.settings import PERIOD_DAYS

RIDGE = 200
LEVEL_RIDGE = 100
SHELF_PERIODS = 24  # a stored model can score for two years before its forecast runs out
Family = Literal["logistic", "poisson"]


@dataclass(frozen=True)
class Panel:
    """`snapshots` has a row per snapshot. Everything else has one per (snapshot, period)."""

    snapshots: Array
    snapshot: Array
    periods: Array
    periods_ago: Array  # the calendar period in which the outcome fell; 0 has just ended
    offset: Array
    outcome: Array
    weight: Array


class PanelFit(Stored):
    per_snapshot: StoredArray
    per_period: StoredArray
    past_levels: StoredArray
    coming_levels: StoredArray
    coming_covariance: StoredArray | None = None

    def levels(self, periods: int, days_later: int) -> Array:
        """The forecast for the periods after a day that is so long after the fit."""
        ahead = np.arange(periods) + days_later / PERIOD_DAYS
        return np.asarray(np.interp(ahead, np.arange(len(self.coming_levels)), self.coming_levels))

    def level_error(self, periods: int, days_later: int) -> float:
        """The standard error of those periods' mean level."""
        if self.coming_covariance is None:
            return np.nan
        first = min(round(days_later / PERIOD_DAYS), len(self.coming_levels) - periods)
        block = slice(first, first + periods)
        return float(np.sqrt(self.coming_covariance[block, block].mean()))

    def moved(self, by: float, periods: int, lasting: float) -> Self:
        """In full for so many periods, and by the `lasting` share after them."""
        share = np.where(np.arange(len(self.coming_levels)) < periods, 1, lasting)
        return self.model_copy(update={"coming_levels": self.coming_levels + by * share})

    def fitted(self, panel: Panel) -> Array:
        own = (panel.snapshots @ self.per_snapshot.astype(np.float32))[panel.snapshot]
        timing = panel.periods @ self.per_period.astype(np.float32)
        return np.asarray(panel.offset + own + timing + self.past_levels[panel.periods_ago])


def _grouping(group: Array, groups: int, weights: Array) -> sparse.csc_array:
    count = len(group)
    return sparse.csc_array((weights, group, np.arange(count + 1)), shape=(groups, count))


def fit_panel(
    panel: Panel, family: Family, daily: Array, periods_ahead: int, shocks: Sequence[float] = (0,)
) -> PanelFit:
    """Newton's method. A snapshot's columns are summed over its periods, never repeated."""
    own, timing = panel.snapshots, panel.periods
    count, levels = len(own), int(panel.periods_ago.max()) + 1
    sizes = np.cumsum([own.shape[1], timing.shape[1], levels])
    rows_in = np.bincount(panel.periods_ago)
    level_weight = np.bincount(panel.periods_ago, panel.weight) / np.maximum(rows_in, 1)
    # The last coefficient is the intercept, which is all but free.
    ridge = np.r_[np.full(sizes[1], RIDGE), LEVEL_RIDGE * level_weight + 1e-6, 0.01]

    def unpacked(coefficients: Array) -> PanelFit:
        first, second, level, intercept = np.split(coefficients, sizes)
        return PanelFit(
            per_snapshot=first,
            per_period=second,
            past_levels=level + intercept,
            coming_levels=np.zeros(0),
        )

    def evaluate(coefficients: Array) -> tuple[float, Array]:
        margin = np.clip(unpacked(coefficients).fitted(panel), -30, 30)
        mean = expit(margin) if family == "logistic" else np.exp(margin)
        partition = np.logaddexp(0, margin) if family == "logistic" else mean
        loss = panel.weight @ (partition - panel.outcome * margin) + ridge @ coefficients**2 / 2
        return float(loss), mean

    def summed(values: Array) -> Array:
        """The design's transpose times one value per row."""
        by_snapshot = np.bincount(panel.snapshot, values, count).astype(np.float32)
        by_level = np.bincount(panel.periods_ago, values, levels)
        return np.hstack(
            [by_snapshot @ own, values.astype(np.float32) @ timing, by_level, values.sum()]
        )

    def hessian(curvature: Array) -> Array:
        small = curvature.astype(np.float32)
        by_snapshot = _grouping(panel.snapshot, count, small)
        by_level = _grouping(panel.periods_ago, levels, small)
        pairs = sparse.coo_array((small, (panel.periods_ago, panel.snapshot)), (levels, count))
        own_own = (own * by_snapshot.sum(axis=1)[:, None]).T @ own
        own_timing, level_own = own.T @ (by_snapshot @ timing), pairs @ own
        level_timing = by_level @ timing
        blocks = np.block(
            [
                [own_own, own_timing, level_own.T],
                [own_timing.T, (timing * small[:, None]).T @ timing, level_timing.T],
                [
                    level_own,
                    level_timing,
                    np.diag(np.bincount(panel.periods_ago, curvature, levels)),
                ],
            ]
        )
        edge = summed(curvature)
        return np.asarray(np.block([[blocks, edge[:-1, None]], [edge[None, :]]]) + np.diag(ridge))

    coefficients = np.zeros(len(ridge))
    loss, mean = evaluate(coefficients)
    for _ in range(25):
        variance = mean * (1 - mean) if family == "logistic" else mean
        gradient = summed(panel.weight * (mean - panel.outcome)) + ridge * coefficients
        step = np.linalg.solve(hessian(panel.weight * variance), gradient)
        if gradient @ step < 0.1:
            break
        for length in 0.5 ** np.arange(12):
            trial, trial_mean = evaluate(coefficients - length * step)
            if trial < loss:
                coefficients, loss, mean = coefficients - length * step, trial, trial_mean
                break
        else:
            break

    information = np.bincount(panel.periods_ago, variance * panel.weight) / (level_weight + 1e-12)
    coming, covariance = forecast(
        coefficients[sizes[1] : -1], information, daily, periods_ahead + SHELF_PERIODS, shocks
    )
    return unpacked(coefficients).model_copy(
        update={"coming_levels": coefficients[-1] + coming, "coming_covariance": covariance}
    )
