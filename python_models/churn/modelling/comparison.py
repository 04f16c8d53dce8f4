"""Says whether one set of replayed forecasts is better than another, on the same customers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from churn.modelling.stored import Array

Verdict = Literal["better", "worse", "unclear"]
RESAMPLES = 400
# The least change that counts. Refitting with any column added moves a model by less than this.
LEAST = {"auc": 0.001, "brier": 0.0005, "churn_rate_error": 0.005, "revenue_error": 0.02}
_OF_CUSTOMERS = ("auc", "brier")
_SAME_ROW = ["customer_id", "cutoff_date", "cutoff", "is_churned"]


@dataclass(frozen=True)
class Difference:
    measure: str
    published: float
    edited: float
    difference: float
    low: float  # of its 95% interval
    high: float

    @property
    def gain(self) -> float:
        return self.difference if self.measure == "auc" else -self.difference

    @property
    def verdict(self) -> Verdict:
        if self.low <= 0 <= self.high or abs(self.difference) < LEAST[self.measure]:
            return "unclear"
        return "better" if self.gain > 0 else "worse"


def paired(published: Sequence[pd.DataFrame], edited: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The rows that both have, at the cutoffs where some churned and some stayed."""
    if not (published and edited):
        return pd.DataFrame(columns=_SAME_ROW)
    theirs = pd.concat(edited).drop(columns="revenue").drop_duplicates(_SAME_ROW)
    pairs = pd.concat(published).merge(theirs, on=_SAME_ROW, suffixes=("_published", "_edited"))
    return pairs[pairs.groupby("cutoff").is_churned.transform("nunique") == 2]


def _auc(probability: Array, churned: Array, weight: Array) -> float:
    """`probability` is a rank: 0 for the lowest, and the same for equals."""
    leavers, stayers = (np.bincount(probability, weight * each) for each in (churned, 1 - churned))
    pairs = max(leavers.sum() * stayers.sum(), 1e-9)
    return float(leavers @ (np.cumsum(stayers) - stayers / 2) / pairs)


def _measures(rows: pd.DataFrame, side: str, weights: Array) -> Array:
    """Shaped (resample, measure), for one cutoff."""
    churned, chance = rows.is_churned.to_numpy(float), rows[f"probability_{side}"].to_numpy()
    rank, total = np.unique(chance, return_inverse=True)[1], weights.sum(axis=1)
    revenue = weights @ rows.revenue.to_numpy()
    expected = weights @ rows[f"expected_revenue_{side}"].to_numpy()
    return np.column_stack(
        [
            [_auc(rank, churned, weight) for weight in weights],
            weights @ (chance - churned) ** 2 / total,
            abs(weights @ (chance - churned)) / total,
            abs(expected / np.where(revenue > 0, revenue, np.nan) - 1),
        ]
    )


def differences(pairs: pd.DataFrame, seed: int) -> list[Difference]:
    """Means over the cutoffs. A customer is resampled whole, with all of theirs."""
    if pairs.empty:
        return []
    customer = np.unique(pairs.customer_id, return_inverse=True)[1]
    size = (1 + RESAMPLES, customer.max() + 1)
    weights = np.random.default_rng(seed).standard_exponential(size, np.float32)
    weights[0] = 1
    cutoffs = pairs.groupby("cutoff").indices.values()
    old, new = (
        np.mean([_measures(pairs.iloc[at], side, weights[:, customer[at]]) for at in cutoffs], 0)
        for side in ("published", "edited")
    )
    found = []
    for name, before, after in zip(LEAST, old.T, new.T, strict=True):
        if not np.isnan((change := after - before)[0]):
            low, high = np.nanquantile(change[1:], [0.025, 0.975])
            found.append(Difference(name, *map(float, (before[0], after[0], change[0], low, high))))
    return found


def verdict_of(found: Sequence[Difference]) -> Verdict:
    """A few cutoffs are too few to judge totals by, so those can only cast doubt."""
    deciding = [each for each in found if each.measure in _OF_CUSTOMERS]
    verdicts = {each.verdict for each in found} - {"unclear"}
    is_agreed = len(verdicts) == 1 and len({each.gain > 0 for each in deciding}) == 1
    is_decided = any(each.verdict != "unclear" for each in deciding)
    return verdicts.pop() if is_agreed and is_decided else "unclear"


def reason_for(found: Sequence[Difference]) -> str:
    if not found:
        return "There is too little history: it takes a past cutoff with a whole window after it."
    if not any(each.difference for each in found):
        return "The forecasts are the same. Any change in profit comes from the plan's assumptions."
    if all(each.verdict == "unclear" for each in found):
        return "Any change is too small to tell from chance."
    if verdict_of(found) == "unclear":
        return "The measures disagree, or only a total has moved."
    return "The change is more than chance, and no measure speaks against it."
