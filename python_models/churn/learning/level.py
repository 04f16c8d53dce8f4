"""Forecasts the shop's overall level of buying, period by period, from its past levels.

A Gaussian process with a slow trend, a wandering part, a yearly part and noise. Each mix of their
sizes counts by how well it explains the past, so a shop with no season is given none.
"""

from itertools import product

import numpy as np

from churn.learning.stored import Array
from churn.settings import PERIOD_DAYS

PERIODS_A_YEAR = 365.25 / PERIOD_DAYS
TREND = 0.01
WANDER = (0.02, 0.1, 0.25)
SEASON = (0.0, 0.1, 0.2, 0.4)
NOISE = (0.03, 0.1)
# A customer is in several snapshots, so rows hold about a third of their nominal information.
OVERLAP = 3


def forecast(levels: Array, information: Array, periods: int) -> Array:
    """`levels` run back from the period just ended; the result runs forward from the next."""
    seen = np.flatnonzero(information > 0)
    past, levels = len(seen), levels[seen]
    times = np.r_[-seen, 1 + np.arange(periods)].astype(float)
    apart = np.abs(times[:, None] - times)
    phase = np.sin(np.pi * apart / PERIODS_A_YEAR) ** 2
    # A broad wave and sharp peaks such as December, both fading a little each year.
    yearly = (0.6 * np.exp(-3 * phase) + 0.4 * np.exp(-32 * phase)) * 0.92 ** (apart / 12)
    always = 1 + TREND**2 * np.outer(times, times)
    sampling = np.diag(OVERLAP / np.maximum(information[seen], 1))

    evidence, forecasts = [], []
    seasons = SEASON if seen.max() >= 11 else (0.0,)
    for wander, season, noise in product(WANDER, seasons, NOISE):
        covariance = always + 12 * wander**2 * np.exp(-apart / 24) + season**2 * yearly
        observed = covariance[:past, :past] + noise**2 * np.eye(past) + sampling
        pull = np.linalg.solve(observed, levels)
        evidence.append(-0.5 * (levels @ pull + np.linalg.slogdet(observed)[1]))
        forecasts.append(covariance[past:, :past] @ pull)
    weights = np.exp(np.array(evidence) - max(evidence))
    return np.asarray(weights @ np.array(forecasts) / weights.sum())
