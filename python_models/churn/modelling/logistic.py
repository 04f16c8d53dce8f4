"""L2 logistic regression in NumPy alone, so that every step can be checked. See docs/audit.md."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PENALTIES = np.logspace(0, -5, 6)
FOLDS = 5
MAX_STEPS = 20_000


def sigmoid(margin: Floats) -> Floats:
    return np.asarray(0.5 * (1 + np.tanh(margin / 2)))


def row_losses(margin: Floats, outcome: Floats) -> Floats:
    return np.asarray(np.logaddexp(0, margin) - outcome * margin)


def _penalised(penalty: float, size: int) -> Floats:
    """The design's first column is the intercept, which is not penalised."""
    return penalty * (np.arange(size) > 0).astype(np.float64)


def loss(
    coefficients: Floats, design: Floats, outcome: Floats, weight: Floats, penalty: float
) -> float:
    misfit = np.mean(weight * row_losses(design @ coefficients, outcome))
    return float(misfit + _penalised(penalty, len(coefficients)) @ coefficients**2 / 2)


def gradient(
    coefficients: Floats, design: Floats, outcome: Floats, weight: Floats, penalty: float
) -> Floats:
    residual = weight * (sigmoid(design @ coefficients) - outcome)
    return residual @ design / len(outcome) + _penalised(penalty, len(coefficients)) * coefficients


def descend(
    design: Floats, outcome: Floats, weight: Floats, penalties: Floats, tolerance: float
) -> list[Floats]:
    """The minimiser for each penalty in turn, each starting from the one before.

    The loss never curves more than `bound`. In coordinates where `bound` is the identity L is 1,
    and a step of 1/L there is `bound` inverse times the gradient here.
    """
    curvature = (design * weight[:, None]).T @ design / (4 * len(outcome))
    point, path = np.zeros(design.shape[1]), []
    for penalty in penalties:
        bound = curvature + np.diag(_penalised(penalty, len(point)))
        step_size, previous, run = np.linalg.inv(bound), point, 0
        for _ in range(MAX_STEPS):
            slope = gradient(point, design, outcome, weight, penalty)
            if np.linalg.norm(slope) < tolerance:
                break
            reached = point - step_size @ slope
            # Nesterov's momentum, dropped whenever it points uphill.
            run = 0 if slope @ (reached - previous) > 0 else run + 1
            point, previous = reached + run / (run + 3) * (reached - previous), reached
        path.append(point)
    return path


def stratified_folds(outcome: Floats, customer: NDArray[np.int64], seed: int) -> NDArray[np.int64]:
    """Customers, ordered by their share of churned rows, are dealt out in turn."""
    _, which = np.unique(customer, return_inverse=True)
    share = np.bincount(which, outcome) / np.bincount(which)
    order = np.lexsort((np.random.default_rng(seed).random(len(share)), share))
    return np.asarray(np.argsort(order)[which] % FOLDS)


def one_standard_error_choice(losses: Floats) -> int:
    """The strongest penalty within one standard error of the best. Losses are (fold, penalty)."""
    mean = losses.mean(axis=0)
    best = mean.argmin()
    error = losses[:, best].std(ddof=1) / np.sqrt(len(losses))
    return int(np.flatnonzero(mean <= mean[best] + error)[0])
