"""Checks the NumPy logistic model and the SQL metrics against independent answers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn import metrics
from sklearn.compose import ColumnTransformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from churn.modelling import logistic
from churn.modelling.auditable import LogisticModel, design_matrix, row_weights, tuning_rows
from churn.modelling.data import Training, class_weight
from churn.modelling.encoding import MAX_LEVELS, varying
from churn.modelling.scorer import Scorer
from churn.modelling.stored import Array
from churn.modelling.wording import Feature

GRADIENT_TOLERANCE, MODEL_TOLERANCE, METRIC_TOLERANCE = 1e-6, 1e-4, 1e-9
SCHEMA = pa.schema(
    {
        "position": pa.int32(),
        "check_name": pa.string(),
        "compared_with": pa.string(),
        "difference": pa.float64(),
        "tolerance": pa.float64(),
        "has_passed": pa.bool_(),
    }
)
Check = tuple[str, str, float, float]


def _gap(ours: Any, theirs: Any) -> float:
    if np.shape(ours) != np.shape(theirs):
        return np.inf
    return float(np.max(np.abs(np.subtract(ours, theirs))))


def _gradient_checks(
    design: Array, outcome: Array, weight: Array, penalty: float, seed: int
) -> Iterator[Check]:
    problem, nudge = (design, outcome, weight, penalty), 1e-5
    points = np.random.default_rng(seed).normal(0, 0.3, (3, design.shape[1]))
    for number, point in enumerate(points, 1):
        rises = [
            logistic.loss(point + step, *problem) - logistic.loss(point - step, *problem)
            for step in nudge * np.eye(len(point))
        ]
        numeric = np.array(rises) / (2 * nudge)
        error = np.linalg.norm(logistic.gradient(point, *problem) - numeric) / np.linalg.norm(
            numeric
        )
        yield (
            f"Gradient at random point {number}",
            "central differences",
            float(error),
            GRADIENT_TOLERANCE,
        )


def _frame(rows: pa.Table, features: Sequence[Feature]) -> pd.DataFrame:
    frame = rows.select([feature.feature for feature in features]).to_pandas()
    types = {f.feature: object if f.is_category else np.float64 for f in features}
    return frame.astype(types).mask(frame.isna(), np.nan)


def _their_preprocessing(rows: pa.Table, features: Sequence[Feature]) -> Any:
    frame, steps = _frame(rows, features), []
    for feature in varying(rows, features):
        name = feature.feature
        if feature.is_category:
            counts = (
                frame[name].value_counts().sort_index().sort_values(ascending=False, kind="stable")
            )
            # Leaving the first level out of the list drops it, and treats unseen levels alike.
            if levels := sorted(counts.index[:MAX_LEVELS])[1:]:
                encoder = OneHotEncoder(
                    categories=[levels], handle_unknown="ignore", sparse_output=False
                )
                steps.append((name, encoder, [name]))
        else:
            steps.append(
                (name, make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), [name])
            )
        steps.append((f"{name} missing", MissingIndicator(error_on_new=False), [name]))
    return ColumnTransformer(steps).fit(frame)


def _their_model(
    design: Array, outcome: Array, favour: float, penalty: float
) -> LogisticRegression:
    model = LogisticRegression(
        C=1 / (len(outcome) * penalty), solver="newton-cholesky", tol=1e-12, max_iter=500
    )
    model.fit(design, outcome, row_weights(outcome, favour))
    model.intercept_ -= np.log(favour)
    return model


def _model_checks(past: Training, model: LogisticModel, unseen: pa.Table) -> Iterator[Check]:
    (rows, outcome), features = past.labelled, past.features
    favour, design = class_weight(outcome, past.settings), design_matrix(model.terms, rows)
    yield from _gradient_checks(
        design, outcome, row_weights(outcome, favour), model.penalty, past.settings.seed
    )

    against = "scikit-learn's pipeline"
    prepare = _their_preprocessing(rows, features).transform
    theirs = _their_model(prepare(_frame(rows, features)), outcome, favour, model.penalty)
    chances = theirs.predict_proba(prepare(_frame(unseen, features)))[:, 1]
    for name, gap in (
        ("Design matrix", _gap(design[:, 1:], prepare(_frame(rows, features)))),
        ("Coefficients", _gap(model.coefficients, np.r_[theirs.intercept_, theirs.coef_[0]])),
        ("Probabilities on the test rows", _gap(model.predict(unseen), chances)),
    ):
        yield name, against, gap, MODEL_TOLERANCE

    rows, outcome, folds = tuning_rows(past)
    losses = []
    for held in (folds == fold for fold in np.unique(folds)):
        prepare = _their_preprocessing(rows.filter(~held), features).transform
        seen, new = (prepare(_frame(rows.filter(part), features)) for part in (~held, held))
        fits = (
            _their_model(seen, outcome[~held], favour, penalty) for penalty in logistic.PENALTIES
        )
        losses.append(
            [metrics.log_loss(outcome[held], fit.predict_proba(new), labels=[0, 1]) for fit in fits]
        )
    gaps = np.abs(model.fold_losses.mean(axis=0) - np.mean(losses, axis=0))
    for penalty, gap in zip(logistic.PENALTIES, gaps, strict=True):
        yield f"Cross-validated loss at λ = {penalty:g}", against, gap, MODEL_TOLERANCE


def _metric_checks(predictions: pa.Table, leaderboard: pa.Table) -> Iterator[Check]:
    tested = predictions.to_pandas().groupby("model_name")
    published = leaderboard.to_pandas().set_index("model_name")
    for name, column, metric in (
        ("ROC-AUC", "roc_auc", metrics.roc_auc_score),
        ("Average precision", "pr_auc", metrics.average_precision_score),
        ("Brier score", "brier", metrics.brier_score_loss),
        ("Log loss", "log_loss", metrics.log_loss),
    ):
        gaps = [
            abs(published.loc[model, column] - metric(its.is_churned, its.probability))
            for model, its in tested
        ]
        yield (
            f"{name} of every model, in SQL",
            "scikit-learn's metric",
            float(np.max(gaps)),
            METRIC_TOLERANCE,
        )


def audit(
    data: Training, backtested: Scorer | None, predictions: pa.Table, leaderboard: pa.Table
) -> pa.Table:
    checks: list[Check] = [("A logistic model was fitted", "needs more history", np.inf, 0)]
    if backtested and isinstance(backtested.model, LogisticModel):
        checks = [
            *_model_checks(data.before_the_test().plain, backtested.model, data.test_rows),
            *_metric_checks(predictions, leaderboard),
        ]
    rows = [(at, *check, bool(check[2] < check[3])) for at, check in enumerate(checks, 1)]
    return pa.Table.from_pylist([dict(zip(SCHEMA.names, row, strict=True)) for row in rows], SCHEMA)
