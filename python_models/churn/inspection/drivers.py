"""What the scoring model leans on, measured on backtest rows that it never saw."""

from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from churn.learning.data import Training, numbers, thinned
from churn.learning.encoding import common_levels, varying
from churn.learning.scorer import Scorer

IMPORTANCE_ROWS, DEPENDENCE_ROWS, LEADING = 3000, 500, 6
IMPORTANCE_SCHEMA = pa.schema(
    {"feature": pa.string(), "label": pa.string(), "brier_increase": pa.float64(), "standard_error": pa.float64()}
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


def _with(rows: pa.Table, name: str, column: Any) -> pa.Table:
    return rows.set_column(rows.schema.get_field_index(name), name, column)


def permutation_importance(data: Training, scorer: Scorer | None) -> pa.Table:
    rows = thinned(data.test_rows, IMPORTANCE_ROWS)
    if not scorer or len(rows) < 2:
        return IMPORTANCE_SCHEMA.empty_table()
    outcome = numbers(rows, "is_churned")
    errors = (scorer.model.predict(rows) - outcome) ** 2
    shuffle = np.random.default_rng(data.settings.seed).permutation(len(rows))
    records = []
    for feature in varying(rows, data.features):
        shuffled = _with(rows, feature.feature, rows[feature.feature].take(shuffle))
        harm = (scorer.model.predict(shuffled) - outcome) ** 2 - errors
        values = (feature.feature, feature.label, harm.mean(), harm.std(ddof=1) / np.sqrt(len(harm)))
        records.append(dict(zip(IMPORTANCE_SCHEMA.names, values, strict=True)))
    return pa.Table.from_pylist(records, IMPORTANCE_SCHEMA)


def partial_dependence(data: Training, scorer: Scorer | None, importance: DuckDBPyRelation) -> pa.Table:
    if not scorer:
        return DEPENDENCE_SCHEMA.empty_table()
    rows = thinned(data.test_rows, DEPENDENCE_ROWS)
    named = {feature.feature: feature for feature in data.features}
    leading = importance.order("brier_increase desc, feature").limit(LEADING)["feature"].fetchall()
    records = []
    for rank, (name,) in enumerate(leading, 1):
        feature, column = named[name], rows[name]
        grid: list[Any] = []
        if feature.is_category:
            grid = common_levels(column)[:10]
        elif len(present := column.drop_null()):
            shares = np.linspace(0.02, 0.98, 10)
            grid = np.unique(np.quantile(present.to_numpy(), shares, method="nearest")).tolist()
        if not grid:
            continue
        settings = pa.array(np.repeat(grid, len(rows)), column.type)
        copies = _with(pa.concat_tables([rows] * len(grid)).combine_chunks(), name, settings)
        means = scorer.model.predict(copies).reshape(len(grid), -1).mean(axis=1)
        kind = "level" if feature.is_category else "value"
        records += [
            {"feature": name, "label": feature.label, "importance_rank": rank, kind: value, "churn_probability": mean}
            for value, mean in zip(grid, means, strict=True)
        ]
    return pa.Table.from_pylist(records, DEPENDENCE_SCHEMA)
