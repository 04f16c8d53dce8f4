"""Finds the columns of a labelled table that give the answer away, and rows that are copies.

A leak is judged by the data alone, and out of sample: each row by a rule learned from the others.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
FOLDS = 4
ALONE_AUC, TOGETHER_AUC = 0.95, 0.985
_CHANCE = np.log(1e-5)  # a pure group counts once luck would give it less often than this


def _auc(outcome: Array, score: Array) -> float:
    _, which, counts = np.unique(score, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(counts) - (counts - 1) / 2)[which]
    churners = outcome.sum()
    return float(
        (ranks[outcome].sum() - churners * (churners + 1) / 2) / churners / (~outcome).sum()
    )


def _given_away(outcome: Array, score: Array, purity: float, odds: float) -> float:
    """The largest share of those with the outcome that a top slice holds with hardly any others."""
    _, which = np.unique(-score, return_inverse=True)
    hits, sizes = (np.cumsum(np.bincount(which, weights)) for weights in (outcome, None))
    misses, rate = sizes - hits, outcome.mean()
    is_pure = (hits >= purity * sizes) & (hits / rate >= odds * misses / (1 - rate))
    luck = hits * np.log(rate * sizes / np.maximum(hits, 1))
    luck += misses * np.log((1 - rate) * sizes / np.maximum(misses, 1))
    return float(hits[is_pure & (luck < _CHANCE)].max(initial=0) / outcome.sum())


@dataclass(frozen=True)
class Sample:
    outcome: Array
    fold: Array
    columns: Mapping[str, Array]  # numbers, or the codes of categories; NaN is a gap
    categories: frozenset[str]

    def _out_of_fold(self, fit: Callable[[Array], Array]) -> Array:
        score = np.zeros(len(self.outcome))
        for fold in np.unique(self.fold):
            score[self.fold == fold] = fit(self.fold != fold)
        return score

    def _bins(self, name: str) -> Array:
        values = self.columns[name]
        is_gap = np.isnan(values)
        if name in self.categories or is_gap.all():
            return np.where(is_gap, 0, values + 1).astype(np.int64)
        # Bins of like size. A value that many share is a bin by itself.
        edges = np.unique(np.nanquantile(values, np.linspace(0, 1, min(40, len(values) // 10) + 1)))
        sides = sum(np.searchsorted(edges, values, side) for side in ("left", "right"))  # type: ignore[call-overload]
        return np.where(is_gap, 0, 1 + sides)

    def leaks_alone(self, name: str) -> bool:
        bins, outcome = self._bins(name), self.outcome

        def rates(seen: Array) -> Array:
            hits, sizes = (
                np.bincount(bins[seen], w, bins.max() + 1) for w in (outcome[seen], None)
            )
            return np.asarray(((hits + outcome.mean()) / (sizes + 1))[bins[~seen]])

        score = self._out_of_fold(rates)
        spread = np.sqrt((1 / outcome.sum() + 1 / (~outcome).sum()) / 12)  # of noise's AUC
        return (
            _auc(outcome, score) >= max(ALONE_AUC, 0.5 + 4 * spread)
            or _given_away(outcome, score, 0.99, 100) >= 0.05
            or _given_away(outcome, score, 0.9, 40) >= 0.4
            or _given_away(~outcome, -score, 0.99, 100) >= 0.5
        )

    def _boosted(self, names: Sequence[str]) -> tuple[Array, list[str]]:
        """Scores from small trees, and the columns in the order of their worth to them."""
        import xgboost

        matrix = np.column_stack([self.columns[name] for name in names])
        kinds = ["c" if name in self.categories else "q" for name in names]
        rows = xgboost.DMatrix(matrix, self.outcome, feature_types=kinds, enable_categorical=True)
        gains = np.zeros(len(names))

        def fit(seen: Array) -> Array:
            size = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.4, "max_bin": 64}
            trees = xgboost.train(size, rows.slice(np.flatnonzero(seen)), 25)
            for column, gain in trees.get_score(importance_type="total_gain").items():
                gains[int(column[1:])] += np.sum(gain)
            return trees.predict(rows.slice(np.flatnonzero(~seen)))

        score = self._out_of_fold(fit)
        return score, [names[at] for at in np.argsort(-gains)]

    def leak_together(self, names: Sequence[str]) -> list[str]:
        """The few columns that tell the answer between them, if any do."""

        def is_too_good(score: Array) -> bool:
            outcome = self.outcome
            return (
                _auc(outcome, score) >= TOGETHER_AUC
                or _given_away(outcome, score, 0.99, 100) >= 0.4
            )

        if len(names) < 2 or min(self.outcome.sum(), (~self.outcome).sum()) < 20:
            return []
        score, leading = self._boosted(names)
        if not is_too_good(score):
            return []
        for count in (2, 3, 4):
            if is_too_good(self._boosted(leading[:count])[0]):
                return leading[:count]
        # Many columns that each help a little can be this good honestly, short of perfection.
        return leading[:6] if _auc(self.outcome, score) >= 0.999 else []


def are_copies(rows: Array, churners: Array) -> bool:
    """Whether groups of rows with the same features, given by size, are more than coincidence.

    Customers who are merely alike differ in their outcome. Copies never do.
    """
    with_churners = (rows > 1) & (churners > 0)
    always_agree = with_churners.sum() >= 10 and (churners == rows)[with_churners].mean() >= 0.9
    is_wholesale = len(rows) >= 20 and np.gcd.reduce(np.r_[rows, churners]) > 1
    return bool(is_wholesale or (always_agree and len(rows) >= 0.1 * rows.sum()))
