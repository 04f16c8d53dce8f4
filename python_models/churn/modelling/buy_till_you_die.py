"""MBG/NBD for purchases (Batislam, Denizel and Filiztekin) and Gamma-Gamma for their value."""

from collections.abc import Callable
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import betaln, expit, gammaln, hyp2f1

from churn.modelling.data import Training, numbers, thinned
from churn.modelling.stored import Array, Stored

WEEK = 7
MOST_CUSTOMERS = 8000  # enough for four parameters
FREAK = 4  # times the mean of a customer's other orders


def _history(rows: pa.Table) -> tuple[Array, Array, Array]:
    """Repeat purchases, and the weeks from the first purchase to the last and to the cutoff."""
    age = numbers(rows, "tenure_days") / WEEK
    last = np.maximum(age - numbers(rows, "recency_days") / WEEK, 0)
    return numbers(rows, "purchases_total") - 1, last, age


def _orders(rows: pa.Table, typical: float) -> tuple[Array, Array]:
    """Purchases and their mean value, less refunds. One freak order promises little."""
    count, spent = numbers(rows, "purchases_total"), np.maximum(numbers(rows, "value_net_spend"), 0)
    largest = np.clip(numbers(rows, "value_largest_spend"), 0, spent)
    usual = np.maximum((spent - largest) / np.maximum(count - 1, 1), typical)
    excess = np.maximum(largest - np.where(count > 1, FREAK, FREAK**3) * usual, 0)
    return count, np.maximum((spent - excess) / count, 1e-3 * typical)


def _everyone_now(data: Training) -> tuple[pa.Table, Array]:
    """Active and lapsed alike: fitted on the active alone, nobody would seem to leave."""
    rows = thinned(data.rows.filter(numbers(data.rows, "cutoff_index") == 0), MOST_CUSTOMERS)
    weights = numbers(rows, "training_weight")
    return rows, weights / weights.mean()


def _most_likely(log_likelihood: Callable[..., Array], weights: Array, start: Array) -> Array:
    def loss(logs: Array) -> float:
        # A faint prior keeps degenerate shops, such as all-daily buyers, at finite values.
        prior = 0.1 * np.sum((logs - start) ** 2)
        return float((prior - weights @ log_likelihood(*np.exp(logs))) / max(len(weights), 1))

    bounds = [(first - 9, first + 9) for first in start]
    return np.asarray(np.exp(minimize(loss, start, method="L-BFGS-B", bounds=bounds).x))


class MbgNbd(Stored):
    r: float
    alpha: float
    a: float
    b: float

    @classmethod
    def fit(cls, data: Training) -> Self:
        rows, weights = _everyone_now(data)
        x, last, age = _history(rows)
        counts, which = np.unique(x, return_inverse=True)

        def log_likelihood(r: float, alpha: float, a: float, b: float) -> Array:
            shared = gammaln(r + counts) - gammaln(r) + betaln(a, b + counts + 1) - betaln(a, b)
            still_here = -(r + x) * np.log(alpha + age)
            gone = np.log(a / (b + x)) - (r + x) * np.log(alpha + last)
            return np.asarray(shared[which] + r * np.log(alpha) + np.logaddexp(still_here, gone))

        r, alpha, a, b = _most_likely(log_likelihood, weights, np.array([0.0, 2, 0, 1]))
        return cls(r=r, alpha=alpha, a=a, b=b)

    def _alive(self, x: Array, last: Array, age: Array) -> Array:
        silence = (self.r + x) * np.log((self.alpha + age) / (self.alpha + last))
        return np.asarray(expit(-np.log(self.a / (self.b + x)) - silence))

    def silent_for(self, rows: pa.Table, days: Array, *, just_bought: bool = False) -> Array:
        """The chance of no purchase within each number of days; one row per customer."""
        x, last, age = (column[:, None] for column in _history(rows))
        alive = self._alive(x, age if just_bought else last, age)
        idle = np.exp(-(self.r + x) * np.log1p(days / WEEK / (self.alpha + age)))
        return np.asarray(1 - alive + alive * idle)

    def daily_rate(self, rows: pa.Table) -> Array:
        """How often a customer buys while they stay."""
        x, _, age = _history(rows)
        return np.asarray((self.r + x + 1) / (self.alpha + age) / WEEK)

    def expected_purchases(self, rows: pa.Table, days: int) -> Array:
        x, last, age = _history(rows)
        z = days / WEEK / (self.alpha + age + days / WEEK)
        a = self.a if abs(self.a - 1) > 1e-6 else 1 + 1e-6
        # Euler's transformation of the published formula, which overflows for frequent buyers.
        series = (1 - z) ** (a - 1) * hyp2f1(a + self.b - self.r, a - 1, a + self.b + x, z)
        return np.asarray(self._alive(x, last, age) * (a + self.b + x) / (a - 1) * (1 - series))


class GammaGamma(Stored):
    p: float
    q: float
    v: float

    @classmethod
    def fit(cls, data: Training) -> Self | None:
        rows, weights = _everyone_now(data)
        means = numbers(rows, "value_net_spend") / numbers(rows, "purchases_total")
        if np.isnan(means).any() or not (means > 0).any():
            return None
        # Those who sent everything back say nothing of what an order is worth.
        is_kept = means > 0.01 * np.median(means[means > 0])
        weights = weights[is_kept]
        n, mean = _orders(rows.filter(is_kept), np.median(means[is_kept]))

        counts, which = np.unique(n, return_inverse=True)

        def log_likelihood(p: float, q_above_one: float, v: float) -> Array:
            q = 1 + q_above_one
            shape = p * n
            spread = shape * np.log(mean * n) + q * np.log(v) - (shape + q) * np.log(mean * n + v)
            return np.asarray(spread - betaln(p * counts, q)[which])

        start = np.array([1, 1, np.log(np.median(mean))])
        p, q_above_one, v = _most_likely(log_likelihood, weights, start)
        return cls(p=p, q=1 + q_above_one, v=v)

    @property
    def typical(self) -> float:
        return self.p * self.v / self.q

    def order_value(self, rows: pa.Table) -> Array:
        n, mean = _orders(rows, self.typical)
        shrunk = self.p * (self.v + n * mean) / (self.p * n + self.q - 1)
        # Someone who has sent everything back is not merely a small buyer who was unlucky.
        return np.asarray(np.minimum(shrunk, (FREAK * n * mean + self.typical) / (n + 1)))
