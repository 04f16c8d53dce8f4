"""Gives each customer one action or none, for the most profit within capacities and a budget.

A contact is worth stake × save rate − cost, where the stake is probability × value. Swapping two
customers' actions shows that the higher stake should get the higher save rate, so the best plan is
a run of ranks for each action. A small integer program finds the runs' lengths.
"""

import numpy as np
import pyarrow as pa
from scipy.optimize import Bounds, LinearConstraint, milp

from churn.modelling.stored import Array

SCHEMA = pa.schema({"action": pa.string(), "first_rank": pa.int64(), "last_rank": pa.int64()})


def run_ends(
    stakes: Array, sizes: Array, costs: Array, save_rates: Array, capacities: Array, budget: float
) -> Array:
    """Each action's last rank. Stakes and save rates are sorted from high to low.

    `sizes` says how many customers have each stake.
    """
    count, actions = int(sizes.sum()), len(costs)
    unit = max(float(stakes.mean()), 1e-9)
    stakes = stakes / unit
    starts, total = (np.r_[0, np.cumsum(values)] for values in (sizes, stakes * sizes))
    # The unknowns: each run's end, then the sum of the stakes up to it.
    lengths = np.eye(actions) - np.eye(actions, k=-1)
    objective = np.r_[costs / unit @ lengths, -(save_rates @ lengths)]
    limits = LinearConstraint(
        np.pad(np.vstack([lengths, costs @ lengths]), ((0, 0), (0, actions))),
        0,
        np.r_[capacities, budget],
    )
    # The sum of stakes is concave in the rank, so tangents bound it. More are added until they fit.
    touches = np.unique(np.geomspace(1, count, 60).astype(np.int64) - 1)
    while True:
        steps = np.searchsorted(starts, touches, "right") - 1
        slopes = np.kron(np.eye(actions), stakes[steps, None])
        sums = np.kron(np.eye(actions), np.ones((len(touches), 1)))
        heights = np.tile(total[steps] - stakes[steps] * starts[steps], actions)
        tangents = LinearConstraint(np.hstack([-slopes, sums]), -np.inf, heights)
        best = milp(
            objective,
            constraints=[limits, tangents],
            integrality=np.repeat([1, 0], actions),
            bounds=Bounds(0, np.repeat([count, np.inf], actions)),
            options={"mip_rel_gap": 1e-7},
        )
        ends = best.x[:actions].round().astype(np.int64)
        more = np.union1d(touches, np.clip(np.r_[ends - 1, ends], 0, count - 1))
        if len(more) == len(touches):
            return np.asarray(ends)
        touches = more


def allocate(steps: pa.Table, interventions: pa.Table, budget: float | None) -> pa.Table:
    if not len(steps):
        return SCHEMA.empty_table()
    steps = steps.sort_by([("stake", "descending")])
    stakes, sizes = (steps[name].to_numpy() for name in ("stake", "customers"))
    actions = interventions.sort_by(
        [("save_rate", "descending"), ("cost", "ascending"), ("action", "ascending")]
    )
    costs, save_rates = (actions[name].to_numpy() for name in ("cost", "save_rate"))
    capacities = actions["capacity"].fill_null(int(sizes.sum())).to_numpy()
    most = np.inf if budget is None else budget
    ends = run_ends(stakes, sizes, costs, save_rates, capacities, most)
    return pa.table([actions["action"], np.r_[0, ends[:-1]] + 1, ends], schema=SCHEMA)
