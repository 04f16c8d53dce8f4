"""What the hazard model knows about each period ahead, and which periods it may learn from."""

import math

import numpy as np
import pyarrow as pa
from scipy import sparse

from churn.modelling.buy_till_you_die import MbgNbd
from churn.modelling.data import Training, numbers
from churn.modelling.level import YEAR_DAYS
from churn.modelling.stored import Array
from churn.settings import PERIOD_DAYS

# Each column of `period_features`, and the feature that gets its credit in reasons.
PERIOD_COLUMNS = {
    "base_margin": "recency_days",
    "period": None,
    "silence": "recency_days",
    "overdue": "recency_days",
    "same_month": "same_season_purchases",
    "same_season": "same_season_purchases",
    "same_month_last_year": "same_season_purchases",
}
# For the three seasonal columns: days either side that count, and the weight of each older year.
_ANNIVERSARIES = ((30, 0.7), (76, 0.7), (37, 0.0))


def periods_in(days: float) -> int:
    return math.ceil(days / PERIOD_DAYS)


def share_within(days: float, periods: int) -> Array:
    """How much of each period lies within so many days."""
    return np.asarray(np.clip(days / PERIOD_DAYS - np.arange(periods), 0, 1))


def base_margin(base: MbgNbd, rows: pa.Table, periods: int, *, just_bought: bool = False) -> Array:
    """MBG/NBD's log odds of buying in each period, given no purchase before it."""
    silent = base.silent_for(rows, PERIOD_DAYS * np.arange(periods + 1), just_bought=just_bought)
    hazard = np.clip(1 - silent[:, 1:] / np.maximum(silent[:, :-1], 1e-300), 1e-4, 0.999)
    return np.asarray(np.log(hazard / (1 - hazard)), np.float32)


def _anniversaries(rows: pa.Table, middles: Array) -> list[Array]:
    """Purchases a year, on average, around each period's dates in earlier years."""
    lists = rows["earlier_purchase_days"].combine_chunks()
    days_ago = lists.flatten().to_numpy()
    starts = np.r_[0, np.cumsum(lists.value_lengths().fill_null(0).to_numpy())]
    span = int(days_ago.max(initial=0)) + 1
    purchases = sparse.csr_array(
        (np.ones(len(days_ago), np.float32), days_ago.copy(), starts), shape=(len(rows), span)
    )
    purchases.sort_indices()  # sums then come out the same whatever order SQL listed them in

    # A period over a year away is judged by the same dates in the coming year.
    middles = middles % YEAR_DAYS
    before = np.arange(span)[:, None] + middles
    years_back = np.round(before / YEAR_DAYS)
    off = np.abs(before - years_back * YEAR_DAYS)
    tenure = numbers(rows, "tenure_days")[:, None]
    years_known = ((tenure + middles + PERIOD_DAYS) / YEAR_DAYS).astype(np.int64)
    columns = []
    for reach, decay in _ANNIVERSARIES:
        nearness = np.maximum(0, 1 - off / reach) * (years_back > 0)
        kernel = (nearness * decay ** np.maximum(years_back - 1, 0)).astype(np.float32)
        weight_of = np.r_[np.nan, np.cumsum(decay ** np.arange(years_known.max(initial=0)))]
        columns.append((purchases @ kernel) / weight_of.astype(np.float32)[years_known])
    return columns


def period_features(base: MbgNbd, rows: pa.Table, periods: int) -> Array:
    """Shaped (customer, period, column), with the columns of PERIOD_COLUMNS."""
    middles = PERIOD_DAYS * (np.arange(periods) + 0.5)
    silence = (numbers(rows, "recency_days")[:, None] + middles).astype(np.float32)
    usual_gap = numbers(rows, "mean_gap_days")[:, None].astype(np.float32)
    columns = [
        base_margin(base, rows, periods),
        np.broadcast_to(np.log1p(np.arange(1, periods + 1, dtype=np.float32)), silence.shape),
        np.log1p(silence),
        np.log1p(silence / usual_gap),
        *map(np.log1p, _anniversaries(rows, middles)),
    ]
    return np.stack(columns, axis=-1)


def event_period(rows: pa.Table) -> Array:
    """Counted from 0; infinite where none has been seen."""
    wait = numbers(rows, "days_to_event")
    return np.where(np.isnan(wait), np.inf, np.ceil(wait / PERIOD_DAYS) - 1)


def periods_observed(rows: pa.Table) -> Array:
    """Only whole periods count: half of one would look like a quiet one."""
    return numbers(rows, "observed_days") // PERIOD_DAYS


def at_risk(rows: pa.Table, reach: Array | int) -> tuple[Array, Array, Array]:
    """(snapshot, period, happened) for each period that has passed with no event before it."""
    first = event_period(rows)
    count = np.minimum(np.minimum(first + 1, periods_observed(rows)), reach)
    snapshot, period = np.nonzero(np.arange(np.max(reach, initial=0)) < count[:, None])
    return snapshot, period, (period == first[snapshot]).astype(np.float64)


def periods_ago(rows: pa.Table, snapshot: Array, period: Array) -> Array:
    return np.asarray(numbers(rows, "cutoff_index").astype(np.int64)[snapshot] - period - 1)


def outcomes(data: Training, rows: pa.Table, periods: int) -> tuple[Array, Array]:
    """Each snapshot's purchases and net spend, by period."""
    assert data.period_outcomes is not None
    ids, copies = np.unique(rows["snapshot_id"].to_numpy(), return_inverse=True)
    seen = data.period_outcomes["snapshot_id"].to_numpy()
    at = np.minimum(np.searchsorted(ids, seen), len(ids) - 1)
    period = data.period_outcomes["period"].to_numpy() - 1
    ours = (ids[at] == seen) & (period < periods)
    grids = np.zeros((2, len(ids), periods))
    for grid, name in zip(grids, ("purchases", "spend"), strict=True):
        grid[at[ours], period[ours]] = numbers(data.period_outcomes, name)[ours]
    return grids[0][copies], grids[1][copies]
