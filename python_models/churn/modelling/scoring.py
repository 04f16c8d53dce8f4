"""Scores snapshots batch by batch, so memory does not grow with the width of the features."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from churn.modelling.buying import BuyingModel
from churn.modelling.data import Training, flags, numbers, without_blanks
from churn.modelling.reasons import top_reasons
from churn.modelling.scorer import Scorer
from churn.modelling.stored import Array
from churn.modelling.survival import CoxModel
from churn.modelling.wording import Feature
from churn.settings import Settings
from churn.warehouse import Relation, Warehouse

_FIGURES = (
    "churn_probability",
    "shared_error",
    "purchase_probability_30d",
    "return_probability",
    "one_year_survival",
    "days_to_next_order",
    "expected_purchases_window",
    "expected_purchases_year",
    "expected_revenue_window",
    "expected_revenue_year",
    "revenue_if_retained",
    "remaining_revenue",
    "risk_if_silent_30d",
)
_REVENUE_SPREAD = (
    *("expected_revenue_window_low", "expected_revenue_window_high"),
    *("revenue_variance", "revenue_error"),
)
SCORES_SCHEMA = pa.schema(
    {
        "snapshot_id": pa.int64(),
        **dict.fromkeys(_FIGURES, pa.float64()),
        **dict.fromkeys(_REVENUE_SPREAD, pa.float64()),
        **dict.fromkeys(("purchase_probabilities", "revenue_by_period"), pa.list_(pa.float64())),
        "reasons_raise_risk": pa.bool_(),
        **dict.fromkeys(("reason_1", "reason_2", "reason_3"), pa.string()),
    }
)
BACKTEST_SCHEMA = pa.schema(
    {
        "snapshot_id": pa.int64(),
        **dict.fromkeys((*_FIGURES, "mbg_nbd_purchases", "mbg_nbd_revenue"), pa.float64()),
    }
)


def _column(values: Array) -> pa.Array:
    # The last digits depend on a row's place in its batch, so only ten are kept.
    fraction, exponent = np.frexp(values.astype(np.float64, copy=False))
    values = np.ldexp(np.rint(fraction * 2**34), exponent - 34)
    if values.ndim == 2:
        starts = np.arange(0, values.size + 1, values.shape[1], dtype=np.int32)
        is_unknown = pa.array(np.isnan(values[:, 0]))
        return pa.ListArray.from_arrays(starts, values.ravel(), mask=is_unknown)
    return pa.array(values, from_pandas=True)


def _table(rows: pa.Table, columns: Mapping[str, Any], schema: pa.Schema) -> pa.Table:
    given = {"snapshot_id": rows["snapshot_id"]} | {
        name: _column(values) if isinstance(values, np.ndarray) else values
        for name, values in columns.items()
        if name in schema.names
    }
    arrays = [given.get(f.name, pa.nulls(len(rows), f.type)) for f in schema]
    return pa.table(arrays, schema=schema)


def _lapsed(
    scorer: Scorer, rows: pa.Table, features: Sequence[Feature], schema: pa.Schema
) -> Iterator[pa.Table]:
    if len(rows) and scorer.lapsed:
        figures, explained = scorer.score_lapsed(rows)
        figures.pop("revenue_by_period", None)  # the forecast by month is of the active alone
        away = 1 - figures["return_probability"]
        reasons = {}
        if explained and "reason_1" in schema.names:
            reasons = top_reasons(explained, away, rows, features, scorer.lapsed_norms)
        yield _table(rows, {**figures, **reasons}, schema)


def score(
    db: Warehouse,
    snapshots: Relation,
    scorers: Mapping[int | None, Scorer],
    cox: CoxModel | None,
    features: Sequence[Feature],
    settings: Settings,
) -> Relation:
    """Current snapshots, and labelled rows by the model that was fitted without their fold."""

    def score_batch(batch: pa.RecordBatch) -> list[pa.Table]:
        rows = without_blanks(pa.Table.from_batches([batch]))
        folds, is_active = numbers(rows, "fold"), flags(rows, "is_active")
        # Given this filter, DuckDB expects few rows, and joins the features the slow way round.
        is_wanted = flags(rows, "is_current") | ~np.isnan(folds)
        scored = list(
            _lapsed(scorers[None], rows.filter(is_wanted & ~is_active), features, SCORES_SCHEMA)
        )
        for fold, scorer in scorers.items():
            its_rows = rows.filter(
                is_wanted & is_active & (np.isnan(folds) if fold is None else folds == fold)
            )
            if len(its_rows):
                figures, explained = scorer.score(its_rows, settings)
                if cox and settings.kind == "orders":
                    figures["one_year_survival"] = cox.survival(its_rows, 365)
                reasons = top_reasons(
                    explained, figures["churn_probability"], its_rows, features, scorers[None].norms
                )
                scored.append(_table(its_rows, {**figures, **reasons}, SCORES_SCHEMA))
        return scored

    return db.in_batches(snapshots, score_batch, SCORES_SCHEMA)


def score_backtest(data: Training, scorer: Scorer | None) -> pa.Table:
    """The same figures as they would have been given on the day of the backtest."""
    if not scorer:
        return BACKTEST_SCHEMA.empty_table()
    is_active = flags(data.unseen, "is_active")
    rows = data.unseen.filter(is_active)
    figures, _ = scorer.score(rows, data.settings)
    if isinstance(scorer.model, BuyingModel) and scorer.value:
        purchases = scorer.model.base.expected_purchases(rows, data.settings.window_days)
        figures["mbg_nbd_purchases"] = purchases
        if scorer.value.typical_order:
            figures["mbg_nbd_revenue"] = purchases * scorer.value.typical_order.order_value(rows)
    lapsed = _lapsed(scorer, data.unseen.filter(~is_active), data.features, BACKTEST_SCHEMA)
    return pa.concat_tables([_table(rows, figures, BACKTEST_SCHEMA), *lapsed])
