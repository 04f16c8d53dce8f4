"""The small decision tree as plain rules, and what deeper trees would gain or lose."""

import math
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.metrics import roc_auc_score

from churn.modelling.challengers import DecisionTree
from churn.modelling.data import TooLittleDataError, Training, numbers
from churn.modelling.stored import Array
from churn.modelling.wording import Feature

DEEPEST = 12
NODES_SCHEMA = pa.schema(
    {
        "node_id": pa.int32(),
        "parent_id": pa.int32(),
        "depth": pa.int32(),
        "is_leaf": pa.bool_(),
        "condition": pa.string(),
        "rule": pa.string(),
        "training_rows": pa.int64(),
        "training_churn_rate": pa.float64(),
        "test_customers": pa.int64(),
        "test_churn_rate": pa.float64(),
    }
)
DEPTHS_SCHEMA = pa.schema(
    {"depth": pa.int32(), "training_auc": pa.float64(), "test_auc": pa.float64()}
)


def _conditions(
    feature: Feature, level: str | None, threshold: float, values: Array, gaps_go_left: bool
) -> list[str]:
    """The words for the left and the right branch."""
    if level is not None:
        return [f"{feature.label} is not {level}", f"{feature.label} is {level}"]
    if math.isinf(threshold):
        return [f"{feature.label} is on record", f"{feature.label} is not on record"]
    if feature.unit == "flag":
        sides = [f"{feature.label}: no", f"{feature.label}: yes"]
    else:
        is_whole = np.all(np.nan_to_num(values) % 1 == 0)
        limit = feature.quantity(math.floor(threshold) if is_whole else threshold)
        sides = [f"{feature.label}: at most {limit}", f"{feature.label}: over {limit}"]
    if np.isnan(values).any():
        sides[0 if gaps_go_left else 1] += " (or none on record)"
    return sides


def tree_nodes(data: Training) -> pa.Table:
    try:
        past = data.before_the_test()
        model = DecisionTree.fit(past)
    except TooLittleDataError:
        return NODES_SCHEMA.empty_table()
    tree, test = model.estimator.tree_, data.test_rows
    named = {feature.feature: feature for feature in data.features}
    trained_on = model.encoder.matrix(past.labelled[0])
    reached = model.estimator.decision_path(trained_on).T.tocsr()
    passes = model.estimator.decision_path(model.encoder.matrix(test)).T
    customers, churners = passes @ np.ones(len(test)), passes @ numbers(test, "is_churned")
    records: list[dict[str, Any]] = []

    def visit(node: int, parent: int | None, path: dict[tuple[int, int], str], depth: int) -> None:
        children = (tree.children_left[node], tree.children_right[node])
        values = (
            *(node, parent, depth, bool(children[0] < 0)),
            *(["Everyone", *path.values()][-1], "; ".join(path.values()) or "Everyone"),
            *(tree.n_node_samples[node], model.unweighted(tree.value[node, 0, 1]).item()),
            *(int(customers[node]), churners[node] / customers[node] if customers[node] else None),
        )
        records.append(dict(zip(NODES_SCHEMA.names, values, strict=True)))
        if children[0] >= 0:
            column = tree.feature[node]
            name, level = model.encoder.columns[column]
            sides = _conditions(
                named[name],
                level,
                tree.threshold[node],
                trained_on[reached[[node]].indices, column],
                tree.missing_go_to_left[node],
            )
            for side, (child, condition) in enumerate(zip(children, sides, strict=True)):
                # A tighter limit on the same side makes the earlier one idle.
                key = (column, side if np.isfinite(tree.threshold[node]) else -1)
                others = {its: words for its, words in path.items() if its != key}
                visit(child, node, others | {key: condition}, depth + 1)

    visit(0, None, {}, 0)
    return pa.Table.from_pylist(records, NODES_SCHEMA)


def depth_curve(data: Training) -> pa.Table:
    """A tree grows greedily, so the top of one deep tree is the tree of each lesser depth."""
    try:
        past = data.before_the_test()
        model = DecisionTree.fit(past, max_depth=DEEPEST)
    except TooLittleDataError:
        return DEPTHS_SCHEMA.empty_table()
    shares, depths = model.estimator.tree_.value[:, 0, 1], range(1, DEEPEST + 1)

    def scores(rows: pa.Table) -> list[float | None]:
        outcome = numbers(rows, "is_churned")
        if len(np.unique(outcome)) < 2:
            return [None] * DEEPEST
        paths = model.estimator.decision_path(model.encoder.matrix(rows))
        starts, leaves = paths.indptr[:-1], paths.indptr[1:] - 1
        return [
            roc_auc_score(outcome, shares[paths.indices[np.minimum(starts + depth, leaves)]])
            for depth in depths
        ]

    return pa.table(
        [depths, scores(past.labelled[0]), scores(data.test_rows)], schema=DEPTHS_SCHEMA
    )
