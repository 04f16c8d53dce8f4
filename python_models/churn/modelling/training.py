"""Fits the scoring model on everything, and every candidate as of the backtest."""

from typing import Any

import numpy as np
import pyarrow as pa
from joblib import Parallel, delayed

from churn.errors import ChurnError
from churn.modelling.auditable import LogisticModel
from churn.modelling.buying import BuyingModel
from churn.modelling.challengers import (
    BoostedModel,
    BuyTillYouDie,
    DecisionTree,
    RandomForest,
    RecencyAlone,
)
from churn.modelling.data import TooLittleDataError, Training, flags, in_split, numbers
from churn.modelling.leaving import LeavingModel, RenewalDates
from churn.modelling.logistic import row_losses
from churn.modelling.model import Model
from churn.modelling.scorer import Scorer, Storable
from churn.warehouse import Relation, records

CLASSIFIERS: dict[str, type[Model]] = {
    "logistic_regression": LogisticModel,
    "decision_tree": DecisionTree,
    "random_forest": RandomForest,
    "xgboost": BoostedModel,
}
CANDIDATES: dict[str | None, dict[str, type[Model]]] = {
    "labelled": CLASSIFIERS,
    "orders": {
        "hazard_xgboost": BuyingModel,
        **CLASSIFIERS,
        "mbg_nbd": BuyTillYouDie,
        "recency": RecencyAlone,
    },
    "subscriptions": {"hazard_xgboost": LeavingModel, **CLASSIFIERS, "renewal_dates": RenewalDates},
}
BACKTEST_SCHEMA = pa.schema(
    {
        "model_name": pa.string(),
        "skipped_reason": pa.string(),
        "training_rows": pa.int64(),
        "stored": pa.string(),
        "snapshot_ids": pa.list_(pa.int64()),
        "probabilities": pa.list_(pa.float64()),
    }
)
SCORING_SCHEMA = pa.schema({"fold": pa.int32(), "model_name": pa.string(), "stored": pa.string()})


def chosen(data: Training) -> str:
    """One small backtest picks noisily, so a default gives way only to a clear validation win."""
    if not data.settings.label:
        return "hazard_xgboost"
    rows, past = in_split(data.rows, "validation"), data.before_the_test()
    try:
        fitted = [model.fit(past) for model in (LogisticModel, BoostedModel)] * (len(rows) > 1)
    except TooLittleDataError:
        fitted = []
    if not fitted:
        return "logistic_regression"
    chances = [np.clip(model.predict(rows), 1e-12, 1 - 1e-12) for model in fitted]
    plain, boosted = (row_losses(np.log(p / (1 - p)), numbers(rows, "is_churned")) for p in chances)
    gain = plain - boosted
    is_clear = gain.mean() > 2 * gain.std(ddof=1) / np.sqrt(len(gain))
    return "xgboost" if is_clear else "logistic_regression"


def _tried(candidate: type[Model], past: Training, unseen: pa.Table) -> dict[str, Any]:
    try:
        model = candidate.fit(past)
    except TooLittleDataError as reason:
        return {"skipped_reason": str(reason)}
    return {
        "training_rows": model.training_rows,
        "snapshot_ids": unseen["snapshot_id"].to_numpy(),
        "probabilities": model.predict(unseen),
        "stored": Scorer.around(model, past).model_dump_json()
        if isinstance(model, Storable)
        else None,
    }


def backtest(data: Training) -> pa.Table:
    """One row per candidate, fitted on what was known before the test, with its predictions."""
    candidates = CANDIDATES[data.settings.kind]
    unseen = data.unseen.filter(flags(data.unseen, "is_active"))
    try:
        past = data.before_the_test()
    except TooLittleDataError as reason:
        tried = [{"skipped_reason": str(reason)}] * len(candidates)
    else:
        side_by_side = Parallel(n_jobs=2, prefer="threads")
        tried = side_by_side(delayed(_tried)(each, past, unseen) for each in candidates.values())
    rows = [{"model_name": name, **row} for name, row in zip(candidates, tried, strict=True)]
    return pa.Table.from_pylist(rows, BACKTEST_SCHEMA)


def scoring_name(scoring_models: Relation) -> str:
    return str(records(scoring_models.select("model_name"))[0]["model_name"])


def backtested(models: Relation, name: str) -> Scorer | None:
    """A candidate as it was fitted for the backtest."""
    for model in records(models.select("model_name", "stored")):
        if model["stored"] and model["model_name"] == name:
            return Scorer.model_validate_json(model["stored"])
    return None


def without_fold(data: Training, fold: int) -> Training:
    folds = numbers(data.rows, "fold")
    if not data.settings.snapshot_date:
        return data.where(folds != fold)
    return data.where(folds == 0 if fold < 0 else folds < fold)


def refit(data: Training) -> pa.Table:
    """The model for unlabelled customers (fold null), and one for each fold of labelled ones."""
    name = chosen(data)
    fits: dict[int | None, Training] = {None: data if data.settings.label else data.known_at(0)}
    if data.settings.label:
        fits |= {
            fold: without_fold(data, fold)
            for fold in np.unique(data.rows["fold"].drop_null()).tolist()
        }
    results = []
    for fold, known in fits.items():
        try:
            model = CANDIDATES[data.settings.kind][name].fit(known)
        except TooLittleDataError as reason:
            if fold is None:
                raise ChurnError(
                    f"No model can be fitted: {reason}. Export more history."
                ) from None
            continue  # too few rows come before this fold of a dated table
        assert isinstance(model, Storable)
        results.append(
            {
                "fold": fold,
                "model_name": name,
                "stored": Scorer.around(model, known).model_dump_json(),
            }
        )
    return pa.Table.from_pylist(results, SCORING_SCHEMA)


def refitted(models: Relation, days_since: int = 0) -> dict[int | None, Scorer]:
    return {
        model["fold"]: Scorer.model_validate_json(model["stored"]).later(days_since)
        for model in records(models)
    }
