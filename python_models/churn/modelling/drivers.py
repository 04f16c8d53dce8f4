"""What the scoring model leans on, measured on backtest rows that it never saw."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from churn.modelling.data import Training, numbers, thinned
from churn.modelling.encoding import common_levels, level_codes, varying
from churn.modelling.scorer import Scorer
from churn.modelling.stored import Array
from churn.modelling.wording import Feature
from churn.warehouse import Relation, collect

IMPORTANCE_ROWS, DEPENDENCE_ROWS, LEADING, GRID_POINTS = 3000, 500, 6, 10
_OF_PURCHASE_DAYS = ("rfm_features", "rhythm_features")
IMPORTANCE_SCHEMA = pa.schema(
    {
        "feature": pa.string(),
        "label": pa.string(),
        "brier_increase": pa.float64(),
        "standard_error": pa.float64(),
    }
)
DEPENDENCE_SCHEMA = pa.schema(
    {
        "feature": pa.string(),
        "label": pa.string(),
        "importance_rank": pa.int32(),
        "value": pa.float64(),
        "level": pa.string(),
        "churn_probability": pa.float64(),
    }
)


def _topic(data: Training, leader: str) -> list[str]:
    """Features that say the same thing move together; one alone would describe nobody real."""
    return [f.feature for f in data.features if leader in (f.feature, f.counts_toward)]


def _kin(data: Training, leader: Feature) -> list[str]:
    """Purchases, silence and tenure bound each other, so all their figures move as one."""
    if leader.model_name not in _OF_PURCHASE_DAYS:
        return _topic(data, leader.feature)
    figures = [f.feature for f in data.features if f.model_name in _OF_PURCHASE_DAYS]
    return [*figures, "earlier_purchase_days"]


def _borrowing(rows: pa.Table, names: list[str], lenders: pa.Table) -> pa.Table:
    for name in names:
        rows = rows.set_column(rows.schema.get_field_index(name), name, lenders[name])
    return rows


def permutation_importance(data: Training, scorer: Scorer | None) -> pa.Table:
    rows = thinned(data.test_rows, IMPORTANCE_ROWS)
    if not scorer or len(rows) < 2:
        return IMPORTANCE_SCHEMA.empty_table()
    outcome = numbers(rows, "is_churned")
    errors = (scorer.model.predict(rows) - outcome) ** 2
    others = rows.take(np.random.default_rng(data.settings.seed).permutation(len(rows)))
    on_trial = [f for f in data.features if f.is_on_trial and f.feature in scorer.encoded_features]
    records = []
    for feature in varying(rows, [*data.plain.features, *on_trial]):
        shuffled = _borrowing(rows, _topic(data, feature.feature), others)
        harm = (scorer.model.predict(shuffled) - outcome) ** 2 - errors
        values = (
            feature.feature,
            feature.label,
            harm.mean(),
            harm.std(ddof=1) / np.sqrt(len(harm)),
        )
        records.append(dict(zip(IMPORTANCE_SCHEMA.names, values, strict=True)))
    return pa.Table.from_pylist(records, IMPORTANCE_SCHEMA)


def _grid(feature: Feature, rows: pa.Table) -> Iterator[tuple[dict[str, Any], Array]]:
    """Points to try, each with the rows that are at or nearest it."""
    if feature.is_category:
        levels = common_levels(rows[feature.feature])[:GRID_POINTS]
        codes = level_codes(rows[feature.feature], levels)
        for code, level in enumerate(levels):
            yield {"level": level}, np.flatnonzero(codes == code)
    elif feature.unit == "flag":
        for value in (0, 1):
            if len(near := np.flatnonzero(numbers(rows, feature.feature) == value)):
                yield {"level": feature.quantity(value)}, near
    elif not np.isnan(values := numbers(rows, feature.feature)).all():
        shares = np.linspace(0.02, 0.98, GRID_POINTS)
        for value in np.unique(np.nanquantile(values, shares, method="nearest")):
            distance = np.abs(values - value)
            yield {"value": value}, np.flatnonzero(distance <= np.nanquantile(distance, 0.05))


def partial_dependence(data: Training, scorer: Scorer | None, importance: Relation) -> pa.Table:
    if not scorer:
        return DEPENDENCE_SCHEMA.empty_table()
    everyone = data.test_rows
    rows, named = thinned(everyone, DEPENDENCE_ROWS), {f.feature: f for f in data.features}
    leading = collect(importance).sort_by(
        [("brier_increase", "descending"), ("feature", "ascending")]
    )
    records = []
    for rank, name in enumerate(leading["feature"].to_pylist()[:LEADING], 1):
        about = {"feature": name, "label": named[name].label, "importance_rank": rank}
        for point, near in _grid(named[name], everyone):
            moved = _borrowing(
                rows, _kin(data, named[name]), everyone.take(np.resize(near, len(rows)))
            )
            records.append(
                {**about, **point, "churn_probability": scorer.model.predict(moved).mean()}
            )
    return pa.Table.from_pylist(records, DEPENDENCE_SCHEMA)
