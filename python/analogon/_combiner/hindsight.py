"""The best fixed blend of the experts, chosen with every outcome known. SciPy does the solving."""

import numpy as np
from scipy import optimize

from analogon._data.inputs import Floats


def best_blend(y: Floats, forecasts: Floats, loss: str, quantile: float) -> Floats:
    """The weights on the simplex with the least loss. No value is NaN."""
    errors = forecasts - y[:, np.newaxis]  # a blend's error is the blend of the errors
    if loss == "percentage":
        errors /= np.abs(y)[:, np.newaxis]
    sizes = np.abs(errors).mean(axis=0)
    if loss == "log":
        weights = _likeliest(y, forecasts)
    elif sizes.min() == 0:
        weights = (sizes == 0).astype(float)
    else:
        # With each column scaled to size 1, weights v on the columns must have shares . v = 1.
        shares = sizes.min() / sizes
        if loss == "squared":
            weights = shares * _least_squares(errors / sizes, shares)
        else:
            weights = shares * _least_pinball(errors / sizes, shares, quantile)
    weights = np.maximum(weights, 0)
    return weights / weights.sum()  # type: ignore[no-any-return]


def _least_squares(errors: Floats, shares: Floats) -> Floats:
    """The v >= 0 that minimises |errors v|^2 + (shares . v - 1)^2 is a multiple of the answer."""
    system = np.vstack([np.linalg.qr(errors / np.sqrt(len(errors)), mode="r"), shares])
    target = np.zeros(len(system))
    target[-1] = 1
    weights: Floats = optimize.nnls(system, target, maxiter=50 * len(shares))[0]
    return weights


def _least_pinball(errors: Floats, shares: Floats, quantile: float) -> Floats:
    """Solves the dual program, which has one constraint per expert and not one per row.

    Where a blend cancels nearly all the error, the program is at the limit of the solver's
    tolerance. The quick interior-point method may then give up, and least squares may do better.
    """
    rows = len(errors)
    bounds = np.vstack([np.tile((-quantile, 1 - quantile), (rows, 1)), (-np.inf, np.inf)])
    candidates = [_least_squares(errors, shares)]
    for method in ("highs-ipm", "highs-ds"):
        solution = optimize.linprog(
            np.append(np.zeros(rows), -1),
            A_ub=np.column_stack([-errors.T, shares]),
            b_ub=np.zeros(len(shares)),
            bounds=bounds,
            method=method,
        )
        if solution.success:
            candidates.insert(0, np.maximum(-solution.ineqlin.marginals, 0))
            break

    def loss(weights: Floats) -> float:
        blend = errors @ weights / (shares @ weights)
        return float(np.maximum((1 - quantile) * blend, -quantile * blend).sum())

    return min(candidates, key=loss)


def _likeliest(y: Floats, forecasts: Floats) -> Floats:
    """Newton's method. About a chance p, -log(q) is (q / p - 2)^2 / 2 and a constant."""
    counts = np.concatenate([y, 1 - y]) / len(y)
    probabilities = np.maximum(np.vstack([forecasts, 1 - forecasts])[counts > 0], 1e-12)
    counts, experts = counts[counts > 0], forecasts.shape[1]

    def loss(length: float, start: Floats, end: Floats) -> float:
        return float(-counts @ np.log(start + length * (end - start)))

    weights = np.full(experts, 1 / experts)
    for _ in range(100):
        blend = probabilities @ weights
        ratios = probabilities / blend[:, np.newaxis]
        if (counts @ ratios).max() < 1 + 1e-8:  # bounds what any other blend could gain
            break
        aim = _least_squares(
            np.sqrt(counts * len(counts))[:, None] * (ratios - 2), np.ones(experts)
        )
        aim /= aim.sum()
        ends = blend, probabilities @ aim
        length = optimize.minimize_scalar(loss, bounds=(0, 1), args=ends).x
        weights += min(length, 1, key=lambda part: loss(part, *ends)) * (aim - weights)
    return weights
