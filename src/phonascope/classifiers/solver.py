"""Support vector machines on a precomputed kernel, for several values of C at once."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from phonascope.classifiers.active_set import solve_by_guessing

Scheme = Literal["ovo", "ovr"]


def machine_signs(target: np.ndarray, *, classes: int, scheme: Scheme) -> np.ndarray:
    """Shape (machines, recordings): the side that each binary machine puts each recording on; 0 leaves it out."""
    member = (target == np.arange(classes)[:, None]).astype(float)
    if scheme == "ovr" and classes > 2:
        return 2 * member - 1
    first, second = np.triu_indices(classes, 1)
    return member[second] - member[first]


def class_scores(decisions: np.ndarray, *, classes: int, scheme: Scheme) -> np.ndarray:
    """From (..., machines) to (..., classes).

    One-vs-one scores a class by its worst margin. That elects the class that wins all its pairs, as voting does,
    and settles a tied vote by confidence.
    """
    if scheme == "ovr" and classes > 2:
        return decisions
    pairs = np.full((*decisions.shape[:-1], classes, classes), np.inf)
    first, second = np.triu_indices(classes, 1)
    pairs[..., second, first], pairs[..., first, second] = decisions, -decisions
    return pairs.min(axis=-1) / 2


def solve(
    kernel: np.ndarray, signs: np.ndarray, weights: np.ndarray, costs: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """Dual coefficients (costs, machines, recordings) and intercepts (costs, machines), for ascending `costs`."""
    duals, intercepts = np.zeros((len(costs), *signs.shape)), np.zeros((len(costs), len(signs)))
    for machine, sides in enumerate(signs):
        rows = np.flatnonzero(sides)
        part = kernel if len(rows) == len(sides) else kernel[np.ix_(rows, rows)]
        path = _solve_binary(np.ascontiguousarray(part, float), sides[rows], weights[rows], costs)
        duals[:, machine, rows], intercepts[:, machine] = path
    return duals, intercepts


def _solve_binary(
    kernel: np.ndarray, signs: np.ndarray, weights: np.ndarray, costs: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """For fewer than half of a usual grid is the solution not known already."""
    duals, intercepts = np.zeros((len(costs), len(signs))), np.zeros(len(costs))
    positive, signed = signs > 0, signs * weights
    pull = kernel @ signed
    highest, lowest = pull[positive].max(), pull[~positive].min()
    balanced, shares = abs(signed.sum()) < 1e-9, np.full(len(signs), 0.5)
    for step, cost in enumerate(costs):
        if balanced and cost * (highest - lowest) <= 2:
            # Every recording lies inside the margin, so every coefficient is at its bound.
            duals[step], intercepts[step] = cost * signed, -cost * (highest + lowest) / 2
            continue
        bounds = cost * weights
        found = solve_by_guessing(kernel, signs, bounds, start=shares)
        duals[step], intercepts[step] = found or _solve_by_libsvm(kernel, positive, weights, cost)
        shares = np.abs(duals[step]) / bounds
        if (shares < 1).all():
            # No bound binds, so a higher one changes nothing.
            duals[step:], intercepts[step:] = duals[step], intercepts[step]
            break
    return duals, intercepts


@config_context(assume_finite=True, skip_parameter_validation=True)
def _solve_by_libsvm(
    kernel: np.ndarray, positive: np.ndarray, weights: np.ndarray, cost: float
) -> tuple[np.ndarray, float]:
    machine = SVC(kernel="precomputed", C=cost, random_state=0).fit(kernel, positive, weights)
    duals = np.zeros(len(positive))
    duals[machine.support_] = machine.dual_coef_[0]
    return duals, machine.intercept_[0]
