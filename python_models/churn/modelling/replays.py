"""Fits the scoring model as if on past cutoffs, and sets its forecasts beside what followed."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
from joblib import Parallel, delayed

from churn.modelling.data import TooLittleDataError, Training, flags, numbers, untreated
from churn.modelling.scorer import Scorer, Storable
from churn.modelling.training import CANDIDATES, chosen, without_fold

MOST_CUTOFFS, WITHIN_PERIODS, SHORTEST_PERIODS = 4, 12, 6


def _places(data: Training) -> np.ndarray:
    """Each row's cutoff. A labelled table has folds instead."""
    return numbers(data.rows, "fold" if data.settings.label else "cutoff_index")


def cutoffs_of(data: Training) -> list[int]:
    """A few whose outcomes are known, spread over the latest year of such."""
    is_known = flags(data.rows, "is_active") & ~np.isnan(numbers(data.rows, "is_churned"))
    known = np.unique(_places(data)[is_known]).astype(np.int64)
    if data.settings.label or not len(known):
        return list(known.tolist())
    oldest = min(known[0] + WITHIN_PERIODS - 1, _places(data).max() - SHORTEST_PERIODS)
    known = known[known <= max(oldest, known[0])]
    return sorted({int(known[round(at)]) for at in np.linspace(0, len(known) - 1, MOST_CUTOFFS)})


def _replayed(data: Training, name: str, cutoff: int) -> pd.DataFrame | None:
    rows: pa.Table = data.active.where(_places(data.active) == cutoff).rows
    rows = untreated(rows.filter(rows["is_churned"].is_valid()))
    past = without_fold(data, cutoff) if data.settings.label else data.known_at(cutoff)
    try:
        model = CANDIDATES[data.settings.kind][name].fit(past)
    except TooLittleDataError:
        return None
    assert isinstance(model, Storable)
    figures, _ = Scorer.of_the_active(model, past).score(rows, data.settings)
    known = ["customer_id", "cutoff_date", "is_churned"]
    return pd.DataFrame(
        {
            **rows.select(known).to_pydict(),
            "cutoff": cutoff,
            "revenue": numbers(rows, "revenue_in_window"),
            "probability": figures["churn_probability"],
            "expected_revenue": figures.get("expected_revenue_window", np.nan),
        }
    )


def replayed(data: Training, cutoffs: Iterable[int]) -> list[pd.DataFrame]:
    """For each cutoff at which a model could be fitted, a row per customer who was active then."""
    name, seen = chosen(data), set(_places(data.active))
    side_by_side = Parallel(n_jobs=2, prefer="threads")
    found = side_by_side(delayed(_replayed)(data, name, at) for at in cutoffs if at in seen)
    return [frame for frame in found if frame is not None]
